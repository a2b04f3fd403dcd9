//! Reads a pattern into a flat list of tokens, so that no nesting can overflow the stack.

use regex_syntax::hir::ClassUnicode;

use super::class;

/// Go's limit on a count, and on the product of nested counts.
const MAX_REPEAT: u32 = 1000;

/// Flags are already applied: a token means the same wherever it stands.
#[derive(Debug)]
pub(super) enum Token<'a> {
    /// One character of a set. `spelling` is the source, if every dialect reads that alike.
    Set {
        members: ClassUnicode,
        spelling: Option<&'a str>,
    },
    Assertion(Assertion),
    Open {
        captures: bool,
    },
    Close,
    Or,
    /// Always follows a `Set` or a `Close`.
    Repeat {
        operator: &'a str,
        lazy: bool,
    },
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Assertion {
    TextStart,
    TextEnd,
    LineStart,
    LineEnd,
    WordBoundary,
    NoWordBoundary,
}

#[derive(Clone, Copy, Default)]
struct Flags {
    ignore_case: bool,
    multi_line: bool,
    dot_takes_newline: bool,
    ungreedy: bool,
}

/// What a repetition would apply to.
#[derive(Clone, Copy)]
struct Operand {
    first_token: usize,
    /// The product of the counts nested in it.
    copies: u32,
}

struct Group {
    first_token: usize,
    outer_flags: Flags,
    most_copies: u32,
}

#[derive(Default)]
struct Parser<'a> {
    rest: &'a str,
    tokens: Vec<Token<'a>>,
    flags: Flags,
    groups: Vec<Group>,
    operand: Option<Operand>,
}

pub(super) fn tokens(pattern: &str) -> Result<Vec<Token<'_>>, String> {
    let mut parser = Parser { rest: pattern, ..Parser::default() };
    // The text from the previous token on, if that was a repetition.
    let mut after_repeat = None;
    while !parser.rest.is_empty() {
        let start = parser.rest;
        if let Some(repeat) = repetition(start)? {
            parser.repeat(repeat, after_repeat)?;
            after_repeat = Some(start);
        } else {
            parser.atom(pattern)?;
            after_repeat = None;
        }
    }
    if parser.groups.is_empty() { Ok(parser.tokens) } else { Err(fault("missing closing )", pattern)) }
}

pub(super) fn fault(what: &str, text: &str) -> String {
    format!("{what}: `{text}`")
}

/// The part of `start` that lies before its suffix `rest`.
pub(super) fn consumed<'a>(start: &'a str, rest: &str) -> &'a str {
    &start[..start.len() - rest.len()]
}

pub(super) fn take_char(rest: &mut &str) -> Option<char> {
    let mut chars = rest.chars();
    let first = chars.next();
    *rest = chars.as_str();
    first
}

pub(super) fn take_prefix(rest: &mut &str, prefix: &str) -> bool {
    rest.strip_prefix(prefix).map(|after| *rest = after).is_some()
}

/// The repetition operator that `text` starts with, and its count. A `{` that opens none is a literal.
fn repetition(text: &str) -> Result<Option<(&str, u32)>, String> {
    if text.starts_with(['*', '+', '?']) {
        return Ok(Some((&text[..1], 1)));
    }
    let Some(inside) = text.strip_prefix('{') else { return Ok(None) };
    let after = inside.trim_start_matches(|c: char| c.is_ascii_digit() || c == ',');
    let Some(rest) = after.strip_prefix('}') else { return Ok(None) };
    let number = |digits: &str| {
        let well_formed = !digits.is_empty() && !digits.contains(',') && (digits == "0" || !digits.starts_with('0'));
        well_formed.then(|| digits.parse().unwrap_or(u32::MAX))
    };
    let counts = consumed(inside, after);
    let (least, most) = counts.split_once(',').unwrap_or((counts, ""));
    let (Some(least), Some(most)) = (number(least), number(if most.is_empty() { least } else { most })) else {
        return Ok(None);
    };
    let operator = consumed(text, rest);
    if least > most || most > MAX_REPEAT {
        return Err(fault("invalid repeat count", operator));
    }
    Ok(Some((operator, if counts.ends_with(',') { most.max(1) } else { most })))
}

