//! Spells tokens for other engines.

use regex_syntax::hir::{ClassUnicode, ClassUnicodeRange};

use super::parse::{Assertion, Token};

/// Without the `u` flag, JavaScript sees two characters in each of these and all above it.
const FIRST_ASTRAL: char = '\u{10000}';

pub(super) fn for_rust(tokens: &[Token]) -> String {
    let mut out = String::new();
    for token in tokens {
        match token {
            Token::Set { members, .. } => push_set(&mut out, members),
            Token::Assertion(Assertion::LineStart) => out.push_str("(?m:^)"),
            Token::Assertion(Assertion::LineEnd) => out.push_str("(?m:$)"),
            Token::Assertion(Assertion::WordBoundary) => out.push_str(r"(?-u:\b)"),
            Token::Assertion(Assertion::NoWordBoundary) => out.push_str(r"(?-u:\B)"),
            Token::Open { .. } => out.push_str("(?:"),
            _ => push_plainly(&mut out, token),
        }
    }
    out
}

pub(super) fn portable(tokens: &[Token]) -> Option<String> {
    let mut out = String::new();
    for token in tokens {
        match token {
            Token::Assertion(Assertion::LineStart | Assertion::LineEnd) => return None,
            Token::Set { members, spelling: None } => match members.ranges() {
                [only] if only.start() == only.end() && only.start() >= FIRST_ASTRAL => {
                    out.push_str(&format!("(?:{})", only.start()));
                }
                [.., last] if last.end() >= FIRST_ASTRAL && !holds_all_astral(last) => return None,
                _ => push_set(&mut out, members),
            },
            _ => push_plainly(&mut out, token),
        }
    }
    Some(out)
}

fn push_plainly(out: &mut String, token: &Token) {
    out.push_str(match token {
        Token::Set { spelling, .. } => spelling.unwrap_or_default(),
        Token::Assertion(Assertion::TextStart | Assertion::LineStart) => "^",
        Token::Assertion(Assertion::TextEnd | Assertion::LineEnd) => "$",
        Token::Assertion(Assertion::WordBoundary) => r"\b",
        Token::Assertion(Assertion::NoWordBoundary) => r"\B",
        Token::Open { captures: true } => "(",
        Token::Open { captures: false } => "(?:",
        Token::Close => ")",
        Token::Or => "|",
        Token::Repeat { operator, .. } => operator,
    });
    if matches!(token, Token::Repeat { lazy: true, .. }) {
        out.push('?');
    }
}

fn holds_all_astral(range: &ClassUnicodeRange) -> bool {
    range.start() <= FIRST_ASTRAL && range.end() == char::MAX
}

fn push_set(out: &mut String, members: &ClassUnicode) {
    match members.ranges() {
        [] => out.push_str(r"[^\s\S]"),
        [only] if only.start() == only.end() => push_char(out, only.start(), r"^$\.*+?()[]{}|"),
        [only] if only.start() == '\0' && only.end() == char::MAX => out.push_str(r"[\s\S]"),
        [.., last] if holds_all_astral(last) => {
            let mut others = members.clone();
            others.negate();
            push_ranges(out, "[^", &others);
        }
        _ => push_ranges(out, "[", members),
    }
}

fn push_ranges(out: &mut String, opening: &str, members: &ClassUnicode) {
    const SPECIAL: &str = r"^\[]-";
    out.push_str(opening);
    for range in members.ranges() {
        push_char(out, range.start(), SPECIAL);
        if range.len() > 2 {
            out.push('-');
        }
        if range.len() > 1 {
            push_char(out, range.end(), SPECIAL);
        }
    }
    out.push(']');
}

/// No escape for characters above U+00FF is common to RE2 and JavaScript, so those stand as they are.
fn push_char(out: &mut String, character: char, special: &str) {
    match character {
        '\t' | '\n' | '\r' => out.extend(character.escape_default()),
        _ if character.is_control() => out.push_str(&format!(r"\x{:02x}", u32::from(character))),
        _ if special.contains(character) => out.extend(['\\', character]),
        _ => out.push(character),
    }
}
