//! `--accept` and `--write-accepted`.

use serde_json::json;

use super::{crd, diff};
use crate::support::{Run, Sandbox};

/// Runs the gate from fields with no maximum to fields with these.
fn gate(sandbox: &Sandbox, maxima: [Option<u32>; 3], flags: &str) -> Run {
    let side = |maxima: [Option<u32>; 3]| {
        let [a, b, c] = maxima.map(|maximum| json!({"type": "integer", "maximum": maximum}));
        crd(json!({"type": "object", "properties": {"a": a, "b": b, "c": c}})).to_string()
    };
    sandbox.write("old.json", side([None; 3])).write("new.json", side(maxima));
    diff(sandbox, &format!("old.json new.json --fail-on narrows {flags}"))
}

const REVIEWED: &str = "\
# Release 2.
- aspect: bound
  change: maximum 5 added
  places: [com.example.v1.Gizmo spec.a]
  reason: The controller never took more.  # see the design
";

#[test]
fn what_is_written_is_accepted_and_nothing_else() {
    let (sandbox, maxima) = (Sandbox::new(), [Some(5), Some(5), None]);
    gate(&sandbox, maxima, "--write-accepted ok.yaml").exits(0).says("give each new entry a reason");
    let entry = "- aspect: bound\n  change: \"maximum 5 added\"\n  places:\n  - \"com.example.v1.Gizmo spec.a\"\n  \
                 - \"com.example.v1.Gizmo spec.b\"\n  reason: \"\"\n";
    assert_eq!(sandbox.read("ok.yaml").split_once('\n').unwrap().1, entry);
    gate(&sandbox, maxima, "--accept ok.yaml").exits(0).says("ok.yaml:2:3: accepted without a reason");
    gate(&sandbox, [Some(5); 3], "--accept ok.yaml").exits(1).says("met by 1 change");
    gate(&sandbox, [Some(5), Some(4), None], "--accept ok.yaml").exits(1).says("met by 1 change");
}

#[test]
fn a_reason_shows_and_a_stale_entry_is_reported() {
    let sandbox = Sandbox::new();
    sandbox.write("ok.yaml", REVIEWED);
    let run = gate(&sandbox, [Some(5), None, None], "--accept ok.yaml").exits(0);
    assert!(!run.prints("accepted: The controller never took more.").stderr.contains("warning"));
    let report = gate(&sandbox, [Some(5), None, None], "--accept ok.yaml --format json").json();
    assert_eq!(report["changes"][0]["accepted"], "The controller never took more.");
    gate(&sandbox, [None; 3], "--accept ok.yaml").exits(0).says("ok.yaml:2:3: stale at com.example.v1.Gizmo spec.a");
}

#[test]
fn writing_keeps_what_was_reviewed_and_drops_what_is_stale() {
    for line_end in ["\n", "\r\n"] {
        let (sandbox, reviewed) = (Sandbox::new(), REVIEWED.replace('\n', line_end));
        sandbox.write("ok.yaml", &reviewed);
        gate(&sandbox, [Some(5), Some(7), None], "--write-accepted ok.yaml").exits(0);
        let added = sandbox.read("ok.yaml").strip_prefix(&reviewed).unwrap().to_owned();
        assert!(added.contains(&format!("maximum 7 added\"{line_end}")), "{added}");
        gate(&sandbox, [None, Some(7), None], "--write-accepted ok.yaml").exits(0);
        assert_eq!(sandbox.read("ok.yaml"), format!("# Release 2.{line_end}{added}"));
    }
}

#[test]
fn as_a_setting_writing_does_not_open_the_gate() {
    let sandbox = Sandbox::new();
    sandbox.write(".kubemend.yaml", "diff: {write-accepted: proposed.yaml}");
    for _ in 0..2 {
        gate(&sandbox, [Some(5), None, None], "").exits(1);
    }
    assert!(sandbox.read("proposed.yaml").contains("maximum 5 added"));
}

#[test]
fn another_file_is_named_and_never_overwritten() {
    let sandbox = Sandbox::new();
    gate(&sandbox, [None; 3], "--accept none.yaml").exits(2).says("none.yaml: ");
    for (text, cause) in [
        ("kind: Pod\n", "ok.yaml:1:1: not a list of accepted changes"),
        ("- aspect: bounds\n", "ok.yaml:1:3: aspect: unknown variant `bounds`"),
        ("- [\n", "ok.yaml:"),
    ] {
        sandbox.write("ok.yaml", text);
        gate(&sandbox, [Some(5); 3], "--write-accepted ok.yaml").exits(2).says(cause);
        assert_eq!(sandbox.read("ok.yaml"), text);
    }
}
