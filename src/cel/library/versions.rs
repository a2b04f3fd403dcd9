//! Semantic versions.

use semver::Version;

use super::{Function, on};
use crate::cel::value::Stop;
use crate::cel::value::Value::{self, Bool, Int, Semver};

pub(super) const FUNCTIONS: &[Function] = &[
    Function(&["isSemver(string) -> bool", "isSemver(string, bool) -> bool"], |arguments, _| match parse(arguments) {
        Err(Stop::NoOverload) => Err(Stop::NoOverload),
        parsed => Ok(Bool(parsed.is_ok())),
    }),
    Function(&["semver(string) -> Semver", "semver(string, bool) -> Semver"], |arguments, _| {
        Ok(Semver(parse(arguments)?.into()))
    }),
    Function(&["Semver.major() -> int"], on!(_ => [Semver(version)] => Int(version.major.cast_signed()))),
    Function(&["Semver.minor() -> int"], on!(_ => [Semver(version)] => Int(version.minor.cast_signed()))),
    Function(&["Semver.patch() -> int"], on!(_ => [Semver(version)] => Int(version.patch.cast_signed()))),
    Function(
        &["Semver.isLessThan(Semver) -> bool"],
        on!(_ => [Semver(a), Semver(b)] => Bool(a.cmp_precedence(b).is_lt())),
    ),
    Function(
        &["Semver.isGreaterThan(Semver) -> bool"],
        on!(_ => [Semver(a), Semver(b)] => Bool(a.cmp_precedence(b).is_gt())),
    ),
    Function(&["Semver.compareTo(Semver) -> int"], on!(_ => [Semver(a), Semver(b)] => Int(a.cmp_precedence(b) as i64))),
];

fn parse(arguments: &[Value<'_>]) -> Result<Version, Stop> {
    let (text, version) = match arguments {
        [Value::String(text)] | [Value::String(text), Bool(false)] => (text, Version::parse(text)),
        [Value::String(text), Bool(true)] => (text, Version::parse(&normalize(text))),
        _ => return Err(Stop::NoOverload),
    };
    let fits =
        |part: &str| part.is_empty() || !part.bytes().all(|byte| byte.is_ascii_digit()) || part.parse::<u64>().is_ok();
    version
        .ok()
        .filter(|version| version.pre.split('.').all(fits))
        .ok_or_else(|| Stop::not_a("a semantic version", text))
}

/// `v01.2` becomes `1.2.0`.
fn normalize(text: &str) -> String {
    let unpadded = |part: &str| match part.trim_start_matches('0') {
        _ if part.len() < 2 => part.to_owned(),
        rest if rest.starts_with(|c: char| c.is_ascii_digit()) => rest.to_owned(),
        rest => format!("0{rest}"),
    };
    let mut parts: Vec<String> = text.strip_prefix('v').unwrap_or(text).splitn(3, '.').map(unpadded).collect();
    parts.resize(3, "0".to_owned());
    parts.join(".")
}
