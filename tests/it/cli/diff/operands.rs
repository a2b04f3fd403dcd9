//! `cluster:`, `git:` and addresses as sides. The conformance suite has the real git and a real cluster.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use super::{diff, with_crds};
use crate::support::Run;

#[cfg(unix)]
#[test]
fn a_cluster_knows_its_stored_versions() {
    use std::os::unix::fs::PermissionsExt;

    use serde_json::json;

    let (sandbox, new) = (with_crds(), super::crd(json!({"type": "object"})));
    let (mut live, mut other) = (new.clone(), new.clone());
    let mut retired = new["spec"]["versions"][0].clone();
    (retired["name"], retired["served"], retired["storage"]) = (json!("v0"), json!(false), json!(false));
    live["spec"]["versions"].as_array_mut().unwrap().push(retired);
    other["spec"]["group"] = json!("example.org");
    sandbox.write("new.json", new.to_string()).write("kubectl", "#!/bin/sh\necho \"$@\" >asked\n/bin/cat live.json\n");
    std::fs::set_permissions(sandbox.path("kubectl"), PermissionsExt::from_mode(0o755)).unwrap();
    let mut gate = |stored: &[&str]| {
        live["status"] = json!({"storedVersions": stored});
        sandbox.write("live.json", json!({"apiVersion": "v1", "kind": "List", "items": [live, other]}).to_string());
        let mut command = sandbox.command(&["diff", "cluster:staging", "new.json", "--fail-on", "narrows"]);
        Run::of(command.env("PATH", sandbox.path("")), b"")
    };
    gate(&["v0", "v1"]).exits(1).prints("since `status.storedVersions` lists it");
    gate(&["v1"]).exits(0).prints("does not list it").says("left out 1 CRD");
    assert!(sandbox.read("asked").contains("staging"));
}

#[test]
fn a_bad_ref_or_a_missing_program_is_named() {
    let sandbox = with_crds();
    diff(&sandbox, "git:main new.yaml").exits(2).says("git:main: write it as git:REF:PATH");
    diff(&sandbox, "git:--help:old.yaml new.yaml").exits(2).says("not a ref");
    for (side, cause) in [("git:main:old.yaml", "needs git on PATH"), ("cluster:", "needs kubectl or oc on PATH")] {
        Run::of(sandbox.command(&["diff", side, "new.yaml"]).env("PATH", sandbox.path("")), b"").exits(2).says(cause);
    }
}

#[test]
fn an_address_is_shown_without_its_credentials() {
    let (sandbox, listener) = (with_crds(), TcpListener::bind("127.0.0.1:0").unwrap());
    let (host, body) = (listener.local_addr().unwrap(), sandbox.read("old.yaml"));
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
            write!(stream, "HTTP/1.1 200 OK\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{body}", body.len())
                .unwrap();
        }
    });
    let address = format!("http://me:hunter2@{host}/old.yaml?token=hunter2");
    for format in ["text", "markdown", "html", "json"] {
        let mut command = sandbox.command(&["diff", &address, "new.yaml", "--format", format]);
        let run = Run::of(command.env_remove("KUBEMEND_OFFLINE"), b"").exits(0).prints(&host.to_string());
        assert!(!(run.stdout + &run.stderr).contains("hunter2"), "{format}");
    }
}
