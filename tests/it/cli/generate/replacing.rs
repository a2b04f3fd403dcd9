use super::*;

const FOLDER: &str = "out/master-standalone-strict";

#[test]
fn stale_files_go_and_the_users_stay() {
    let sandbox = with_spec(&spec(json!({"a.b.Old": {}})));
    sandbox.run(&GENERATE).exits(0);
    let copy = sandbox.read(&format!("{FOLDER}/old.json"));
    sandbox
        .write(&format!("{FOLDER}/my-copy.json"), &copy)
        .write(&format!("{FOLDER}/notes/todo.txt"), "mine")
        .write("out/README", "mine");
    let modified = || fs::metadata(sandbox.path(format!("{FOLDER}/widget.json"))).unwrap().modified().unwrap();
    let before = modified();

    sandbox.write("spec.json", spec(json!({"a.b.New": {}})).to_string()).run(&GENERATE).exits(0);
    let names = names_in(sandbox.path(FOLDER));
    assert!(names.contains(&"new.json".into()) && !names.contains(&"old.json".into()), "{names:?}");
    assert_eq!(sandbox.read(&format!("{FOLDER}/my-copy.json")), copy);
    assert_eq!(sandbox.read(&format!("{FOLDER}/notes/todo.txt")), "mine");
    assert_eq!(names_in(sandbox.path("out")), ["README", "master-standalone-strict"]);
    assert_eq!(modified(), before);
}

#[test]
fn a_foreign_file_of_the_same_name_stops_every_flavour() {
    let sandbox = with_spec(&spec(json!({})));
    sandbox.write(&format!("{FOLDER}/widget.json"), "mine");
    sandbox
        .run(&["generate", "--spec", "spec.json", "-o", "out"])
        .exits(2)
        .says("widget.json: was not written by kubemend");
    assert_eq!(names_in(sandbox.path("out")), ["master-standalone-strict"]);
    assert_eq!(names_in(sandbox.path(FOLDER)), ["widget.json"]);
    assert_eq!(sandbox.read(&format!("{FOLDER}/widget.json")), "mine");

    sandbox.run(&[&GENERATE[..], &["--overwrite"]].concat()).exits(0);
    assert_eq!(generated(&sandbox, "widget.json")["type"], "object");
}

/// A limit on file size stands in for a full disk when its signal is ignored, and for a kill when it is not.
#[cfg(unix)]
#[test]
fn a_failed_or_killed_run_leaves_the_old_bundle_whole() {
    for (trap, code) in [("trap '' XFSZ;", 2), ("", -1)] {
        let sandbox = with_spec(&spec(json!({"a.b.Old": {}})));
        sandbox.run(&GENERATE).exits(0);
        let content = || {
            names_in(sandbox.path(FOLDER))
                .iter()
                .map(|name| sandbox.read(&format!("{FOLDER}/{name}")))
                .collect::<Vec<_>>()
        };
        let before = content();

        sandbox.write("spec.json", spec(json!({"a.b.Large": {"description": "x".repeat(100_000)}})).to_string());
        let mut limited = std::process::Command::new("sh");
        limited.args([
            "-c",
            &format!("{trap} ulimit -c 0; ulimit -f 20; exec \"$0\" \"$@\""),
            env!("CARGO_BIN_EXE_kubemend"),
        ]);
        crate::support::Run::of(limited.args(GENERATE).current_dir(sandbox.path(".")), b"").exits(code);
        assert_eq!(content(), before);

        sandbox.run(&GENERATE).exits(0);
        assert_eq!(names_in(sandbox.path("out")), ["master-standalone-strict"]);
        assert!(sandbox.path(format!("{FOLDER}/large.json")).exists());
    }
}

#[cfg(unix)]
#[test]
fn symlinks_are_kept_and_never_written_through() {
    use std::os::unix::fs::symlink;
    let sandbox = with_spec(&spec(json!({})));
    sandbox.write("elsewhere/keep.txt", "mine").write("out/README", "").write("precious.txt", "mine");
    symlink("../elsewhere", sandbox.path(FOLDER)).unwrap();
    symlink("../precious.txt", sandbox.path("elsewhere/widget.json")).unwrap();
    symlink("nowhere", sandbox.path("elsewhere/link")).unwrap();
    sandbox.run(&[&GENERATE[..], &["--overwrite"]].concat()).exits(0);
    assert!(
        sandbox.path(FOLDER).is_symlink()
            && sandbox.path("elsewhere/link").is_symlink()
            && sandbox.path("elsewhere/all.json").exists()
    );
    assert_eq!([sandbox.read("elsewhere/keep.txt"), sandbox.read("precious.txt")], ["mine", "mine"]);
}
