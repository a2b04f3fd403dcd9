use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::*;
use crate::support::Run;

/// Gives the answers in turn, the last one for good, and records the request lines. An empty answer is silence.
struct Mirror {
    url: String,
    requests: Arc<Mutex<Vec<(String, Instant)>>>,
}

impl Mirror {
    fn new(answers: Vec<String>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mirror = Self { url: format!("http://{}", listener.local_addr().unwrap()), requests: Arc::default() };
        let requests = mirror.requests.clone();
        std::thread::spawn(move || {
            let mut silent = Vec::new();
            for (index, stream) in listener.incoming().enumerate() {
                let mut stream = stream.unwrap();
                let head: Vec<_> =
                    BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
                requests.lock().unwrap().push((head[0].clone(), Instant::now()));
                match answers[index.min(answers.len() - 1)].as_str() {
                    "" => silent.push(stream),
                    answer => stream.write_all(answer.as_bytes()).unwrap(),
                }
            }
        });
        mirror
    }

    fn run(&self, sandbox: &Sandbox, args: &[&str]) -> Run {
        Run::of(
            sandbox
                .command(args)
                .env_remove("KUBEMEND_OFFLINE")
                .env("KUBEMEND_MIRROR", &self.url)
                .env("KUBEMEND_TIMEOUT", "2"),
            b"",
        )
    }

    fn requests(&self) -> Vec<(String, Instant)> {
        self.requests.lock().unwrap().clone()
    }
}

