//! One address as Go's `net/mail` reads it: `a@b`, `a@b (comment)`, `Name <a@b>`, or a group of one.

use std::net::IpAddr;

pub(super) fn is_address(text: &str) -> bool {
    let group = || {
        let (member, rest) = phrase(text)?.strip_prefix(':')?.rsplit_once(';')?;
        Some(is_mailbox(member) && is_only_comments(rest))
    };
    is_mailbox(text) || group() == Some(true)
}

fn is_mailbox(text: &str) -> bool {
    let bracketed = || address(phrase(text).unwrap_or(skip_space(text)).strip_prefix('<')?)?.strip_prefix('>');
    address(text).or_else(bracketed).is_some_and(is_only_comments)
}

fn skip_space(text: &str) -> &str {
    text.trim_start_matches([' ', '\t'])
}

// Each of the following consumes what it is named for, and returns the rest.

fn address(text: &str) -> Option<&str> {
    let text = skip_space(text);
    let domain =
        skip_space(quoted(text).filter(|_| !text.starts_with("\"\"")).or_else(|| dot_atom(text))?.strip_prefix('@')?);
    match domain.strip_prefix('[') {
        Some(literal) => literal.split_once(']').filter(|(ip, _)| ip.parse::<IpAddr>().is_ok()).map(|(_, rest)| rest),
        None => dot_atom(domain),
    }
}

fn atom(text: &str) -> Option<&str> {
    let rest =
        text.trim_start_matches(|c: char| !c.is_ascii() || (c.is_ascii_graphic() && !"()<>[]:;@\\,\"".contains(c)));
    (rest.len() < text.len()).then_some(rest)
}

fn dot_atom(text: &str) -> Option<&str> {
    atom(text).filter(|rest| text[..text.len() - rest.len()].split('.').all(|part| !part.is_empty()))
}

fn quoted(text: &str) -> Option<&str> {
    let mut characters = text.strip_prefix('"')?.chars();
    loop {
        let content = match characters.next()? {
            '"' => return Some(characters.as_str()),
            '\\' => characters.next()?,
            plain => plain,
        };
        if content.is_ascii_control() && content != '\t' {
            return None;
        }
    }
}

fn comment(text: &str) -> Option<&str> {
    let (mut characters, mut depth) = (text.strip_prefix('(')?.chars(), 1);
    while depth > 0 {
        match characters.next()? {
            '(' => depth += 1,
            ')' => depth -= 1,
            '\\' => _ = characters.next(),
            _ => {}
        }
    }
    Some(characters.as_str())
}

fn phrase(text: &str) -> Option<&str> {
    let word = |text| quoted(text).or_else(|| atom(text));
    let mut rest = skip_space(word(skip_space(text))?);
    while let Some(after) = word(rest).or_else(|| comment(rest)) {
        rest = skip_space(after);
    }
    Some(rest)
}

fn is_only_comments(mut text: &str) -> bool {
    while let Some(rest) = comment(skip_space(text)) {
        text = rest;
    }
    skip_space(text).is_empty()
}
