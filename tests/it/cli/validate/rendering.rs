//! `--render` and piped Helm output, with scripts for the tools. `cargo xtask conformance validate` runs the real ones.

use super::*;

const SOURCE: &str = "---\n# Source: shop/templates/map.yaml\n";

/// A tool that prints the file `printed` of the folder that it is given, or fails with the file `said`.
#[cfg(unix)]
fn render(sandbox: &Sandbox, tools: &[&str]) -> Run {
    use std::os::unix::fs::PermissionsExt;
    let script = "#!/bin/sh\nfor it; do if [ -d \"$it\" ]; then cd \"$it\"; fi; done\n\
                  if [ -f said ]; then /bin/cat said >&2; exit 1; fi\nexec /bin/cat printed\n";
    for tool in tools.iter().map(|tool| format!(".bin/{tool}")) {
        std::fs::set_permissions(sandbox.write(&tool, script).path(&tool), PermissionsExt::from_mode(0o755)).unwrap();
    }
    Run::of(sandbox.command(&["validate", "--render", "--format", "line", "."]).env("PATH", sandbox.path(".bin")), b"")
}

#[test]
#[cfg(unix)]
fn a_fault_in_a_base_is_told_once_where_it_is_written() {
    let sandbox = Sandbox::new();
    sandbox
        .write("base/kustomization.yaml", "resources: [map.yaml]")
        .write("base/map.yaml", config_map("a", "imutable: true"));
    for (overlay, data) in [("eu", "{size: '1'}"), ("us", "{size: 1}")] {
        sandbox.write(&format!("{overlay}/kustomization.yaml"), "resources: [../base]\npatches: [{path: more.yaml}]");
        sandbox.write(&format!("{overlay}/more.yaml"), config_map("a", &format!("\ndata: {data}")));
        sandbox.write(
            &format!("{overlay}/printed"),
            config_map(&format!("{overlay}-a"), &format!("data: {data}\nimutable: true")),
        );
    }
    render(&sandbox, &[]).exits(2).says("--render needs kustomize or kubectl on PATH");
    let run = render(&sandbox, &["kubectl"]).exits(1).says("2 objects in 2 files: 0 valid, 2 invalid; 2 errors");
    assert_findings(
        &run,
        &["base/map.yaml:4:1...`imutable`...(rendered from eu)", "us/more.yaml:5:14...(rendered from us)"],
    );
}

#[test]
#[cfg(unix)]
fn an_object_without_a_schema_is_told_once_and_counted_in_every_build() {
    let (sandbox, object) = (Sandbox::new(), "apiVersion: config.openshift.io/v1\nkind: Build\nmetadata: {name: a}\n");
    sandbox.write("base/kustomization.yaml", "resources: [a.yaml]").write("base/a.yaml", object);
    for overlay in ["eu", "us"] {
        sandbox.write(&format!("{overlay}/kustomization.yaml"), "resources: [../base]");
        sandbox.write(&format!("{overlay}/printed"), object);
    }
    let run = render(&sandbox, &["kubectl"]).exits(1).says("0 valid, 2 invalid");
    assert_findings(&run, &["base/a.yaml...error...[missing-schema]"]);
}

#[test]
#[cfg(unix)]
fn a_build_that_fails_is_a_finding_without_secrets_and_the_rest_go_on() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a/kustomization.yaml", "resources:\n- map.yaml\n- gone.yaml")
        .write("a/said", "Error: open gone.yaml: no");
    sandbox.write("a/map.yaml", config_map("a", "dat: {}"));
    sandbox.write("b/kustomization.yaml", "helmCharts: []").write("b/said", "Error: must specify --enable-helm");
    sandbox.write("c/kustomization.yaml", "resources: [https://example.com/base]");
    sandbox
        .write("d/kustomization.yaml", "secretGenerator: [{literals: [hunter2222]}]")
        .write("d/said", "Error: bad [hunter2222]");
    assert_findings(
        &render(&sandbox, &["kustomize"]).exits(1),
        &[
            "a/kustomization.yaml:3:3: error: cannot build a: there is no `gone.yaml`",
            "a/map.yaml:4:1...`dat`",
            "b/kustomization.yaml:1:1: error...--enable-helm",
            "c/kustomization.yaml:1:1: warning...--offline",
            "d/kustomization.yaml:1:1: error: cannot build d: bad [***]",
        ],
    );
}

fn chart() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("shop/Chart.yaml", "name: shop").write("shop/values.yaml", "other: 1\nlimit: 2000000\nport: 80");
    let data = "data:\n  PORT: {{ .Values.port }}\n  LIMIT: {{ .Values.limit | quote }}\n  ON: true";
    sandbox.write("shop/templates/map.yaml", config_map("'{{ .Release.Name }}'", data));
    sandbox.write(
        "shop/printed",
        SOURCE.to_owned() + &config_map("a", "data:\n  PORT: 81\n  LIMIT: \"2e+06\"\n  ON: true"),
    );
    sandbox
}

#[test]
#[cfg(unix)]
fn a_charts_fault_stands_in_its_values_or_its_template() {
    let sandbox = chart();
    sandbox
        .write("eu.yaml", "port: 81")
        .write(".kubemend.yaml", "validate: {charts: [{path: shop, values: [eu.yaml]}]}");
    assert_findings(
        &render(&sandbox, &["helm"]).exits(1),
        &[
            "eu.yaml:1:7...(rendered from shop with eu.yaml)",
            "map.yaml:6:3...[helm-number]",
            "shop/templates/map.yaml:7:3",
        ],
    );
    sandbox.write("shop/said", "Error: template: shop/templates/map.yaml:5:10: nil pointer");
    assert_findings(
        &render(&sandbox, &["helm"]).exits(1),
        &["shop/templates/map.yaml:5:3...nil pointer [render-failed]"],
    );
}

#[test]
fn piped_output_names_its_template_and_its_exponents() {
    let sandbox = chart();
    let printed = sandbox.read("shop/printed");
    let run = sandbox.run_with_stdin(&["validate", "--format", "line"], &printed).exits(1);
    assert_findings(&run, &["shop/templates/map.yaml:5:3", "map.yaml:6:3", "map.yaml:7:3"]);
    let run = check(&printed.replace("81", "2e+06"), &[]).exits(1);
    assert_findings(
        &run,
        &["stdin:7:9...`| int64`...(rendered from shop/templates/map.yaml)", "[helm-number]", "stdin:9"],
    );
}

#[test]
fn a_kustomization_needs_no_api_version_even_if_it_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("kustomization.yaml", "resources: [a.yaml]").write("a.yaml", config_map("a", ""));
    assert_findings(&sandbox.run(&["validate", "--format=line", "kustomization.yaml", "a.yaml"]).exits(0), &[]);
}
