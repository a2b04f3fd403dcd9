//! `format` and `strings.quote`.

use super::conversions::to_text;
use super::{Function, ORDERED, on};
use crate::cel::Meter;
use crate::cel::types::Type;
use crate::cel::value::Stop;
use crate::cel::value::Value::{self, Bool, Bytes, Double, Duration, Int, List, Map, Null, Object, Timestamp, Uint};

const MALFORMED: &str = "the format string is malformed";
const MAX_PRECISION: usize = 100;

pub(super) const FUNCTIONS: &[Function] = &[
    Function(&["strings.quote(string) -> string"], on!(_ => [Value::String(text)] => Value::text(quote(text, false)))),
    Function(
        &["string.format(list<dyn>) -> string"],
        on!(meter => [Value::String(template), List(values, _)] => Value::text(interpolate(template, values, meter)?)),
    ),
];

/// With `all_controls`, Go's `%q`.
fn quote(text: &str, all_controls: bool) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match "\x07\x08\x0c\n\r\t\x0b\\\"".find(character) {
            Some(index) => quoted.extend(['\\', char::from(b"abfnrtv\\\""[index])]),
            None if all_controls && character.is_ascii_control() => {
                quoted += &format!("\\x{:02x}", u32::from(character))
            }
            None => quoted.push(character),
        }
    }
    quoted + "\""
}

enum Piece<'t> {
    Plain(&'t str),
    Clause { verb: char, precision: usize },
}

/// `None` if the template is malformed.
fn pieces(mut template: &str) -> Option<Vec<Piece<'_>>> {
    let mut pieces = Vec::new();
    while let Some((plain, clause)) = template.split_once('%') {
        let (precision, rest) = match clause.strip_prefix('.') {
            Some(digits) => {
                let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
                (digits[..digits.len() - rest.len()].parse().ok()?, rest)
            }
            None => (6, clause),
        };
        let verb = rest.chars().next()?;
        pieces.push(Piece::Plain(plain));
        pieces.push(if clause.starts_with('%') { Piece::Plain("%") } else { Piece::Clause { verb, precision } });
        template = &rest[verb.len_utf8()..];
    }
    pieces.push(Piece::Plain(template));
    Some(pieces)
}

/// The server checks a literal template against the types of a literal list when it compiles.
pub(in crate::cel) fn check_template(template: &str, types: &[Type<'_>]) -> Result<(), String> {
    let clauses = pieces(template).ok_or(MALFORMED)?.into_iter();
    let verbs: Vec<char> =
        clauses.filter_map(|piece| if let Piece::Clause { verb, .. } = piece { Some(verb) } else { None }).collect();
    if verbs.len() != types.len() {
        return Err(format!("the format string takes {} and is given {}", verbs.len(), types.len()));
    }
    for (verb, given) in verbs.into_iter().zip(types) {
        let takes: &[&str] = match verb {
            's' if matches!(given, Type::List(_) | Type::Map(..) | Type::Simple("null" | "type")) => continue,
            's' => &ORDERED,
            'd' | 'o' => &["int", "uint"],
            'b' => &["int", "uint", "bool"],
            'x' | 'X' => &["int", "uint", "string", "bytes"],
            'f' | 'e' => &["double", "string"],
            _ => return Err(format!("`%{verb}` is no format clause")),
        };
        if !given.is_open() && !takes.iter().any(|name| *given == Type::Simple(name)) {
            return Err(format!("`%{verb}` cannot format a value of type {given}"));
        }
    }
    Ok(())
}

fn interpolate(template: &str, values: &[Value<'_>], meter: &mut Meter) -> Result<String, Stop> {
    let (mut result, mut values) = (String::new(), values.iter());
    for piece in pieces(template).ok_or(Stop::error(MALFORMED))? {
        let before = result.len();
        match piece {
            Piece::Plain(text) => result += text,
            Piece::Clause { verb, precision } => {
                let value = values.next().ok_or(Stop::error("the format string has more clauses than values"))?;
                result += &render(verb, precision, value, meter)?;
            }
        }
        meter.charge_bytes(16 + result.len() - before)?;
    }
    Ok(result)
}

fn render(verb: char, precision: usize, value: &Value<'_>, meter: &mut Meter) -> Result<String, Stop> {
    let signed = |negative: bool, digits: String| if negative { format!("-{digits}") } else { digits };
    let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect();
    Ok(match (verb, value) {
        ('s', Null | Value::Type(_) | List(..) | Map(_) | Object(_)) => nested(value, meter)?,
        ('s', _) | ('d', Int(_) | Uint(_)) => to_text(value)?,
        ('f', Double(number)) if number.is_finite() && precision <= MAX_PRECISION => fixed(*number, precision),
        ('f' | 'e', Double(_) | Value::String(_)) => {
            return Err(Stop::Unchecked("it formats a number by locale".into()));
        }
        ('b', Bool(flag)) => u8::from(*flag).to_string(),
        ('b', Int(number)) => signed(*number < 0, format!("{:b}", number.unsigned_abs())),
        ('o', Int(number)) => signed(*number < 0, format!("{:o}", number.unsigned_abs())),
        ('x', Int(number)) => signed(*number < 0, format!("{:x}", number.unsigned_abs())),
        ('b', Uint(number)) => format!("{number:b}"),
        ('o', Uint(number)) => format!("{number:o}"),
        ('x', Uint(number)) => format!("{number:x}"),
        ('x', Value::String(text)) => hex(text.as_bytes()),
        ('x', Bytes(bytes)) => hex(bytes),
        ('X', _) => render('x', precision, value, meter)?.to_ascii_uppercase(),
        _ => return Err(Stop::error(format!("`%{verb}` cannot format a value of type {}", value.type_name()))),
    })
}

/// With commas between thousands, as the server's `en-US` has it.
fn fixed(number: f64, precision: usize) -> String {
    let mut text = format!("{number:.precision$}");
    let first_digit = usize::from(text.starts_with('-'));
    let mut end = text.find('.').unwrap_or(text.len());
    while end > first_digit + 3 {
        end -= 3;
        text.insert(end, ',');
    }
    text
}

/// A value as it is shown inside a list or a map.
fn nested(value: &Value<'_>, meter: &mut Meter) -> Result<String, Stop> {
    meter.charge(1 + value.weight())?;
    Ok(match value {
        Null => "null".to_owned(),
        Value::Type(name) => (*name).to_owned(),
        Value::String(text) => quote(text, true),
        Bytes(_) => format!("b{}", quote(&to_text(value)?, true)),
        Double(number) if number.is_finite() => format!("{number:.6}"),
        Double(_) => format!("\"{}\"", to_text(value)?),
        Duration(_) => format!("duration(\"{}\")", to_text(value)?),
        Timestamp(_) => format!("timestamp(\"{}\")", to_text(value)?),
        List(items, _) => {
            format!("[{}]", items.iter().map(|item| nested(item, meter)).collect::<Result<Vec<_>, _>>()?.join(", "))
        }
        Map(_) | Object(_) => {
            let mut entries = Vec::new();
            for key in value.keys(meter)? {
                entries.push([nested(&key, meter)?, nested(&value.index(&key, false, meter)?, meter)?]);
            }
            entries.sort();
            format!("{{{}}}", entries.iter().map(|entry| entry.join(":")).collect::<Vec<_>>().join(", "))
        }
        _ => to_text(value)?,
    })
}
