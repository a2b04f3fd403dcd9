use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use serde_json::json;

use super::*;

/// Serves a small spec for each of two releases that nothing pins. The later one has one more field and kind.
fn mirror() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head: Vec<String> =
                BufReader::new(&stream).lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
            let mut spec = json!({"swagger": "2.0", "definitions": {}});
            let kinds: &[&str] = if head[0].contains("/v1.21.0/") { &["Lamp", "Sofa", "SofaList"] } else { &["Lamp"] };
            for kind in kinds {
                let fields = json!({"apiVersion": {"type": "string"}, "kind": {"type": "string"}});
                let marker = json!([{"group": "example.com", "version": "v1", "kind": kind}]);
                spec["definitions"][format!("com.example.v1.{kind}")] =
                    json!({"type": "object", "properties": fields, "x-kubernetes-group-version-kind": marker});
            }
            let body = spec.to_string();
            write!(stream, "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len())
                .unwrap();
        }
    });
    url
}

#[test]
fn downloaded_sources_get_bundles_and_reports_from_a_mirror() {
    let entry = |version| format!("[[spec]]\nproject = 'kubernetes'\nversion = '{version}'\n");
    let listing = Listing::parse(&(entry("1.21.0") + &entry("1.20.0"))).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let sources = Sources::default().mirror(mirror()).cache(folder.path().join("cache"));
    let files = versions(&Vec::from_iter(&listing.specs), &sources, Some(folder.path())).unwrap();

    assert!(folder.path().join("v1.21.0-standalone-strict/sofa-example-v1.json").is_file());
    assert!(files.contains_key(Path::new("kubernetes-1.20/against-upstream.md")));
    let report = &files[Path::new("kubernetes-1.21/against-previous.md")];
    assert!(
        report.contains("v1.20.0, repaired") && report.contains("Sofa") && !report.contains("SofaList"),
        "{report}"
    );

    let pinned = Listing::read().unwrap().specs.into_iter().find(|spec| spec.version == "4.20.0").unwrap();
    let refusal = versions(&[&pinned], &sources, None).unwrap_err();
    assert!(refusal.to_string().contains("wrong digest"), "{refusal}");
}
