//! Each folder of `tests/fixtures/validate/repositories` is a repository, whose `session.txt` has commands and all
//! that they print.

use std::fs;

use crate::support::{Sandbox, assert_expected, fixture};

#[test]
fn each_repository_gives_its_session() {
    let mut played = 0;
    for entry in fs::read_dir(fixture("validate/repositories")).unwrap() {
        let folder = format!("validate/repositories/{}", entry.unwrap().file_name().display());
        let sandbox = Sandbox::with(&folder);
        let mut session = String::new();
        for line in sandbox.read("session.txt").lines() {
            if let Some(arguments) = line.strip_prefix("$ kubemend ") {
                let words = shlex::split(arguments).unwrap();
                let run = sandbox.run(&words.iter().map(String::as_str).collect::<Vec<_>>());
                session += &format!("{line}\n{}{}[exit {}]\n\n", run.stdout, run.stderr, run.code);
                played += 1;
            } else if line.starts_with("# ") {
                session += &format!("{line}\n");
            }
        }
        assert_expected(&format!("{folder}/session.txt"), &session);
    }
    assert!(played > 5);
}
