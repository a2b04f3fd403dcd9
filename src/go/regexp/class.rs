//! Escapes and character classes, as sets of characters.

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, HirKind};

use super::parse::{consumed, fault, take_char, take_prefix};

/// Pairs of first and last characters.
const POSIX: [(&str, &[u8]); 14] = [
    ("alnum", b"09AZaz"),
    ("alpha", b"AZaz"),
    ("ascii", b"\0\x7f"),
    ("blank", b"\t\t  "),
    ("cntrl", b"\0\x1f\x7f\x7f"),
    ("digit", b"09"),
    ("graph", b"!~"),
    ("lower", b"az"),
    ("print", b" ~"),
    ("punct", b"!/:@[`{~"),
    ("space", b"\t\r  "),
    ("upper", b"AZ"),
    ("word", b"09AZ__az"),
    ("xdigit", b"09AFaf"),
];

fn ascii(pairs: &[u8]) -> ClassUnicode {
    ClassUnicode::new(pairs.chunks(2).map(|pair| ClassUnicodeRange::new(pair[0].into(), pair[1].into())))
}

/// Go folds case first and negates after.
fn finish(mut members: ClassUnicode, ignore_case: bool, negated: bool) -> ClassUnicode {
    if ignore_case {
        members.case_fold_simple();
    }
    if negated {
        members.negate();
    }
    members
}

pub(super) fn dot(takes_newline: bool) -> ClassUnicode {
    finish(ascii(if takes_newline { b"" } else { b"\n\n" }), false, true)
}

/// Surrogates, which Go can name but no text holds, are left out.
pub(super) fn range(first: u32, last: u32, ignore_case: bool) -> ClassUnicode {
    let (first, last) = (char::from_u32(first).unwrap_or('\u{e000}'), char::from_u32(last).unwrap_or('\u{d7ff}'));
    finish(ClassUnicode::new((first <= last).then(|| ClassUnicodeRange::new(first, last))), ignore_case, false)
}

/// JavaScript's `\s` is wider than Go's, and it reads `\p` only under the `u` flag.
pub(super) fn is_portable_name(written: &str) -> bool {
    matches!(written, r"\d" | r"\D" | r"\w" | r"\W")
}

/// Takes `\d`, `\pL` or the like, if `rest` starts with one.
pub(super) fn named(rest: &mut &str, ignore_case: bool) -> Result<Option<ClassUnicode>, String> {
    let start = *rest;
    let [b'\\', letter, ..] = *start.as_bytes() else { return Ok(None) };
    let mut negated = letter.is_ascii_uppercase();
    let mut after = start.get(2..).unwrap_or_default();
    let members = match letter.to_ascii_lowercase() {
        b'd' => ascii(b"09"),
        b's' => ascii(b"\t\n\x0c\r  "),
        b'w' => ascii(b"09AZ__az"),
        b'p' => {
            let (mut name, end) = match after.strip_prefix('{') {
                Some(braced) => braced.split_once('}').unwrap_or_default(),
                None => after.split_at(after.chars().next().map_or(0, char::len_utf8)),
            };
            after = end;
            negated ^= take_prefix(&mut name, "^");
            unicode(name).ok_or_else(|| fault("invalid character class range", consumed(start, after)))?
        }
        _ => return Ok(None),
    };
    *rest = after;
    Ok(Some(finish(members, ignore_case, negated)))
}

/// A general category or a script. The aliases that Go learnt in 1.25 count too.
fn unicode(name: &str) -> Option<ClassUnicode> {
    if name == "Cs" {
        return Some(ClassUnicode::empty());
    }
    if name.starts_with("Is") || !name.bytes().all(|byte| byte.is_ascii_alphabetic() || b"_- ".contains(&byte)) {
        return None;
    }
    let found = ["gc", "sc"].iter().find_map(|property| regex_syntax::parse(&format!(r"\p{{{property}={name}}}")).ok());
    match found?.into_kind() {
        HirKind::Class(Class::Unicode(members)) => Some(members),
        HirKind::Literal(literal) => {
            let only = str::from_utf8(&literal.0).ok()?.chars().next()?.into();
            Some(range(only, only, false))
        }
        _ => None,
    }
}

