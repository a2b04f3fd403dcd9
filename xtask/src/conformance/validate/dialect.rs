//! Odd YAML, read by kubectl and by kubemend.

use std::fs;
use std::process::Command;

use anyhow::Result;
use rayon::prelude::*;
use serde_json::Value;

use crate::{project, tools};

const HEAD: &str = "apiVersion: v1\nkind: Probe\nmetadata: {name: probe, labels: {seen: twice}}\n";
const JSON: &str =
    r#"{"apiVersion": "v1", "kind": "Probe", "metadata": {"name": "probe", "labels": {"seen": "twice"}}"#;

/// What follows [`HEAD`].
const YAML_CASES: &[&str] = &[
    "v: [y, N, yes, No, ON, off, yEs, oN, ~, Null, nULL, '', =, <<]",
    "v: [0644, 0o644, 0O644, 089, 0X1f, 0B11, -0b11, 0b-1, +12, 1_000, 1__0, _1, 0_7, 0x_1F, 0x, 0o8, -0]",
    "v: [1e3, 5., .5, -.5, +.5e3, ._5, .5_0, 1_0.5, 08.5, 1e, 1e+, 5.e1, 1e20, 1e400, +, +inf, .Nan, 0x1p3]",
    "v: [12:30, 2024-03-09, 2024-03-09T10:11:12Z, 9223372036854775807, -9223372036854775808]",
    "v: [! 12, !!str 12, !custom 12, !!int \"12\", !!float 1, !!null '', !!bool 'yes', !!binary dGVhbA==, !!set {a}]",
    "v: {on: a, 010: b, 1.50: c, 1e3: d, 0.1234567891: e, 1e21: f, .inf: g, 0.00001: h, 1234567.0: i}",
    "v: {a: 1, a: 2, <<: [{b: 1}, {b: 2, c: 2}], c: 3, d: 1, <<: {d: 2}, '<<': e}",
    "v: &x {a: [1, &y b]}\nw: [*x, *y]",
    "v: |+\n  a\n\n  b\n\nw: >-\n  a\n  b\n\n   c\nx: |2\n    a",
    "v: \"it\\'s \\x41\\u00e9\\_\\e\"\nw: 'a''b\n  c'",
    "v: \"a\"#c\nw: [a]#c\nx: |#c\n  a",
    "v:\tb\nw: [a,\nb]\nx: \"a\nb\"\nz: [-, a: b, {c}]",
    "? v\n: - - a\n  -\n",
    "v: .inf",
    "v: {~: a}",
    "v: {[a]: b}",
    "v: {{ a }}",
    "v: !!int a",
    "v: {<<: a}",
    "w: &a [{a: 1}]\nv: {<<: *a}",
    "v: &a [*a]",
    "v: \"\\/\"",
    "v: \"\\ud83d\\ude00\"",
    "v: a\u{1}",
    "v:\n\t- b",
    "v: a\n\t\nw: b",
    "v: \"b\"\n\t# c\n",
    "v:\n-\tb",
    "v: |\n  a\n  \tb\nw: [a,\n\tb]",
    "v: {\n\t\"a\": [\n\t\t1,\n\t\t\"b\"\n\t]\n}\nw:\n  - [ # c\n\ta, # d\n\tb]",
    "v: [\n\tb\n\t]",
    "v: |\n  \ta\n",
    "v: |1\n \ta\nw: |\n  a\n  \t\nx: a\n \t\n \tb",
    "v: |\n  a\n \t\nw: b",
    "v:\n  a: b\n  \t\n  c: d",
    "v:\n  \t# c\n  a: b",
    "v:\n \tb",
    "v: b\n---\n\t\n",
    "v:\n  a:\n  |\n    text\n  b:\n  -\n  >-\n    text",
    "v: >\n \n   \n # c\nw: b",
    "v: [?x]\nw: {?a: b}",
    "v: &a:b c\nw: &k d\n*k: e",
    "v: {a\n  : b}",
    "v: {? a\n  : b}",
    "v:\n- !!str, a",
    "%YAM 1.1\n---\n",
    "v: a: b",
    "v: @a",
    "v: [a?b]",
    "v: [a:]",
    "v: &a.b c",
    "----\n",
    "--- {}\n",
    "...\n: [",
    "---\nnull\n---\n~\n---",
];

/// What comes before [`HEAD`].
const FALSE_STARTS: &[&str] = &[
    " ",
    "<<<<<<< HEAD\n",
    "$ cat probe.yaml\n",
    "Here it is\n\n",
    "```yaml\n",
    "a:b\n",
    "a:\u{a0}b\n",
    "\"a\"\n",
    "  a: b\n",
    "#\n[]\n",
    "#\n{}\n",
    "- a\n",
    "~\n",
    "|\n",
    "...\n",
    "a: b\n...\n",
    "--\n",
    "a: b\n",
    "\n\n# a\n",
];

/// What follows [`JSON`].
const JSON_CASES: &[&str] = &[
    r#", "v": [1.0, 1e3, 1.5, "\/\ud83d\ude00\ud83d"], "w": 1, "w": 2}"#,
    ",}",
    "} # comment\n",
    "} x",
    r#", "v": 01}"#,
    r#", "v": [1}"#,
];

pub fn run() -> Result<Vec<String>> {
    let (validator, kubectl) = (super::validator()?, tools::find("kubectl")?);
    let yaml = YAML_CASES.iter().map(|case| format!("{HEAD}{case}"));
    let mut cases: Vec<String> = yaml.chain(JSON_CASES.iter().map(|case| format!("{JSON}{case}"))).collect();
    cases.extend(FALSE_STARTS.iter().map(|start| format!("{start}{HEAD}")));
    cases.extend([
        HEAD.replacen(": ", ":", 1),
        format!("%YAML 1.1\n---\n{HEAD}"),
        format!("---\n...\n---\n{HEAD}"),
        format!("{HEAD}---\n# a\n...\n"),
        format!("{HEAD}---\n---\n...\n"),
        format!("\u{feff}{HEAD}---#\n\u{feff}{HEAD}").replace('\n', "\r\n"),
        format!("{JSON}}}{JSON}}}"),
        format!("{JSON}}}\n---\n{HEAD}"),
        format!("{JSON}}}{JSON}}}\n---\n{HEAD}"),
        format!("# comment\n{JSON}}}\n{JSON}}}"),
    ]);
    let compare = |case: &String| -> Result<Option<String>> {
        let file = tempfile::NamedTempFile::new()?;
        fs::write(&file, case)?;
        let arguments = ["label", "--local", "--overwrite", "seen=twice", "-o", "json", "-f"];
        let output = project::output(Command::new(&kubectl).args(arguments).arg(file.path()))?;
        let printed = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
        let theirs = output.status.success().then(|| printed.collect::<Result<Vec<_>, _>>()).transpose()?;
        let ours = super::objects(&validator, case.as_bytes()).ok().filter(|all| all.iter().all(Value::is_object));
        Ok((ours != theirs).then(|| format!("{case:?}: kubectl reads {theirs:?}, kubemend {ours:?}")))
    };
    let problems: Vec<String> =
        cases.par_iter().map(compare).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    println!("YAML: {} texts, {} read otherwise than by kubectl", cases.len(), problems.len());
    Ok(problems)
}
