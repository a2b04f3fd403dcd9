//! The forms of the report.

use serde_json::json;

use super::{crd, diff, spec, with_crds};
use crate::support::{Run, Sandbox, assert_expected};

#[test]
fn markdown_unified_and_json_are_as_expected() {
    let sandbox = with_crds();
    for (format, file) in [("markdown", "crd.md"), ("unified", "crd.diff"), ("json", "crd.json")] {
        let run = diff(&sandbox, &format!("old.yaml new.yaml --format {format}")).exits(0);
        assert_expected(&format!("diff/{file}"), &run.stdout);
    }
}

#[test]
fn text_has_colour_only_when_asked() {
    let sandbox = with_crds();
    let forced = Run::of(sandbox.command(&["diff", "old.yaml", "new.yaml"]).env("CLICOLOR_FORCE", "1"), b"");
    assert!(forced.stdout.contains("\x1b[31mnarrows"), "{}", forced.stdout);
    assert!(!diff(&sandbox, "old.yaml new.yaml").stdout.contains('\x1b'));
}

#[test]
fn html_needs_no_other_file() {
    let page =
        diff(&with_crds(), "old.yaml new.yaml --format html").exits(0).prints("<code>spec.replicas</code>").stdout;
    let page = page.replace("href=\"data:", "");
    assert!(!["src=", "href=", "url(", "@import"].iter().any(|outside| page.contains(outside)));
}

#[test]
fn text_from_a_spec_stays_text() {
    const MARKUP: &str = "</script><img x> ``[a](b) | \x1b[2J\n# {{ 7*7 }}\u{1}\u{202e}";
    let sandbox = Sandbox::new();
    let mut new = spec(
        json!({MARKUP: {}, "a": {"enum": [MARKUP], "default": MARKUP, "description": MARKUP}, "b": {"pattern": MARKUP}}),
    );
    new["definitions"][MARKUP] =
        json!({"x-kubernetes-group-version-kind": [{"group": MARKUP, "version": "v1", "kind": MARKUP}]});
    sandbox.write("old.json", spec(json!({"a": {}, "b": {}})).to_string()).write("new.json", new.to_string());
    let form =
        |format: &str| diff(&sandbox, &format!("old.json new.json --descriptions --all --format {format}")).exits(0);

    for format in ["text", "unified", "markdown"] {
        let text = form(format).prints("<img x>").stdout;
        assert!(!text.contains(['\x1b', '\u{1}', '\u{202e}']) && !text.contains("\n# {{"), "{text}");
    }
    let markdown = form("markdown").stdout;
    // Two backticks in the text need a fence of three.
    assert!(
        !markdown.lines().flat_map(|line| line.split("```").step_by(2)).any(|outside| outside.contains("<img")),
        "{markdown}"
    );
    let page = form("html").prints("&lt;img x&gt;").stdout;
    assert_eq!((page.matches("<img").count(), page.matches("</script>").count()), (0, 1));
    let report = form("json").json();
    assert!(report["changes"].as_array().unwrap().iter().any(|change| change["definition"] == MARKUP));
}

#[test]
fn no_line_about_a_crd_is_a_command_for_a_runner() {
    const TEXT: &str = "a\n::warning::b\r::error::c`, ::notice::d\x1b[2J\u{202e} ##[error]e";
    let long = format!("{}{TEXT}", "a".repeat(100));
    let mut new = crd(json!({"type": "object", "x-kubernetes-validations": [{"rule": TEXT}], "properties": {
        &long: {"type": "string"},
        "a": {"type": "string", "pattern": format!("\\pL{TEXT}"), "default": TEXT, "enum": [TEXT], "::warning::f": 1},
    }}));
    new["spec"]["names"]["shortNames"] = json!([TEXT]);
    let version = &mut new["spec"]["versions"][0];
    (version["deprecated"], version["deprecationWarning"]) = (json!(true), json!(TEXT));
    version["additionalPrinterColumns"] = json!([{"name": TEXT, "type": "string", "jsonPath": TEXT}]);
    let sandbox = Sandbox::new();
    let old = if cfg!(unix) { "::warning::old\n.json" } else { "old.json" };
    sandbox.write(old, crd(json!({"type": "object", "properties": {"a": {"type": "string"}}})).to_string());
    sandbox.write("new.json", new.to_string());
    for format in ["text", "unified", "markdown", "html", "json"] {
        let flags = ["diff", old, "new.json", "--format", format, "--fail-on", "any,olm", "--write-accepted", "a.yaml"];
        sandbox.run(&flags).exits(0).prints("::warning::b").assert_inert();
    }
}
