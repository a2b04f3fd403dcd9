//! Reads a pattern of JavaScript, Python or Rust. What Go reads alike stays as it is written.

/// What `\s` has in JavaScript beyond Go's.
const MORE_SPACES: &str = r"\v\p{Z}\x{feff}";
const MAX_NESTING: usize = 100;

pub(super) type Alternatives = Vec<Vec<Item>>;

#[derive(Clone)]
pub(super) struct Item {
    pub piece: Piece,
    pub repeat: Option<Repeat>,
}

#[derive(Clone)]
pub(super) enum Piece {
    /// One character, in Go's spelling.
    Character(String),
    /// Flags, and what else matches no character.
    Verbatim(String),
    Start,
    End,
    Group {
        opening: String,
        body: Alternatives,
    },
    Look {
        is_behind: bool,
        is_negative: bool,
        body: Alternatives,
    },
    /// A character of a class that Go lacks.
    UnknownCharacter,
    BackReference,
}

#[derive(Clone)]
pub(super) struct Repeat {
    pub least: u64,
    pub most: Option<u64>,
    pub text: String,
}

struct Parser<'a> {
    rest: &'a str,
}

pub(super) fn parse(pattern: &str) -> Result<Alternatives, &'static str> {
    let mut parser = Parser { rest: pattern };
    let alternatives = parser.alternatives(0)?;
    if parser.rest.is_empty() { Ok(alternatives) } else { Err("a `)` closes no group") }
}

impl<'a> Parser<'a> {
    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn next(&mut self) -> Option<char> {
        let next = self.rest.chars().next()?;
        self.rest = &self.rest[next.len_utf8()..];
        Some(next)
    }

