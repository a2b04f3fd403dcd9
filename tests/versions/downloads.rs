use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use serde_json::json;

use super::*;

/// Runs with a mirror that gives `body` for every path.
fn with_mirror(sandbox: &Sandbox, body: String, args: &[&str]) -> Run {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let mirror = format!("--mirror=http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).for_each(drop);
            _ = write!(stream, "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        }
    });
    Run::of(sandbox.command(args).arg(mirror).env_remove("KUBEMEND_OFFLINE"), pod("").as_bytes())
}

/// A spec whose pods have `field`.
fn spec(version: &str, field: &str) -> String {
    let pods = json!({"properties": {"containers": {}, field: {}}});
    json!({"swagger": "2.0", "info": {"version": version}, "definitions": {"io.k8s.api.core.v1.PodSpec": pods}})
        .to_string()
}

#[test]
fn a_spec_of_another_version_does_not_enter_the_cache() {
    for (wanted, spec, refusal) in [
        ("kubernetes:1.26", spec("unversioned", "schedulingGates"), None),
        ("kubernetes:1.20", spec("unversioned", "volumes"), None),
        ("kubernetes:1.99", spec("v1.99.1", "volumes"), None),
        ("kubernetes:1.26", spec("unversioned", "hostUsers"), Some("Kubernetes 1.25")),
        ("kubernetes:1.26", spec("unversioned", "volumes"), Some("an older Kubernetes")),
        ("kubernetes:1.20", spec("unversioned", "hostUsers"), Some("Kubernetes 1.25")),
        ("kubernetes:1.20", spec("v1.19.3", "volumes"), Some("Kubernetes 1.19")),
        ("kubernetes:1.99", spec("unversioned", "hostnameOverride"), Some("Kubernetes 1.34")),
        ("openshift:5.9", spec("unversioned", "evictionResponders"), Some("Kubernetes 1.37")),
    ] {
        let sandbox = Sandbox::new();
        let run = with_mirror(&sandbox, spec, &["fetch", wanted]);
        assert_eq!(sandbox.path(".cache").exists(), refusal.is_none(), "{wanted}: {}", run.stderr);
        if let Some(other) = refusal {
            assert_eq!(run.exits(2).says(&format!("wrong version: this spec is of {other}")).stderr.lines().count(), 1);
        }
    }
}

#[test]
fn a_cache_that_cannot_be_written_fails_only_fetch() {
    let sandbox = Sandbox::new();
    // A file in the folder's place stops root too.
    sandbox.write(".cache", "");
    let run = |args: &[&str]| with_mirror(&sandbox, spec("unversioned", "schedulingGates"), args);
    run(&["generate", "-k1.26"]).exits(0).says("note: the cache cannot be written");
    run(&["validate", "-k1.26", "--skip-kind=Pod"]).says("note: the cache cannot be written").prints("1 skipped");
    run(&["fetch", "kubernetes:1.26"]).exits(2).says("kubernetes-v1.26.0.json");
}
