//! Other people's files, and names that cannot be files'.

use super::*;

#[test]
fn other_files_stay_and_are_not_summed() {
    let sandbox = sandbox();
    let foreign = [
        "CNAME",
        ".nojekyll",
        "v1.30.0/notes.txt",
        "example.com/theirs_v1.json",
        "browse/v1.30.0/extra.html",
        "crds/theirs.json",
    ];
    for path in foreign {
        sandbox.write(&format!("site/{path}"), "theirs");
    }
    let before = snapshot(&sandbox);
    publish_at(&sandbox, "https://old.example.com", "--spec 30.json --crd gadgets.yaml").exits(0);
    publish(&sandbox, "--spec 31.json").exits(0);
    let after = snapshot(&sandbox);
    before.iter().for_each(|(path, file)| assert_eq!(after.get(path), Some(file), "{path}"));
    assert_whole(&sandbox, URL, &foreign);
}

#[test]
fn a_file_in_the_way_stops_the_run_before_any_change() {
    for path in ["index.html", "SHA256SUMS", "example.com/gadget_v1.json", "v1.30.0/pod.json", "archives"] {
        let sandbox = sandbox();
        sandbox.write(&format!("site/{path}"), "theirs");
        let before = snapshot(&sandbox);
        publish(&sandbox, "--spec 30.json --crd gadgets.yaml").exits(2).says(path);
        assert_eq!(snapshot(&sandbox), before);
    }
}

#[test]
fn an_edited_file_is_replaced_only_on_request_and_never_deleted() {
    let sandbox = sandbox();
    publish(&sandbox, "--spec 30.json --crd gadgets.yaml").exits(0);
    sandbox.write("site/index.html", "edited").write("site/example.com/gadget_v1.json", "edited");
    fs::remove_file(sandbox.path("site/crds/example.com/gadget.json")).unwrap();
    publish(&sandbox, "--spec 30.json --withdraw").exits(2).says("index.html").says("--overwrite");
    publish(&sandbox, "--spec 30.json --withdraw --overwrite").exits(0);
    assert_eq!(sandbox.read("site/example.com/gadget_v1.json"), "edited");
    assert_whole(&sandbox, URL, &["example.com/gadget_v1.json"]);
}

#[test]
fn a_crd_cannot_name_a_place_outside_or_one_of_the_site() {
    let sandbox = sandbox();
    let long = format!("kind: {}", "G".repeat(300));
    for (from, to, words) in [
        ("group: example.com", "group: ../outside", "not a DNS name"),
        ("kind: Gadget", "kind: ../../Outside", "not a DNS name"),
        ("kind: Gadget", &long, "cannot be the name of a file"),
        ("group: example.com", "group: index.html", "the site itself needs the name `index.html`"),
        ("group: example.com", "group: v1.30.0-local", "the bundle v1.30.0 needs the name"),
    ] {
        sandbox.write("odd.yaml", GADGETS.replace(from, to));
        publish(&sandbox, "--spec 30.json --crd odd.yaml").exits(2).says(words);
        assert!(!sandbox.path("site").exists() || digests(&sandbox).is_empty());
    }
}

#[test]
fn a_spec_cannot_name_a_place_outside() {
    let sandbox = sandbox();
    sandbox.write("odd.json", SPEC.replace(r#""route.openshift.io""#, r#""../../outside.openshift.io""#));
    let entries = || fs::read_dir(sandbox.path("")).unwrap().count();
    let before = entries();
    publish(&sandbox, "--spec odd.json").exits(2).says("its name cannot be a file's");
    assert_eq!(entries(), before + 1);
    assert!(!digests(&sandbox).keys().any(|path| path.contains("outside")));
    assert_whole(&sandbox, URL, &[]);
    // The fault was that run's, and does not fail the next.
    publish(&sandbox, "--spec 31.json").exits(0);
}

#[test]
fn bad_flags_are_refused() {
    let sandbox = sandbox();
    publish(&sandbox, "--spec 30.json --name ../up").exits(2).says("cannot name a bundle");
    publish(&sandbox, "--spec 30.json --name browse").exits(2).says("the site itself needs the name");
    publish(&sandbox, "-k 1.33 -k 1.34 --name one").exits(2).says("give one --kubernetes");
    publish_at(&sandbox, "schemas", "--spec 30.json").exits(2).says("a whole address");
    let run = publish_at(&sandbox, "https://me:hunter2@example.com", "--spec 30.json").exits(2).says("password");
    assert!(!run.stderr.contains("hunter2") && digests(&sandbox).is_empty());
}

#[test]
fn the_next_run_removes_leftovers_and_nothing_like_them() {
    let sandbox = sandbox();
    publish(&sandbox, "--spec 30.json --crd gadgets.yaml").exits(0);
    let theirs = [".kubemend-backup", ".kubemend-prod.yaml", ".kubemend-aB3xYz"];
    let ours = [".kubemend-aB3xYz.tmp", ".kubemend-abcdef.tmp"];
    for folder in ["site/", "site/example.com/", ""] {
        theirs.iter().chain(&ours).for_each(|name| _ = sandbox.write(&format!("{folder}{name}"), "a"));
    }
    let busy = fs::File::create(sandbox.path(".kubemend-in0use.tmp")).unwrap();
    busy.lock().unwrap();
    publish(&sandbox, "--spec 30.json").exits(0);
    sandbox.run(&["patch", "--write", "gadgets.yaml"]).exits(0);
    for folder in ["site/", "site/example.com/", ""] {
        let is_there = |name: &&str| sandbox.path(format!("{folder}{name}")).exists();
        assert!(theirs.iter().all(is_there) && !ours.iter().any(is_there), "{folder}");
    }
    assert!(sandbox.path(".kubemend-in0use.tmp").exists());
}

#[cfg(unix)]
#[test]
fn a_run_that_waits_for_another_says_so() {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;
    let sandbox = sandbox();
    let other = fs::File::open(sandbox.write("site/CNAME", "").path("site")).unwrap();
    other.lock().unwrap();
    let mut command = sandbox.command(&["publish", "-o", "site", "--base-url", URL, "--spec", "30.json"]);
    let mut run = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let first = BufReader::new(run.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    assert_eq!(first, "note: waiting for another run that writes to site");
    drop(other);
    assert!(run.wait().unwrap().success());
}

#[test]
fn no_page_holds_a_control_character() {
    let sandbox = sandbox();
    let odd = r#"description: "a\e[2J\u202e\u200f""#;
    sandbox.write("odd.yaml", regex::Regex::new("description: .*").unwrap().replace_all(GADGETS, odd).as_bytes());
    publish(&sandbox, "--spec 30.json --crd odd.yaml").exits(0);
    let page = sandbox.read("site/browse/crds/example.com/gadget_v1.html");
    assert!(page.contains(r"a\u{1b}[2J") && !page.contains(['\u{1b}', '\u{202e}', '\u{200f}']));
}