    fn up_to(&mut self, end: char) -> Option<&'a str> {
        let (before, rest) = self.rest.split_once(end)?;
        self.rest = rest;
        Some(before)
    }

    fn alternatives(&mut self, nesting: usize) -> Result<Alternatives, &'static str> {
        if nesting > MAX_NESTING {
            return Err("its groups nest deeper than the limit of 100");
        }
        let mut alternatives = Vec::new();
        let mut items = Vec::new();
        while !self.rest.is_empty() && !self.rest.starts_with(')') {
            if self.eat("|") {
                alternatives.push(std::mem::take(&mut items));
            } else {
                let piece = self.piece(nesting)?;
                items.push(Item { piece, repeat: self.repeat()? });
            }
        }
        alternatives.push(items);
        Ok(alternatives)
    }

    fn piece(&mut self, nesting: usize) -> Result<Piece, &'static str> {
        Ok(match self.next().unwrap_or_default() {
            '^' => Piece::Start,
            '$' => Piece::End,
            '(' => self.group(nesting)?,
            '[' => self.class()?,
            '*' | '+' | '?' => return Err("a repetition follows nothing"),
            '\\' if self.eat("A") => Piece::Start,
            '\\' if self.eat("Z") || self.eat("z") => Piece::End,
            '\\' if self.eat("b") => Piece::Verbatim(r"\b".to_owned()),
            '\\' if self.eat("B") => Piece::Verbatim(r"\B".to_owned()),
            '\\' if self.eat("s") => Piece::Character(format!(r"[\s{MORE_SPACES}]")),
            '\\' if self.eat("S") => Piece::Character(format!(r"[^\s{MORE_SPACES}]")),
            '\\' if self.eat("k<") => self.up_to('>').map(|_| Piece::BackReference).ok_or("a name is not closed")?,
            '\\' if self.rest.starts_with(|c| ('1'..='9').contains(&c)) => {
                self.rest = self.rest.trim_start_matches(|c: char| c.is_ascii_digit());
                Piece::BackReference
            }
            '\\' => self.escape()?.map_or(Piece::UnknownCharacter, Piece::Character),
            other => Piece::Character(other.to_string()),
        })
    }

    fn group(&mut self, nesting: usize) -> Result<Piece, &'static str> {
        const NOT_CLOSED: &str = "a `(` is not closed";
        let looks = [("?=", false, false), ("?!", false, true), ("?<=", true, false), ("?<!", true, true)];
        let look = looks.into_iter().find(|(opening, ..)| self.eat(opening));
        let mut opening = "(".to_owned();
        if look.is_none() && self.eat("?") {
            if self.eat("P=") {
                return self.up_to(')').map(|_| Piece::BackReference).ok_or(NOT_CLOSED);
            } else if self.eat("<") || self.eat("P<") {
                self.up_to('>').ok_or("a name is not closed")?;
            } else {
                let (flags, rest) = self.rest.split_at(self.rest.find([':', ')']).ok_or(NOT_CLOSED)? + 1);
                self.rest = rest;
                opening = format!("(?{flags}");
                if flags.ends_with(')') {
                    return Ok(Piece::Verbatim(opening));
                }
            }
        }
        let body = self.alternatives(nesting + 1)?;
        match look {
            _ if !self.eat(")") => Err(NOT_CLOSED),
            Some((_, is_behind, is_negative)) => Ok(Piece::Look { is_behind, is_negative, body }),
            None => Ok(Piece::Group { opening, body }),
        }
    }

    fn class(&mut self) -> Result<Piece, &'static str> {
        if !self.rest.starts_with("^]]") && self.eat("^]") {
            return Ok(Piece::Character(r"[\s\S]".to_owned()));
        }
        let mut class = if self.eat("^") { "[^" } else { "[" }.to_owned();
        let mut is_known = true;
        if self.eat("]") {
            class.push(']');
        }
        while !self.eat("]") {
            match self.next().ok_or("a `[` is not closed")? {
                '[' if self.rest.starts_with(':') && self.rest.contains(":]") => {
                    class += &format!("[{}]", self.up_to(']').unwrap_or_default());
                }
                '\\' if self.eat("b") => class += r"\x08",
                // `[\s\S]` has them all anyway.
                '\\' if !self.rest.starts_with(r"s\S") && !class.ends_with(r"\S") && self.eat("s") => {
                    class += &format!(r"\s{MORE_SPACES}");
                    if self.eat("-") {
                        class += r"\-";
                    }
                }
                '\\' => match self.escape()? {
                    Some(escape) => class += &escape,
                    None => is_known = false,
                },
                other => class.push(other),
            }
        }
        Ok(if is_known { Piece::Character(class + "]") } else { Piece::UnknownCharacter })
    }

    /// After the backslash. `None` for a class that Go lacks.
    fn escape(&mut self) -> Result<Option<String>, &'static str> {
        let code = match self.next().ok_or("it ends with a backslash")? {
            'u' if self.eat("{") => self.up_to('}').and_then(|digits| u32::from_str_radix(digits, 16).ok()),
            'u' => self.utf16(),
            'U' => self.hex(8),
            'c' => self.next().map(|letter| u32::from(letter) % 32),
            '0' => Some(0),
            'x' if self.eat("{") => self.up_to('}').and_then(|digits| u32::from_str_radix(digits, 16).ok()),
            'x' => return Ok(self.hex(2).map(|code| format!(r"\x{code:02x}"))),
            letter @ ('p' | 'P') if self.eat("{") => {
                let class = format!(r"\{letter}{{{}}}", short_name(self.up_to('}').ok_or("a `{` is not closed")?));
                return Ok(Some(class).filter(|class| crate::go::regexp::check(class).is_ok()));
            }
            letter @ ('p' | 'P') => return Ok(self.next().map(|name| format!(r"\{letter}{name}"))),
            other if other.is_ascii() => return Ok(Some(format!(r"\{other}"))),
            other => return Ok(Some(other.to_string())),
        };
        let code = code.ok_or("an escape is cut short")?;
        // Half of a pair is no character to Go.
        Ok(char::from_u32(code).map(|_| format!(r"\x{{{code:04x}}}")))
    }

    fn hex(&mut self, digits: usize) -> Option<u32> {
        let (digits, rest) = self.rest.split_at_checked(digits)?;
        self.rest = rest;
        u32::from_str_radix(digits, 16).ok()
    }

    fn utf16(&mut self) -> Option<u32> {
        let first = self.hex(4)?;
        let mut ahead = Parser { rest: self.rest };
        if ahead.eat(r"\u")
            && let Some(second) = ahead.hex(4)
            && let [Ok(joined)] = Vec::from_iter(char::decode_utf16([first as u16, second as u16]))[..]
        {
            self.rest = ahead.rest;
            return Some(joined.into());
        }
        Some(first)
    }

    fn repeat(&mut self) -> Result<Option<Repeat>, &'static str> {
        let start = self.rest;
        let (least, most) = match self.next() {
            Some('*') => (0, None),
            Some('+') => (1, None),
            Some('?') => (0, Some(1)),
            Some('{') if let Some(counts) = self.up_to('}').and_then(counts) => counts,
            _ => {
                self.rest = start;
                return Ok(None);
            }
        };
        if most.is_some_and(|most| most < least) {
            return Err("a repetition's counts are out of order");
        }
        self.eat("?");
        let text = start[..start.len() - self.rest.len()].to_owned();
        // A possessive repetition matches no more than a greedy one.
        self.eat("+");
        Ok(Some(Repeat { least, most, text }))
    }
}

fn counts(text: &str) -> Option<(u64, Option<u64>)> {
    let (least, most) = text.split_once(',').unwrap_or((text, text));
    Some((least.parse().ok()?, if most.is_empty() { None } else { Some(most.parse().ok()?) }))
}

/// Go before 1.25 knows only these names.
fn short_name(name: &str) -> &str {
    match name.rsplit('=').next().unwrap_or(name) {
        "Letter" => "L",
        "Lowercase_Letter" => "Ll",
        "Uppercase_Letter" => "Lu",
        "Mark" => "M",
        "Number" => "N",
        "Decimal_Number" | "digit" => "Nd",
        "Punctuation" => "P",
        "Symbol" => "S",
        other => other,
    }
}
