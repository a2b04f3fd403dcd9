//! `${NAME}` as Flux's envsubst reads it, which is neither the shell's way nor gettext's.

use globset::GlobBuilder;

/// Defaults within defaults.
const MAX_DEPTH: usize = 64;
/// Nested replacements can double a value at each level.
const MAX_REPLACED_BYTES: usize = 16 << 20;

/// What is known of a variable.
pub(crate) enum Variable<'a> {
    Set(&'a str),
    Unset,
    /// This text stands for the whole expression.
    Unknown(String),
}

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Expansion {
    pub text: String,
    /// The variables that have neither a value nor a default. Each has stayed as `${NAME}`.
    pub unset: Vec<String>,
}

/// The expression that starts at this offset cannot be parsed, or is beyond a limit.
#[derive(Debug, PartialEq)]
pub(crate) struct BadExpression(pub usize);

pub(crate) fn expand<'v>(text: &str, lookup: &dyn Fn(&str) -> Variable<'v>) -> Result<Expansion, BadExpression> {
    let mut reader = Reader { rest: text, lookup, unset: Vec::new(), unknowns: 0 };
    let mut filled = String::with_capacity(text.len());
    loop {
        filled += &reader.literal(|_| false, &["$$"]);
        if reader.rest.is_empty() {
            return Ok(Expansion { text: filled, unset: reader.unset });
        }
        let start = text.len() - reader.rest.len();
        filled += &reader.expression(0).ok_or(BadExpression(start))?;
    }
}

pub(crate) fn is_name_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

struct Reader<'t, 'v> {
    rest: &'t str,
    lookup: &'t dyn Fn(&str) -> Variable<'v>,
    unset: Vec<String>,
    /// How many unknown variables it has met.
    unknowns: usize,
}

const ESCAPES_OF_REPLACEMENT: &[&str] = &["$$", r"\/", r"\\"];

