use proptest::prelude::*;

use super::{check, compile, portable};

#[test]
fn refuses_what_go_refuses() {
    for (pattern, error) in [
        ("^(?!a)", "invalid or unsupported Perl syntax: `(?!`"),
        ("(?<=a)b", "invalid named capture: `(?<=a)b`"),
        ("(?x)a", "invalid or unsupported Perl syntax: `(?x`"),
        ("(?i-)a", "invalid or unsupported Perl syntax: `(?i-)`"),
        (r"(a)\1", r"invalid escape sequence: `\1`"),
        (r"\u0041", r"invalid escape sequence: `\u`"),
        (r"a\Z", r"invalid escape sequence: `\Z`"),
        (r"[a-\d]", r"invalid escape sequence: `\d`"),
        ("a++", "invalid nested repetition operator: `++`"),
        ("(*a)", "missing argument to repetition operator: `*`"),
        ("a{1001}", "invalid repeat count: `{1001}`"),
        ("a{2,1}", "invalid repeat count: `{2,1}`"),
        ("(a{1,63}b|c){1,16}", "invalid repeat count: `{1,16}`"),
        ("[z-a]", "invalid character class range: `z-a`"),
        ("[[:letter:]]", "invalid character class range: `[:letter:]`"),
        (r"\p{Alphabetic}", r"invalid character class range: `\p{Alphabetic}`"),
        ("[]", "missing closing ]: `[]`"),
        ("(a", "missing closing ): `(a`"),
        ("a)", "unexpected ): `a)`"),
        ("a\\", "trailing backslash at end of expression: ``"),
    ] {
        assert_eq!(check(pattern), Err(error.to_owned()), "{pattern}");
    }
}

#[test]
fn matches_what_go_matches() {
    for (pattern, accepted, refused) in [
        (r"^\d\w\s$", "1a ", "١a "),
        (r"^\s$", "\x0c", "\x0b"),
        (r"a\b", "aé", "ab"),
        (r"a\B", "ab", "aé"),
        (r"^\Qa.b\E+$", "a.bb", "axb"),
        ("^a{,2}{$", "a{,2}{", "aa{"),
        ("^a{01}$", "a{01}", "a"),
        ("^[a&&b]$", "&", "c"),
        ("^[]a[]$", "]", "b"),
        (r"^[\w-.]$", "-", ","),
        (r"^\<\_\101\x42\x{43}$", "<_ABC", "_ABC"),
        ("^((?i)a|b)c$", "Bc", "BC"),
        ("(?i)^[^k]$", "x", "\u{212a}"),
        (r"^[[:^alpha:]\p{Greek}]\PL\p{^Lu}\p{Any}$", "α1a\n", "a1a\n"),
        ("^.$", "\r", "\n"),
        ("(?m)^b$", "a\nb\nc", "ab"),
        ("^*a$", "ba", "a\n"),
        ("^(a{1,10}){1,100}$", "aaa", ""),
    ] {
        let regex = compile(pattern).unwrap_or_else(|error| panic!("{pattern}: {error}"));
        assert!(regex.is_match(accepted) && !regex.is_match(refused), "{pattern} became {regex}");
    }
}

#[test]
fn spells_patterns_for_javascript() {
    for same in [r"^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.\d+){1,3}?$", r"^(?:[^/]|[\w\-.]|µs)\b"] {
        assert_eq!(portable(same).as_deref(), Some(same));
    }
    for (pattern, expected) in [
        ("^(?i)(on|1)$", Some("^([Oo][Nn]|1)$")),
        (r"\A(?P<n>\-\_)\z", Some("^(-_)$")),
        (r"[\w-.][[:xdigit:]]", Some(r"[\-.0-9A-Z_a-z][0-9A-Fa-f]")),
        (r"\S.(?s).", Some(r"[^\t\n\x0c\r ][^\n][\s\S]")),
        ("{a}]^*", Some(r"\{a\}\](?:^)*")),
        ("😀+", Some("(?:😀)+")),
        (r"\pL", None),
        ("(?m)^a", None),
        ("(?=a)", None),
    ] {
        assert_eq!(portable(pattern).as_deref(), expected, "{pattern}");
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(400))]

    #[test]
    fn a_portable_spelling_means_the_same(
        pattern in r"(\(\?i\)|\[[a\-\]^é]{1,3}\]|\\[dsSbQEx0-]|\{1,2\}|[ab.^$*?|()\[\]{}é-]){0,7}",
        texts in prop::collection::vec("[abAé1 \n{-]{0,3}", 8),
    ) {
        prop_assert_eq!(check(&pattern).is_ok(), compile(&pattern).is_ok());
        if let (Ok(original), Some(spelled)) = (compile(&pattern), portable(&pattern)) {
            let respelled = compile(&spelled).unwrap();
            prop_assert!(texts.iter().all(|text| original.is_match(text) == respelled.is_match(text)));
        }
    }
}
