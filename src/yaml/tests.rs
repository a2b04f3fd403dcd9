//! Every expected value here is what kubectl 1.34 read.

use proptest::prelude::*;
use serde_json::{Value as Json, json};

use super::*;
use crate::testing::seeded;

fn all(text: &str) -> Result<Vec<Json>, String> {
    documents(text).map(|document| document.map(|it| it.root.to_json()).map_err(|error| error.message)).collect()
}

fn one(text: &str) -> Document<'_> {
    documents(text).next().unwrap().unwrap()
}

#[test]
fn scalars_keys_tags_and_merges() {
    let cases = [
        ("[y, Yes, ON, n, off, FALSE, yEs, oN]", json!([true, true, true, false, false, false, "yEs", "oN"])),
        ("[0644, 0o644, 0O644, 089, 0x1F, 0b101, +12, -0x1f]", json!([420, 420, 420, 89, 31, 5, 12, -31])),
        ("[1_000, 1__0, 1e3, 5., .5_0, 08.5, 5.e1, 1e20]", json!([1000, 10, 1000, 5, 0.5, 8.5, 50, 1e20])),
        ("[12:30, 2024-03-09, =, _1, 1e400]", json!(["12:30", "2024-03-09", "=", "_1", "1e400"])),
        ("[._5, 0o8, 1e, +, +inf, .Nan, nULL]", json!(["._5", "0o8", "1e", "+", "+inf", ".Nan", "nULL"])),
        ("[~, Null, '~', \"1\"]", json!([null, null, "~", "1"])),
        ("[!!str 12, !custom 12, ! 12, !!int \"12\", !!binary dGVhbA==]", json!(["12", "12", "12", 12, "teal"])),
        ("{on: a, 010: b, 1.50: c, 1e8: d}", json!({"true": "a", "8": "b", "1.5": "c", "1e+08": "d"})),
        ("{<<: [{a: 1}, {a: 2, b: 2}], '<<': c}", json!({"a": 1, "b": 2, "<<": "c"})),
        ("{a: 1, <<: {a: 2, b: 2}, b: 3}", json!({"a": 2, "b": 3})),
        ("|\n  a", json!("a\n")),
        ("!!str", json!("")),
        ("\"it\\'s \\'x\\'\"", json!("it's 'x'")),
        ("\"a\"#c", json!("a")),
        ("[a]#c", json!(["a"])),
        ("|#c\n  a", json!("a\n")),
        ("[-, -]", json!(["-", "-"])),
        ("[a,\nb]", json!(["a", "b"])),
        ("\tb", json!("b")),
        ("[a:, {b:}]", json!(["a:", {"b:": null}])),
        ("[a,\n\t'b\n\tc']", json!(["a", "b c"])),
        ("{\n\t\"a\": [\n\t\t1,\n\t\t\"b\"\n\t]\n}", json!({"a": [1, "b"]})),
        ("\n  - [ # c\n\ta, # d\n\tb]", json!([["a", "b"]])),
        ("|\n  -\tb\n", json!("-\tb\n")),
    ];
    for (written, read) in cases {
        assert_eq!(all(&format!("v: {written}")), Ok(vec![json!({ "v": read })]), "{written}");
    }
}

#[test]
fn refusals_say_why() {
    let cases = [
        ("a: [b?c]", "quotes"),
        ("a: &b.c d", "anchor's name"),
        ("a: b\n\t\nc: d", "tab"),
        ("a:\n  -\tb", "tab"),
        ("a:\n  b:\n\tc: d", "tab"),
        ("a: [\n\tb\n\t]", "tab"),
        ("a:\n- - \tb", "tab"),
        ("{{- if .Values.on }}\na: b", "template"),
        ("a: .inf", "infinity"),
        ("~: a", "null"),
        ("[a]: b", "list or a map"),
        ("a: {{ b }}", "template"),
        ("a: !!int b", "!!int"),
        ("a: {<<: b}", "`<<`"),
        ("a: &a [*a]", "own anchor"),
        ("a: &a b\n---\nb: *a", "across"),
        ("a: \"\\/\"", "escape"),
        ("a: \"\\ud83d\\ude00\"", "escape"),
        ("a: \u{1}", "U+0001"),
        ("a: b\n--- {c: d}", "after `---`"),
        ("...\na: b\n", "ends no document"),
        ("a: b\n---\n# c\n...\n", "ends no document"),
        ("a: b\n----\n", "part of a value, indent it"),
        ("a: b\n--- c\n", "after `---`"),
        ("%YAML 1.1\n---\na: b", "directive"),
        ("{\"a\": [1}", "invalid JSON"),
        ("{}{}\n---\na: b", "invalid JSON"),
    ];
    for (text, cause) in cases {
        let result = all(text);
        assert!(result.as_ref().is_err_and(|message| message.contains(cause)), "{text}: {result:?}");
    }
}