impl<'t> Reader<'t, '_> {
    /// Up to the next expression or `ends`. Each of `escapes` stands for its second character.
    fn literal(&mut self, ends: impl Fn(char) -> bool, escapes: &[&str]) -> String {
        let mut text = String::new();
        while let Some(next) = self.rest.chars().next() {
            if let Some(escape) = escapes.iter().find(|escape| self.rest.starts_with(**escape)) {
                text += &escape[1..];
                self.rest = &self.rest[2..];
            } else if self.rest.starts_with("${") || ends(next) {
                break;
            } else {
                text.push(next);
                self.rest = &self.rest[next.len_utf8()..];
            }
        }
        text
    }

    fn take(&mut self, is_wanted: impl Fn(char) -> bool, most: usize) -> &'t str {
        let length = self.rest.chars().take(most).take_while(|c| is_wanted(*c)).map(char::len_utf8).sum();
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn skip(&mut self, signs: &[&'static str]) -> Option<&'static str> {
        let sign = signs.iter().find(|sign| self.rest.starts_with(**sign))?;
        self.rest = &self.rest[sign.len()..];
        Some(sign)
    }

    /// One expression or one run of text, never both.
    fn operand(&mut self, ends: &[char], escapes: &[&str], depth: usize) -> Option<String> {
        if self.rest.starts_with("${") {
            return self.expression(depth + 1);
        }
        Some(self.literal(|c| ends.contains(&c), escapes)).filter(|text| !text.is_empty())
    }

    fn expression(&mut self, depth: usize) -> Option<String> {
        self.skip(&["${"]).filter(|_| depth < MAX_DEPTH)?;
        let is_length = self.skip(&["#"]).is_some();
        let name = Some(self.take(is_name_character, usize::MAX)).filter(|name| !name.is_empty())?;
        let unknowns_before = self.unknowns;
        let (operator, operands) = if is_length { ("length", Vec::new()) } else { self.operation(depth)? };
        self.skip(&["}"])?;
        let has_unknown_operand = self.unknowns > unknowns_before;
        match (self.lookup)(name) {
            Variable::Unknown(text) => {
                self.unknowns += 1;
                Some(text)
            }
            Variable::Set(_) if has_unknown_operand && operator != "=" => Some(operands.concat()),
            Variable::Set(value) if operator == "//" && is_replaced_too_much(value, &operands) => None,
            Variable::Set(value) => Some(evaluate(value, operator, &operands)),
            Variable::Unset if operator == "=" => Some(operands.concat()),
            Variable::Unset => {
                self.unset.push(name.to_owned());
                Some(format!("${{{name}}}"))
            }
        }
    }

    fn operation(&mut self, depth: usize) -> Option<(&'t str, Vec<String>)> {
        let mut operands = Vec::new();
        if self.skip(&[":=", ":-", ":?", ":+", "="]).is_some() {
            while !self.rest.starts_with('}') {
                operands.push(self.operand(&['}'], &[], depth)?);
            }
            return Some(("=", operands));
        } else if self.skip(&[":"]).is_some() {
            operands.push(self.operand(&[':', '}'], &[], depth)?);
            if !self.take(|c| c == ':', usize::MAX).is_empty() {
                operands.push(self.operand(&['}'], &[], depth)?);
            }
            return Some((":", operands));
        } else if let Some(operator) = self.skip(&["//", "/#", "/%", "/"]) {
            operands.push(self.operand(&['/'], ESCAPES_OF_REPLACEMENT, depth)?);
            self.skip(&["/"])?;
            self.take(|c| c == '/', usize::MAX);
            if !self.rest.starts_with('}') {
                operands.push(self.operand(&['}'], ESCAPES_OF_REPLACEMENT, depth)?);
            }
            return Some((operator, operands));
        } else if let Some(operator) = self.skip(&["##", "#", "%%", "%"]) {
            return Some((operator, vec![self.operand(&['}'], &[], depth)?]));
        }
        Some((self.take(|c| c == ',' || c == '^', 2), operands))
    }
}

fn is_replaced_too_much(value: &str, operands: &[String]) -> bool {
    matches!(operands, [old, new] if value.matches(old.as_str()).count().saturating_mul(new.len()) > MAX_REPLACED_BYTES)
}

fn evaluate(value: &str, operator: &str, operands: &[String]) -> String {
    let (first, rest) = value.split_at(value.chars().next().map_or(0, char::len_utf8));
    let reversed = |text: &str| String::from_iter(text.chars().rev());
    match (operator, operands) {
        ("=", _) if value.is_empty() => operands.concat(),
        ("length", _) => value.len().to_string(),
        ("^^", _) => value.to_uppercase(),
        (",,", _) => value.to_lowercase(),
        ("^", _) => first.to_uppercase() + rest,
        (",", _) => first.to_lowercase() + rest,
        (":", _) => substring(value, operands).unwrap_or_else(|| value.to_owned()),
        ("#" | "##", [pattern]) => without_start(value, pattern, operator == "##").to_owned(),
        ("%" | "%%", [pattern]) => reversed(without_start(&reversed(value), &reversed(pattern), operator == "%%")),
        ("/", [old, new @ ..]) => value.replacen(old, &new.concat(), 1),
        ("//", [old, new @ ..]) => value.replace(old, &new.concat()),
        ("/#", [old, new]) if let Some(rest) = value.strip_prefix(old) => format!("{new}{rest}"),
        ("/%", [old, new]) if let Some(start) = value.strip_suffix(old) => format!("{start}{new}"),
        _ => value.to_owned(),
    }
}

fn substring(value: &str, operands: &[String]) -> Option<String> {
    let start: isize = operands.first()?.parse().ok()?;
    let start = usize::try_from(start).unwrap_or_else(|_| value.len().saturating_add_signed(start));
    let length = operands.get(1).map_or(Some(usize::MAX), |length| length.parse().ok())?;
    Some(String::from_utf8_lossy(&Vec::from_iter(value.bytes().skip(start).take(length))).into_owned())
}

fn without_start<'v>(value: &'v str, pattern: &str, is_greedy: bool) -> &'v str {
    // Go knows no `{a,b}`, and no `**`.
    let mut plain = pattern.replace('{', r"\{").replace('}', r"\}");
    while plain.contains("**") {
        plain = plain.replace("**", "*");
    }
    let Ok(glob) = GlobBuilder::new(&plain).backslash_escape(true).build() else { return value };
    let matcher = glob.compile_matcher();
    let mut ends = value.char_indices().map(|(at, c)| at + c.len_utf8()).filter(|end| matcher.is_match(&value[..*end]));
    let end = if is_greedy { ends.next_back() } else { ends.next() };
    &value[end.unwrap_or(0)..]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expanded(text: &str) -> Result<Expansion, BadExpression> {
        expand(text, &|name| match name {
            "A" => Variable::Set("eu-west-1"),
            "EMPTY" => Variable::Set(""),
            "LATER" => Variable::Unknown("?".into()),
            _ => Variable::Unset,
        })
    }

    #[test]
    fn expressions_mean_what_they_do_to_flux() {
        for (written, filled) in [
            ("${A}.${B:=b}.${C:-${A}x} $A $${A} $$ $$${A}", "eu-west-1.b.eu-west-1x $A ${A} $ $eu-west-1"),
            ("${EMPTY:+a} ${A:+a} ${B:?a} ${B=} ${B:={a}}", "a eu-west-1 a  {a}"),
            ("${A:3:4} ${A:8} ${#A} ${A^} ${A^^} ${A:x}", "west 1 9 Eu-west-1 EU-WEST-1 eu-west-1"),
            (
                "${A/-/.} ${A//-/} ${A#eu-} ${A%-*} ${A%%-*} ${A##*-} ${A/#eu/us}",
                "eu.west-1 euwest1 west-1 eu-west eu 1 us-west-1",
            ),
            ("${LATER:=a} ${B:=${LATER}} ${A/${LATER}/}", "? ? ?"),
        ] {
            assert_eq!(expanded(written), Ok(Expansion { text: filled.into(), unset: Vec::new() }));
        }
        assert_eq!(expanded("${B} ${A:=${C^}}").unwrap().unset, ["B", "C"]);
    }

    #[test]
    fn a_replacement_that_keeps_doubling_is_refused() {
        let doubling = format!("{}x{}", "${A//e/".repeat(60), "}".repeat(60));
        assert_eq!(expanded(&doubling), Err(BadExpression(0)));
    }

    #[test]
    fn what_flux_cannot_parse_is_refused_where_it_starts() {
        for bad in ["${A-a}", "${a[0]}", "${a.b}", "${}", "${A", "${A/x}", "${A#}", "${A:}", "${{A}}", "${A:=${}}"] {
            assert_eq!(expanded(&format!("é {bad}")), Err(BadExpression(3)), "{bad}");
        }
    }
}
