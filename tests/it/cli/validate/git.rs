//! What git tracks, ignores and has at a ref.

use super::*;

fn frozen(value: &str) -> String {
    config_map("a", &format!("immutable: true\ndata: {{size: {value}}}"))
}

#[test]
fn only_what_git_ignores_and_does_not_track_is_left_out() {
    let sandbox = Sandbox::new();
    sandbox.write(".gitignore", "*secret*\nscratch/\n").write("good.yaml", config_map("good", ""));
    for file in ["db-secret.yaml", "other-secret.yaml", "scratch/a.yaml"] {
        sandbox.write(file, config_map("a", "datta: {}"));
    }
    sandbox.commit().git(&["add", "--force", "db-secret.yaml"]);
    let run = sandbox.run_with_tools(&["validate", "--format=line", "."]).exits(1).says("2 paths left out");
    assert_findings(&run, &["db-secret.yaml:4:1"]);
}

#[test]
fn an_update_in_a_submodule_is_seen() {
    let sandbox = Sandbox::new();
    sandbox.write("shared/map.yaml", frozen("small")).write("own.yaml", config_map("own", ""));
    for arguments in [&["init"][..], &["add", "."], &["commit", "-m", "first"]] {
        sandbox.git(&[&["-C", "shared"], arguments].concat());
    }
    sandbox.commit().write("shared/map.yaml", frozen("large"));
    let run = sandbox.run_with_tools(&["validate", "--format=line", "--base", "git:HEAD", "."]).exits(1);
    assert_findings(&run, &["shared/map.yaml...[immutable-field]"]);
}

#[test]
fn a_sparse_partial_clone_is_compared_without_a_request() {
    let origin = Sandbox::new();
    origin.write("here/map.yaml", frozen("small")).write("elsewhere/map.yaml", config_map("b", ""));
    origin.commit().git(&["config", "uploadpack.allowFilter", "true"]);
    let sandbox = Sandbox::new();
    sandbox.git(&["clone", "--filter=blob:none", "--sparse", &format!("file://{}", origin.path("").display()), "."]);
    sandbox.git(&["sparse-checkout", "set", "here"]).write("here/map.yaml", frozen("large"));
    let packs = || std::fs::read_dir(sandbox.path(".git/objects/pack")).unwrap().count();
    let before = packs();
    let run = sandbox.run_with_tools(&["validate", "--format=line", "--base", "git:HEAD", "."]).exits(1);
    assert_findings(&run, &["here/map.yaml...[immutable-field]"]);
    assert_eq!(packs(), before);
}
