//! kubeconform's command line, and the flags that stand for its own.

use super::*;

#[test]
fn kubeconforms_flags_are_answered_with_a_command_that_works() {
    let sandbox = Sandbox::new();
    sandbox.write("my app/a.yaml", config_map("a", "")).write("my app/b.draft.yaml", "a: [");
    let catalog = "https://raw.githubusercontent.com/datreeio/CRDs-catalog/main/{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json";
    let theirs = format!(
        "-strict -summary -kubernetes-version 1.31.0 -schema-location default --schema-location={catalog} -skip Job,Pod \
         -reject Secret -ignore-filename-pattern '\\.draft' -output tap -n 1 -exit-on-error -verbose=false 'my app'"
    );
    let ours = "kubemend validate --deny duplicate-key -k 1.31 --schema-location crds-catalog --skip-kind Job,Pod \
                --reject-kind Secret --exclude-regex '\\.draft' --format tap --jobs 1 --fail-fast 'my app'";
    let run = |line: &str| sandbox.run(&shlex::split(line).unwrap().iter().map(String::as_str).collect::<Vec<_>>());
    for line in [format!("validate {theirs}"), theirs] {
        run(&line).exits(2).says(&format!("\n  {ours}\n"));
    }
    let report = run(ours.trim_start_matches("kubemend ")).exits(0).stdout;
    assert_eq!(report, "TAP version 13\nok 1 - my app/a.yaml (ConfigMap a)\n1..1\n");
    run("validate --strict -schema-location https://me:hunter2@a.example/")
        .exits(2)
        .says("-standalone{{.StrictSuffix}}")
        .says("***@");
}

#[test]
fn a_kind_can_be_rejected_and_a_run_can_stop_early() {
    let text = [config_map("a", ""), config_map("b", "dat: {}"), pod("{}")].join("---\n");
    assert_findings(&check(&text, &["--reject-kind", "v1/Pod"]).exits(1), &["`dat`", "[rejected-kind]"]);
    let run = check(&text, &["--reject-kind", "Pod", "--fail-fast", "--verbose"]).exits(1);
    assert_findings(&run.says("stdin: ConfigMap a is valid").says("the rest is not checked"), &["`dat`"]);
}
