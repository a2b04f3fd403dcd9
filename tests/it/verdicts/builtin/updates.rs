//! The updates of `updates/`, whose verdicts `cargo xtask conformance updates` holds to real servers.

use std::path::Path;

use super::{EACH_ALONE, cases};
use crate::support::{Sandbox, fixture};

#[test]
fn each_update_goes_as_on_each_server() {
    for version in ["1.29", "1.34", "1.35", "1.36"] {
        let (sandbox, updates) = (Sandbox::new(), cases::updates(Path::new(&fixture("builtin/updates")), version));
        for (at, update) in updates.iter().enumerate() {
            sandbox.write(&format!("old/{at}.json"), update.old.to_string());
            sandbox.write(&format!("new/{at}.json"), update.new.to_string());
        }
        let arguments = ["validate", "-k", version, EACH_ALONE, "--format=json", "--base", "old", "new"];
        let report = sandbox.run(&arguments).exits(1).json();
        let errors = report["findings"].as_array().unwrap().iter().filter(|it| it["severity"] == "error");
        let refused = Vec::from_iter(errors.map(|it| it["file"].as_str().unwrap()));
        let wrong =
            (0..).zip(&updates).filter(|(at, it)| it.is_refused != refused.contains(&&*format!("new/{at}.json")));
        assert_eq!(Vec::from_iter(wrong.map(|(_, update)| &update.name)), [""; 0], "on {version}");
    }
}