/// Takes an escape that stands for one character.
pub(super) fn escaped(rest: &mut &str) -> Result<u32, String> {
    let start = *rest;
    take_char(rest);
    let hex = |digits: &str| u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'));
    let octal_digits = rest.bytes().take(3).take_while(|byte| (b'0'..=b'7').contains(byte)).count();
    let code = match take_char(rest).ok_or_else(|| fault("trailing backslash at end of expression", ""))? {
        // A lone digit other than 0 would be a back reference.
        first @ '0'..='7' if first == '0' || octal_digits > 1 => {
            let digits;
            (digits, *rest) = start[1..].split_at(octal_digits);
            u32::from_str_radix(digits, 8).ok()
        }
        'x' => {
            let split =
                rest.strip_prefix('{').map_or_else(|| rest.split_at_checked(2), |braced| braced.split_once('}'));
            let digits;
            (digits, *rest) = split.unwrap_or_default();
            hex(digits).filter(|code| *code <= char::MAX.into())
        }
        'a' => Some(7),
        't' => Some(9),
        'n' => Some(10),
        'v' => Some(11),
        'f' => Some(12),
        'r' => Some(13),
        other => (other.is_ascii() && !other.is_ascii_alphanumeric()).then_some(other.into()),
    };
    code.ok_or_else(|| fault("invalid escape sequence", consumed(start, rest)))
}

/// Takes `[...]`. Also tells whether every dialect reads its source alike.
pub(super) fn bracketed(rest: &mut &str, ignore_case: bool) -> Result<(ClassUnicode, bool), String> {
    let start = *rest;
    take_char(rest);
    let negated = take_prefix(rest, "^");
    let mut ranges = Vec::<ClassUnicodeRange>::new();
    let mut is_portable = !ignore_case;
    let mut is_first = true;
    while std::mem::take(&mut is_first) || !take_prefix(rest, "]") {
        let item = *rest;
        if let Some(more) = posix(rest, ignore_case)? {
            ranges.extend(more.iter());
            is_portable = false;
        } else if let Some(more) = named(rest, ignore_case)? {
            ranges.extend(more.iter());
            is_portable &= is_portable_name(consumed(item, rest)) && !continues_range(rest);
        } else {
            let first = member(rest, start, &mut is_portable)?;
            let mut last = first;
            if continues_range(rest) {
                take_char(rest);
                last = member(rest, start, &mut is_portable)?;
            }
            if last < first {
                return Err(fault("invalid character class range", consumed(item, rest)));
            }
            ranges.extend(range(first, last, ignore_case).iter());
        }
    }
    // Newer dialects read these as operations on sets.
    is_portable &= !["--", "&&", "~~", "||"].iter().any(|operator| consumed(start, rest).contains(operator));
    Ok((finish(ClassUnicode::new(ranges), false, negated), is_portable))
}

fn continues_range(rest: &str) -> bool {
    rest.len() > 1 && rest.starts_with('-') && !rest.starts_with("-]")
}

fn member(rest: &mut &str, class: &str, is_portable: &mut bool) -> Result<u32, String> {
    if let Some(after) = rest.strip_prefix('\\') {
        *is_portable &= after.starts_with(|c| r"^$\.*+?()[]{}|/-tnvfrx".contains(c)) && !after.starts_with("x{");
        return escaped(rest);
    }
    let literal = take_char(rest).ok_or_else(|| fault("missing closing ]", class))?;
    *is_portable &= !matches!(literal, '[' | ']') && literal.len_utf16() == 1;
    Ok(literal.into())
}

fn posix(rest: &mut &str, ignore_case: bool) -> Result<Option<ClassUnicode>, String> {
    let Some((mut name, after)) = rest.strip_prefix("[:").and_then(|inside| inside.split_once(":]")) else {
        return Ok(None);
    };
    let negated = take_prefix(&mut name, "^");
    let found = POSIX.iter().find(|(known, _)| *known == name);
    let (_, pairs) = found.ok_or_else(|| fault("invalid character class range", consumed(rest, after)))?;
    *rest = after;
    Ok(Some(finish(ascii(pairs), ignore_case, negated)))
}