impl<'a> Parser<'a> {
    fn repeat(&mut self, (operator, count): (&'a str, u32), after_repeat: Option<&str>) -> Result<(), String> {
        let start = self.rest;
        self.rest = &start[operator.len()..];
        let lazy = take_prefix(&mut self.rest, "?") != self.flags.ungreedy;
        if let Some(previous) = after_repeat {
            return Err(fault("invalid nested repetition operator", consumed(previous, self.rest)));
        }
        let written = consumed(start, self.rest);
        let operand = self.operand.as_mut().ok_or_else(|| fault("missing argument to repetition operator", written))?;
        operand.copies = (operand.copies * count).max(1);
        if operand.copies > MAX_REPEAT {
            return Err(fault("invalid repeat count", written));
        }
        if !matches!(self.tokens.last(), Some(Token::Set { .. } | Token::Close)) {
            self.tokens.insert(operand.first_token, Token::Open { captures: false });
            self.tokens.push(Token::Close);
        }
        self.tokens.push(Token::Repeat { operator, lazy });
        Ok(())
    }

    fn atom(&mut self, pattern: &str) -> Result<(), String> {
        let start = self.rest;
        let lines = self.flags.multi_line;
        match take_char(&mut self.rest) {
            Some('(') => return self.open(start),
            Some(')') => {
                self.set_operand(None);
                let group = self.groups.pop().ok_or_else(|| fault("unexpected )", pattern))?;
                self.flags = group.outer_flags;
                self.operand = Some(Operand { first_token: group.first_token, copies: group.most_copies });
                self.tokens.push(Token::Close);
            }
            Some('|') => {
                self.set_operand(None);
                self.tokens.push(Token::Or);
            }
            Some('^') => self.assert(if lines { Assertion::LineStart } else { Assertion::TextStart }),
            Some('$') => self.assert(if lines { Assertion::LineEnd } else { Assertion::TextEnd }),
            Some('.') => {
                self.push(Token::Set { members: class::dot(self.flags.dot_takes_newline), spelling: None });
            }
            Some('[') => {
                self.rest = start;
                let (members, is_portable) = class::bracketed(&mut self.rest, self.flags.ignore_case)?;
                self.push(Token::Set { members, spelling: is_portable.then(|| consumed(start, self.rest)) });
            }
            Some('\\') => return self.escape(start),
            Some(literal) => self.literal(literal.into()),
            None => {}
        }
        Ok(())
    }

    fn escape(&mut self, start: &'a str) -> Result<(), String> {
        match take_char(&mut self.rest) {
            Some('A') => self.assert(Assertion::TextStart),
            Some('z') => self.assert(Assertion::TextEnd),
            Some('b') => self.assert(Assertion::WordBoundary),
            Some('B') => self.assert(Assertion::NoWordBoundary),
            Some('Q') => {
                let (quoted, rest) = self.rest.split_once(r"\E").unwrap_or((self.rest, ""));
                self.rest = rest;
                quoted.chars().for_each(|literal| self.literal(literal.into()));
            }
            _ => {
                self.rest = start;
                if let Some(members) = class::named(&mut self.rest, self.flags.ignore_case)? {
                    let written = consumed(start, self.rest);
                    let is_portable = !self.flags.ignore_case && class::is_portable_name(written);
                    self.push(Token::Set { members, spelling: is_portable.then_some(written) });
                } else {
                    let code = class::escaped(&mut self.rest)?;
                    self.literal(code);
                }
            }
        }
        Ok(())
    }

    fn open(&mut self, start: &str) -> Result<(), String> {
        let outer_flags = self.flags;
        let mut captures = true;
        if take_prefix(&mut self.rest, "?P<") || take_prefix(&mut self.rest, "?<") {
            let (name, rest) = self.rest.split_once('>').unwrap_or_default();
            if name.is_empty() || !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
                return Err(fault("invalid named capture", consumed(start, rest)));
            }
            self.rest = rest;
        } else if take_prefix(&mut self.rest, "?") {
            captures = false;
            let end = self.read_flags();
            match end.ok_or_else(|| fault("invalid or unsupported Perl syntax", consumed(start, self.rest)))? {
                ':' => {}
                _ => return Ok(()),
            }
        }
        self.set_operand(None);
        self.groups.push(Group { first_token: self.tokens.len(), outer_flags, most_copies: 1 });
        self.tokens.push(Token::Open { captures });
        Ok(())
    }

    /// Reads `i-s:` or `i-s)`, and returns the last character.
    fn read_flags(&mut self) -> Option<char> {
        let (mut setting, mut may_end) = (true, true);
        loop {
            let flag = match take_char(&mut self.rest)? {
                'i' => &mut self.flags.ignore_case,
                'm' => &mut self.flags.multi_line,
                's' => &mut self.flags.dot_takes_newline,
                'U' => &mut self.flags.ungreedy,
                '-' if setting => {
                    (setting, may_end) = (false, false);
                    continue;
                }
                end @ (':' | ')') if may_end => return Some(end),
                _ => return None,
            };
            *flag = setting;
            may_end = true;
        }
    }

    fn literal(&mut self, code: u32) {
        self.push(Token::Set { members: class::range(code, code, self.flags.ignore_case), spelling: None });
    }

    fn assert(&mut self, assertion: Assertion) {
        self.push(Token::Assertion(assertion));
    }

    fn push(&mut self, token: Token<'a>) {
        self.set_operand(Some(Operand { first_token: self.tokens.len(), copies: 1 }));
        self.tokens.push(token);
    }

    fn set_operand(&mut self, next: Option<Operand>) {
        if let (Some(done), Some(group)) = (std::mem::replace(&mut self.operand, next), self.groups.last_mut()) {
            group.most_copies = group.most_copies.max(done.copies);
        }
    }
}