fn answer(status: &str, body: &str) -> String {
    format!("HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len())
}

fn good() -> String {
    answer("200 OK", &spec(json!({})).to_string())
}

#[test]
fn a_download_is_cached_and_then_works_offline() {
    let (sandbox, mirror) = (Sandbox::new(), Mirror::new(vec![good()]));
    mirror.run(&sandbox, &["fetch", "kubernetes:1.28.2"]).exits(0).prints("kubernetes-v1.28.2.json");
    mirror
        .run(&sandbox, &["fetch", "kubernetes:1.28.2", "kubernetes:1.34"])
        .exits(0)
        .says("kubernetes:1.34 is built in");
    sandbox.run(&["generate", "-k", "1.28", "--offline", "-o", "out"]).exits(0).prints("v1.28.2-local");
    let lines: Vec<_> = mirror.requests().into_iter().map(|(line, _)| line).collect();
    assert_eq!(lines, ["GET /kubernetes/kubernetes/v1.28.2/api/openapi-spec/swagger.json HTTP/1.1"]);

    sandbox
        .run(&["generate", "-k", "1.27"])
        .exits(2)
        .says("--offline")
        .says("kubernetes:1.34.3")
        .says("cached: kubernetes:1.28.2");
}

#[test]
fn passing_faults_are_retried_and_retry_after_is_honoured() {
    let cut = good()[..good().len() - 20].to_owned();
    let mirror = Mirror::new(vec![answer("429 Too Many Requests\r\nRetry-After: 1", ""), cut, String::new(), good()]);
    mirror.run(&Sandbox::new(), &["fetch", "kubernetes:1.28"]).exits(0);
    let requests = mirror.requests();
    assert_eq!(requests.len(), 4);
    assert!(requests[1].1 - requests[0].1 >= Duration::from_secs(1));
}

#[test]
fn a_cut_or_wrong_download_never_enters_the_cache() {
    for (source, answer, cause, attempts) in [
        ("kubernetes:1.28", good()[..good().len() - 20].to_owned(), "cut short", 4),
        ("kubernetes:1.28", answer("404 Not Found", ""), "404", 1),
        ("kubernetes:1.28", answer("503 Service Unavailable\r\nRetry-After: 3600", ""), "3600 seconds", 1),
        ("kubernetes:1.28", answer("200 OK", "<html>Log in</html>"), "HTML", 1),
        ("kubernetes:1.28", answer("200 OK", r#"{"swagger": "2.0", "defin"#), "truncated", 1),
        ("openshift:4.20", good(), "wrong digest", 1),
    ] {
        let (sandbox, mirror) = (Sandbox::new(), Mirror::new(vec![answer]));
        mirror.run(&sandbox, &["fetch", source]).exits(2).says(cause);
        assert_eq!((mirror.requests().len(), sandbox.path(".cache").exists()), (attempts, false), "{cause}");
    }
}

#[test]
fn a_damaged_cache_entry_is_fetched_anew() {
    let (sandbox, mirror) = (Sandbox::new(), Mirror::new(vec![good()]));
    sandbox.write(".cache/kubernetes-v1.28.0.json", "{\"swagger");
    sandbox.run(&["fetch", "kubernetes:1.28"]).exits(2).says("the cached copy is damaged");
    mirror.run(&sandbox, &["fetch", "kubernetes:1.28"]).exits(0);
    sandbox.run(&["fetch", "kubernetes:1.28"]).exits(0);
}

#[test]
fn proxy_variables_are_honoured_and_credentials_never_printed() {
    let (sandbox, origin, proxy) =
        (Sandbox::new(), Mirror::new(vec![good()]), Mirror::new(vec![answer("403 Forbidden", "")]));
    let url = origin.url.replace("//", "//user:hunter2@") + "/spec.json?token=hunter2";
    let mut command = sandbox.command(&["generate", "--spec", &url, "-o", "out"]);
    command.env_remove("KUBEMEND_OFFLINE").env("HTTP_PROXY", &proxy.url);
    assert!(!Run::of(&mut command, b"").exits(2).says("403").stderr.contains("hunter2"));
    assert_eq!((proxy.requests().len(), origin.requests().len()), (1, 0));
    Run::of(command.env("NO_PROXY", "127.0.0.1"), b"").exits(0);
}

#[test]
fn descriptions_come_from_the_published_spec() {
    let described = json!({"description": "A header.", "properties": {"name": {"description": "Its name."}}});
    let mirror =
        Mirror::new(vec![answer("200 OK", &spec(json!({"io.k8s.api.core.v1.HTTPHeader": described})).to_string())]);
    let (sandbox, args) = (Sandbox::new(), ["generate", "--descriptions", "--definition", "HTTPHeader"]);
    sandbox.run(&args).exits(2).says("--descriptions needs the published spec");
    let header = mirror.run(&sandbox, &args).exits(0).json();
    assert_eq!([&header["description"], &header["properties"]["name"]["description"]], ["A header.", "Its name."]);
    assert_eq!(sandbox.run(&args).exits(0).json(), header);
}

/// A spec whose pods have `field`.
fn spec_with(version: &str, field: &str) -> String {
    let pods = json!({"properties": {"containers": {}, field: {}}});
    json!({"swagger": "2.0", "info": {"version": version}, "definitions": {"io.k8s.api.core.v1.PodSpec": pods}})
        .to_string()
}

#[test]
fn a_spec_of_another_version_does_not_enter_the_cache() {
    for (wanted, spec, refusal) in [
        ("kubernetes:1.26", spec_with("unversioned", "schedulingGates"), None),
        ("kubernetes:1.20", spec_with("unversioned", "volumes"), None),
        ("kubernetes:1.99", spec_with("v1.99.1", "volumes"), None),
        ("kubernetes:1.26", spec_with("unversioned", "hostUsers"), Some("Kubernetes 1.25")),
        ("kubernetes:1.26", spec_with("unversioned", "volumes"), Some("an older Kubernetes")),
        ("kubernetes:1.20", spec_with("unversioned", "hostUsers"), Some("Kubernetes 1.25")),
        ("kubernetes:1.20", spec_with("v1.19.3", "volumes"), Some("Kubernetes 1.19")),
        ("kubernetes:1.99", spec_with("unversioned", "hostnameOverride"), Some("Kubernetes 1.34")),
        ("openshift:5.9", spec_with("unversioned", "evictionResponders"), Some("Kubernetes 1.37")),
    ] {
        let sandbox = Sandbox::new();
        let run = Mirror::new(vec![answer("200 OK", &spec)]).run(&sandbox, &["fetch", wanted]);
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
    sandbox.write("pod.yaml", "{apiVersion: v1, kind: Pod}");
    let mirror = Mirror::new(vec![answer("200 OK", &spec_with("unversioned", "schedulingGates"))]);
    let run = |args: &[&str]| mirror.run(&sandbox, args);
    run(&["generate", "-k1.26"]).exits(0).says("note: the cache cannot be written");
    run(&["validate", "-k1.26", "--skip-kind=Pod", "pod.yaml"])
        .says("note: the cache cannot be written")
        .prints("1 skipped");
    run(&["fetch", "kubernetes:1.26"]).exits(2).says("kubernetes-v1.26.0.json");
}

#[test]
fn a_failure_takes_one_line_and_shows_no_password() {
    let (sandbox, mirror) = (Sandbox::new(), Mirror::new(vec![answer("200 OK", r#"{"swagger": "2.0"}"#)]));
    let url = mirror.url.replace("//", "//user:hunter2@");
    let with_token = format!("{url}/a.json?token=hunter2");
    for args in [
        &["generate", "--openshift=4.14", "--mirror", &url][..],
        &["fetch", "openshift:4.20", "--mirror", &url],
        &["generate", "--spec", &with_token, "--spec", &with_token],
        &["generate", "--offline", "--crd", &with_token],
    ] {
        let said = mirror.run(&sandbox, args).exits(2).stderr;
        assert!(said.lines().count() == 1 && !said.contains("\\n") && !said.contains("hunter2"), "{said}");
    }
}