#[test]
fn streams() {
    let both = Ok(vec![json!({"a": 1}), json!({"b": 2})]);
    for text in [
        "---\n---\na: 1\n--- # next\nb: 2\n---\nnull\n---",
        "a: 1\r\n...\r\n---\r\n\u{feff}b: 2\r\n",
        "{\"a\": 1}{\"b\": 2.0}\n",
        "{\"a\": 1}\n---\nb: 2",
        "{a: 1}\n---#\n{\"b\": 2,}",
    ] {
        assert_eq!(all(text), both, "{text}");
    }
    assert_eq!(all(r#"{"a": "\/\ud83d\ude00\ud83d\n"}"#), Ok(vec![json!({"a": "/😀\u{fffd}\n"})]));
    assert_eq!(documents("a: [\n---\nb: 2").map(|document| document.is_ok()).collect::<Vec<_>>(), [false, true]);
}

#[test]
fn notices_give_both_places() {
    let places = |text: &str| -> Vec<String> {
        let spans = one(text).notices.into_iter().map(|notice| match notice {
            Notice::DuplicateKey { lost, kept, .. } => (lost, kept),
            Notice::DroppedText { end, dropped } => (end, dropped),
            Notice::DroppedTag(tag) => (tag, tag),
        });
        spans.map(|(a, b)| format!("{} {}", Position::of(text, a), Position::of(text, b))).collect()
    };
    assert_eq!(places("a: 1\nb: 2\na: 3"), ["1:1 3:1"]);
    assert_eq!(places("{\"é\": 1, \"é\": 2}"), ["1:2 1:10"]);
    assert_eq!(places("a: 1\r\n...\r\n# c\r\nb: ["), ["2:1 4:1"]);
    assert_eq!(places(" a: 1\nb: 2"), ["1:6 2:1"]);
    assert_eq!(places("{a: 1}\n{b: 2}"), ["1:7 2:1"]);
    assert_eq!(places("a: 1\n... b: 2\n"), ["2:1 2:5"]);
    assert_eq!(places("a: |\n  b\n...\nc: 2\n"), ["3:1 4:1"]);
    assert!(places("a: 1\n...b: 2\n'...': 3\n").is_empty());
    assert!(places("<<: {a: 1}\na: &b # c\n... # end\n").is_empty());
    let large: String = (0..100).map(|index| format!("k{}: 1\n", index % 99)).collect();
    assert_eq!(places(&large), ["1:1 100:1"]);
}

#[test]
fn spans_are_exact() {
    let values = [
        "é b",
        "'a''b'",
        "\"a\n    b\\'\"",
        "|+ # c\n  a\n\n  b  ",
        ">-\n  a",
        "[a, {b: c} , ]",
        "{a: [], b: }",
        "[\n\ta,\n\tb]",
        "\n  a: b\n  c:",
        "\n- a\n-\n- - b\n  - c",
        "\n  - a: |\n      b",
        "",
    ];
    for value in values {
        for (before, after) in [("", "\n\n# c\nz: 1"), ("", ""), (" &x", "\nz: 1")] {
            let text = format!("x: 1\n---\n'k':{before} {value}{after}");
            let document = documents(&text).nth(1).unwrap().unwrap();
            let entry = &document.root.entries()[0];
            assert_eq!((&text[entry.key_span.range()], &text[entry.value.span.range()]), ("'k'", value.trim_start()));
            assert_eq!((entry.value.anchored, document.notices.len()), (!before.is_empty(), 0), "{text}");
        }
    }
    let text = "- - a # c\n-\n- [b: c, {d: e}]\n- f: g\n";
    let root = one(text).root;
    let spans: Vec<_> = root.items().iter().chain(root.items()[2].items()).map(|it| &text[it.span.range()]).collect();
    assert_eq!(spans, ["- a", "", "[b: c, {d: e}]", "f: g", "b: c", "{d: e}"]);
    assert_eq!(root.items()[1].span, Span::new(11, 11));
}

#[test]
fn copies_are_marked() {
    let text = "a: &a {b: 1}\nc: *a\nd: {<<: *a, e: 2}";
    let root = one(text).root;
    let marks =
        |keys: &[&str]| root.find(&keys.join(".")).map(|node| (node.origin, node.anchored, &text[node.span.range()]));
    assert_eq!(marks(&["a"]), Some((Origin::Written, true, "{b: 1}")));
    assert_eq!(marks(&["c"]), Some((Origin::Alias, false, "*a")));
    assert_eq!(marks(&["d", "b"]), Some((Origin::Merge, false, "1")));
    assert_eq!(marks(&["d", "e"]), Some((Origin::Written, false, "2")));
}

#[test]
fn maps_are_equal_in_any_order() {
    let is_equal = |other| one("{a: 1, b: 2, c: {d: 3, e: 4}}").root == one(other).root;
    assert!(is_equal("{a: 1, c: {e: 4, d: 3}, b: 2}"));
    for other in
        ["{a: 0, c: {d: 3, e: 4}, b: 2}", "{a: 1, c: {e: 3, d: 4}, b: 2}", "{a: 1, b: 2, x: 1}", "{a: 1, b: 2}"]
    {
        assert!(!is_equal(other), "{other}");
    }
}

#[test]
fn limits_hold() {
    let nested = |depth: usize| format!("{{\"a\": {}{}}}", "[".repeat(depth - 1), "]".repeat(depth - 1));
    assert!(all(&nested(MAX_DEPTH)).is_ok() && all(&format!("#\n{}", nested(MAX_DEPTH))).is_ok());
    let chain: String = (1..300).map(|n| format!("k{n}: &k{n} [*k{}]\n", n - 1)).collect();
    for text in [nested(MAX_DEPTH + 1), nested(100_000), "- ".repeat(100_000), format!("k0: &k0 x\n{chain}")] {
        assert!(all(&text).unwrap_err().contains("200 levels"));
    }
    let bomb: String = (1..12).map(|n| format!("k{n}: &k{n} [{}]\n", format!("*k{},", n - 1).repeat(9))).collect();
    assert!(all(&format!("k0: &k0 {}\n{bomb}", "x".repeat(6400))).unwrap_err().contains("aliases expand"));
}

#[test]
fn text_is_written_back_byte_for_byte() {
    for encoding in [Encoding::Utf8, Encoding::Utf8WithBom, Encoding::Utf16Le, Encoding::Utf16Be] {
        let bytes = encoding.encode("a: é😀\r\n");
        let decoded = decode(&bytes);
        assert_eq!((decoded.text.as_ref(), decoded.encoding, decoded.lossy), ("a: é😀\r\n", encoding, false));
    }
    assert!(decode(b"a: \xe9").lossy);
}

#[test]
fn any_text_gives_spans_inside_it() {
    fn check(node: &Node, text: &str) {
        assert!(text.get(node.span.range()).is_some(), "{text:?}");
        node.children().for_each(|child| check(child, text));
    }
    let tokens = "a;é;: ;:;- ;-;\n;\n  ;\r\n;\r; ;\t;[;];{;};,;\";';\\';#;|;>;&a ;*a;!!str ;? ;<<;---;...";
    let token = prop::sample::select(tokens.split(';').collect::<Vec<_>>());
    proptest!(seeded(5000), |(tokens in prop::collection::vec(token, 0..12))| {
        let text = tokens.concat();
        for document in documents(&text) {
            match document {
                Ok(document) => check(&document.root, &text),
                Err(error) => prop_assert!(text.get(error.span.range()).is_some()),
            }
        }
    });
}

/// Whether the quick reader took `text`. If it did, the full parser must give the very same tree.
fn quick_reader_agrees(text: &str) -> bool {
    let Some(quick) = common::document(text, 0) else { return false };
    let full = build::document(text, 0).unwrap_or_else(|_| panic!("only the quick reader takes {text:?}"));
    assert_eq!(format!("{quick:?}"), format!("{full:?}"), "{text:?}");
    true
}

#[test]
fn the_quick_reader_takes_what_is_common() {
    let text = "# c\na:\n- b: 'it''s' # c\n  \"c\": |\n    d\n\n     e\n  f:\n-\n- - 1.0\ng: [h, {i: \"j\\n\"}, {}]\non: k\n  l:m\n";
    for text in [text, "a: # c\r\n\r\n- b: 'c'\r\n  d: e f\r\n", "# c\n", "", "[a, {b: 1}]", "a: >-\n  b\n  c\n"] {
        assert!(quick_reader_agrees(text), "{text:?}");
    }
}

#[test]
fn the_quick_reader_never_differs() {
    let pick = |words: &'static str| prop::sample::select(words.split(';').collect::<Vec<_>>());
    let starts = pick("a: ;a: ;b: ;c:;c:;- ;- ;-;- a: ;- - ;'k': ;1: ;a b: ;a : ;<<: ;;;# ");
    let parts = pick(
        ";;;x;x y;é;xé;1.0;~;-1;--x;-;:;x:y;x: y; ;#; # c;'q';'q''q';\"q\\n\\\"\";\";';[];{};[x, 'y'];[x,];[x: y];[x:];\
         {x: [1], x: y};{x:y};{x: };[x #];[;];,;|;|-;|+;>;>-;&x;*x;?;.inf;...",
    );
    let line = (pick(";;;  ;  ;    ; "), starts, parts.clone(), prop::option::weighted(0.2, parts));
    let line = line.prop_map(|(indent, start, part, more)| [indent, start, part, more.unwrap_or_default()].concat());
    let taken = std::cell::Cell::new(0);
    proptest!(seeded(15_000), |(lines in prop::collection::vec(line, 1..5), end in pick(";\n;\n\n;\n  "))| {
        let body = lines.join("\n") + end;
        let text = format!("z:\n{body}");
        for text in [text.replace('\n', "\r\n"), format!("z:\n{}", lines.join("\n").replacen('\n', "\n\r\n", 1)), body] {
            quick_reader_agrees(&text);
        }
        taken.set(taken.get() + usize::from(quick_reader_agrees(&text)));
    });
    assert!(taken.get() > 1000, "{}", taken.get());
}
