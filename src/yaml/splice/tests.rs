use proptest::prelude::*;
use serde_json::{Value as Json, json};

use super::{Edit, Splicer, apply};
use crate::yaml::{self, Node};

fn read(text: &str) -> Node<'_> {
    yaml::documents(text).next().unwrap().unwrap_or_else(|error| panic!("{}:\n{text}", error.locate("", text))).root
}

/// Splices the edits into the map under `target`, and checks that the result reads as intended.
fn spliced(text: &str, edits: Vec<Edit>) -> String {
    let mut tree = read(text);
    let map = tree.get("target").unwrap();
    let splices = Splicer::new(text, &tree).splices(map, &edits.iter().collect::<Vec<_>>());
    let result = apply(text, splices).unwrap();
    edits.iter().for_each(|edit| edit.apply(tree.get_mut("target").unwrap()));
    assert!(read(&result) == tree, "{text}\nbecame\n{result}\nunder {edits:?}");
    result
}

#[test]
fn new_entries_take_the_manner_of_their_document() {
    let edits = || vec![Edit::remove("a"), Edit::set("b", "^[x]"), Edit::set("c", json!({"d": [true]}))];
    for (before, after) in [
        ("target:\n  a: 1\n  b: x\n", "target:\n  c:\n    d:\n    - true\n  b: ^[x]\n"),
        (
            "target:\r\n    b: 'x'\r\n    a:\r\n      - 1",
            "target:\r\n    b: '^[x]'\r\n    c:\r\n        d:\r\n          - true",
        ),
        ("target: {b: x, a: 1}", "target: {b: '^[x]', c: {d: [true]}}"),
        (r#"{"target":{"a":1,"b":"x"}}"#, r#"{"target":{"c":{"d":[true]},"b":"^[x]"}}"#),
        (
            "{\n\t\"target\": {\n\t\t\"b\": \"x\"\n\t}\n}",
            "{\n\t\"target\": {\n\t\t\"b\": \"^[x]\",\n\t\t\"c\": {\n\t\t\t\"d\": [\n\t\t\t\ttrue\n\t\t\t]\n\t\t}\n\t}\n}",
        ),
    ] {
        assert_eq!(spliced(before, edits()), after);
    }
}

#[test]
fn comments_outlive_their_entry() {
    let before = "target:\n  b: |\n    text\n  a: # one\n    - '#no' # two\n    # three\nnext: 1\n";
    let after = "target:\n  b: |\n    text\n  # one\n  # two\n  # three\nnext: 1\n";
    assert_eq!(spliced(before, vec![Edit::remove("a")]), after);
}

const KEYS: [&str; 5] = ["a", "b", "c", "d", "e"];

/// Ways to write a value after its key's colon in a block map. `@` becomes a comment or nothing.
const BLOCK_VALUES: [&str; 14] = [
    " plain@",
    " 'single #1'@",
    " \"double\\n\"@",
    " é😀@",
    "@",
    " two\n  lines@",
    "@\n  below@",
    " |@\n  # text\n  more",
    " >-@\n    folded\n\n    text",
    "@\n- x@\n- y: 1@",
    "@\n  - - x@\n    @",
    "@\n  k: v@\n  l: |\n    text",
    " [x, {y: 1}]@",
    " !!str 12@",
];

const FLOW_VALUES: [&str; 6] = ["plain", "'a, #b'", "\"q\"", "[x,@\n    y]", "{k: [1]}", "null"];

fn block_document() -> impl Strategy<Value = String> {
    let entry = (prop::sample::select(&BLOCK_VALUES[..]), prop::sample::select(&["", "\n", "@\n"][..]));
    (prop::collection::vec(entry, 1..=KEYS.len()), 1..5usize).prop_map(|(entries, width)| {
        let lines = entries.iter().zip(KEYS).map(|((value, before), key)| format!("\n{before}{key}:{value}"));
        let margin = format!("\n{:width$}", "");
        // A comment that follows a block scalar is written flush with the keys.
        format!(
            "target:{}",
            lines.collect::<String>().replace('\n', &margin).replace(&format!("{margin}@"), &format!("{margin}%"))
        )
    })
}

fn flow_document() -> impl Strategy<Value = String> {
    let separator = prop::sample::select(&[", ", ",", ",@\n  ", "@\n  , "][..]);
    let entries = prop::collection::vec((prop::sample::select(&FLOW_VALUES[..]), separator), 0..=KEYS.len());
    (entries, prop::sample::select(&["", " ", "@\n  "][..]), any::<bool>()).prop_map(|(entries, padding, trailing)| {
        let last = entries.len().wrapping_sub(1);
        let entries = entries.iter().zip(KEYS).enumerate().map(|(index, ((value, separator), key))| {
            format!("{key}: {value}{}", if index < last || trailing { separator } else { "" })
        });
        format!("target: {{{padding}{}{padding}}}@", entries.collect::<String>())
    })
}

/// With numbered comments, some surroundings, and any kind of line end.
fn document() -> impl Strategy<Value = String> {
    let endings = prop::sample::select(&["\n", "\nnext: 1\n", "\n\n# end\nnext: 1"][..]);
    let newlines = prop::sample::select(&["\n", "\r\n"][..]);
    (prop_oneof![block_document(), flow_document()], any::<u64>(), endings, newlines).prop_map(
        |(body, choices, ending, newline)| {
            let marks = body.chars().enumerate().map(|(at, c)| match (c, choices >> (at % 64) & 1) {
                ('@', 1) => format!(" # <{at}>"),
                ('%', 1) => format!("# <{at}>"),
                ('@' | '%', _) => String::new(),
                _ => c.to_string(),
            });
            format!("first: 1 # start\n{}{ending}", marks.collect::<String>()).replace('\n', newline)
        },
    )
}

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    let leaf = prop_oneof![any::<bool>().prop_map(Json::from), "[ -~é\n]{0,5}|on|1_0|null".prop_map(Json::from)];
    let value = leaf.prop_recursive(2, 6, 2, |inner| {
        let map = prop::collection::btree_map("[xy:]{1,2}", inner.clone(), 0..3).prop_map(Json::from_iter);
        prop_oneof![prop::collection::vec(inner, 0..3).prop_map(Json::from), map]
    });
    let edit = (prop::sample::select(&KEYS[..]), prop::option::of(value))
        .prop_map(|(key, value)| Edit { key: key.to_owned(), value });
    prop::collection::vec(edit, 1..5)
}

proptest! {
    #![proptest_config(crate::testing::seeded(1500))]

    #[test]
    fn a_splice_changes_what_was_meant_and_keeps_the_rest(text in document(), mut edits in edits()) {
        let mut left = read(&text);
        edits.iter().for_each(|edit| edit.apply(left.get_mut("target").unwrap()));
        // No repair leaves a map empty.
        if left.get("target").unwrap().entries().is_empty() {
            edits.push(Edit::set("e", 1));
        }
        let result = spliced(&text, edits);

        let comments = |text: &str| text.split("# <").skip(1).map(|rest| rest.split('>').next().unwrap().to_owned()).collect::<Vec<_>>();
        prop_assert_eq!(comments(&result), comments(&text));
        prop_assert!(result.starts_with("first: 1 # start"));
        prop_assert_eq!(result.split_once("next").map(|parts| parts.1), text.split_once("next").map(|parts| parts.1));
        prop_assert_eq!(result.matches("\r\n").count(), if text.contains('\r') { result.matches('\n').count() } else { 0 });
    }
}
