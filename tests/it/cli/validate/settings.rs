//! `.kubemend.yaml`, as people write it.

use super::config_map;
use crate::support::{Run, Sandbox};

fn run_with(name: &str, settings: &str) -> Run {
    let sandbox = Sandbox::new();
    sandbox.write(name, settings).run_with_stdin(&["validate"], config_map("a", "data: {a: b, a: c}"))
}

#[test]
fn either_extension_counts_but_not_both() {
    run_with(".kubemend.yml", "validate: {deny: [duplicate-key]}").exits(1);
    let sandbox = Sandbox::new();
    sandbox.write(".kubemend.yml", "").write(".kubemend.yaml", "").run(&["explain"]).exits(2).says("keep one");
}

#[test]
fn what_has_no_value_is_not_set() {
    for settings in
        ["", "validate:\npatch:\ncrd:\n", "validate:\n  # deny-warnings: true\n", "%YAML 1.2\n---\nkubernetes: 1.30\n"]
    {
        run_with(".kubemend.yaml", settings).exits(0);
    }
}

#[test]
fn a_mistake_is_told_with_its_place_and_without_its_value() {
    for (settings, said) in [
        ("validate:\n  skip-kinds: [a]", ":2:3: there is no setting `validate.skip-kinds`; did you mean `skip-kind`?"),
        ("deny-warnings: true", ":1:1: there is no setting `deny-warnings`; it belongs under `validate`"),
        ("crd: hunter2", ":1:6: `crd` must be a list, not a string; put the value in `[ ]`"),
        ("offline: hunter2", ":1:10: `offline` must be `true` or `false`, not a string"),
        ("validate: {param: {A: [hunter2]}}", ":1:23: `validate.param.A` must be a string, not a list"),
        ("validate: {bounds: {limits.cpu: {most: 1}}}", "here may stand min, max and required"),
        ("- hunter2", ":1:1: the settings must be a map, not a list"),
        ("offline: true\noffline: false", ":2:1: `offline` is set twice"),
        ("offline:true\nmirror: hunter2", ":1:1: a space is missing"),
        ("offline: true\n---\ncrd: [a]", ":3:1: the settings must be one document"),
    ] {
        assert!(!run_with(".kubemend.yaml", settings).exits(2).says(said).stderr.contains("hunter2"));
    }
}
