//! No report holds a credential, however its file is damaged.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::{FORMATS, check};
use crate::support::{Sandbox, fixture};

/// Each line that holds `hunter2` has a fault.
const SECRETS: &str = r#"apiVersion: v1
kind: Secret
metadata: {name: a, annotations: {copy: hunter2, again: 1}}
data: {key: hunter2!, other: hunter2} # hunter2
stringData:
  pin: 20242024
  twice: hunter2
  twice: hunter2
...
more: hunter2
---
{"apiVersion": "v1", "kind": "List", "items": [{"apiVersion": "v1", "kind": "Pod", "odd": 1}, {"apiVersion": "v1", "kind": "Secret", "data": "hunter2"}]}
---
apiVersion: v1
kind: SecretList
items: [{metadata: {name: a}, odd: 1, data: {key: hunter2}}]
---
{apiVersion: v1, kind: Secrte, data: {key: hunter2}}
---
kind: Secret
data: {key: "hunter2\q"}
---
apiVersion: template.openshift.io/v1
kind: Template
parameters: [{name: P, value: hunter2, odd: 1}]
objects: [{apiVersion: v1, kind: Secret, metadata: {name: a}, data: {key: "${P}"}}]
"#;

/// Sound files. `@` is where a marker goes.
const SEEDS: [&str; 15] = [
    "apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\nspec:\n  containers:\n  - name: a\n    image: a\n    env:\n    \
     - name: DB_PASSWORD\n      value: @\n    - {name: OTHER, value: @, valeu: a}\n    args:\n    - --token\n    - @\n",
    "apiVersion: route.openshift.io/v1\nkind: Route\nmetadata:\n  name: a\nspec:\n  to:\n    name: a\n  tls:\n    \
     termination: passthrough\n    key: @\n",
    "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata:\n  name: a\nspec:\n  values:\n    adminPassword: @\n    \
     adminPassword: @\n    db: {auth: @}\n",
    "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n  apiKey: @\n  apiKey: [@]\n  file: |\n    password = @\n",
    "secretGenerator:\n- name: a\n  literals:\n  - password=@\n  - user=a: b: @\n",
    "apiVersion: v1\nkind: Service\nmetadata:\n  name: a\n  labels:\n    token: '@!' # password: @\n",
    "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers:\n  - name: a\n    livenessProbe:\n      httpGet:\n        \
     httpHeaders: [{name: Authorization, value: @, odd: 1}]\n",
    "apiVersion: template.openshift.io/v1\nkind: Template\nparameters:\n- {name: DB_PASSWORD, value: @, odd: 1}\nobjects:\n\
     - apiVersion: v1\n  kind: Service\n  metadata:\n    name: ${DB_PASSWORD}!\n",
    "apiVersion: v1\nkind: Secret\nmetadata:\n  name: a\n  annotations:\n    copy: @\ntype: Opaque\ndata:\n  one: @\n  two: '@'\n",
    "apiVersion: v1\nkind: Service\nmetadata:\n  name: a\n---\napiVersion: v1\nkind: Secret\nmetadata:\n  name: b\nstringData:\n  \
     key: |\n    -----BEGIN KEY-----\n    @\n    -----END KEY-----\n  file: |\n    user: @\n    list:\n    - @\n---\n\
     apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: c\n",
    "apiVersion: v1\ndata:\n  one: @ # or @\n  two: @\nkind: Secret\nmetadata:\n  name: a\n",
    "{\n \"apiVersion\": \"v1\",\n \"kind\": \"Secret\",\n \"metadata\": {\"name\": \"a\"},\n \"data\": {\n  \"one\": \"@\"\n }\n}\n",
    "{apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {one: @, two: \"@\"}}\n",
    "apiVersion: v1\nkind: List\nitems:\n- apiVersion: v1\n  kind: Secret\n  metadata:\n    name: a\n  stringData:\n    one: &p @\n\
     - apiVersion: v1\n  kind: Service\n  metadata:\n    name: *p\n  spec:\n    type: *p\n",
    "apiVersion: template.openshift.io/v1\nkind: Template\nmetadata:\n  name: t\nparameters:\n- name: OWN\n  value: @\n- name: GIVEN\n\
     objects:\n- apiVersion: v1\n  kind: Secret\n  metadata:\n    name: a\n  data:\n    one: ${OWN}\n    two: ${{GIVEN}}\n",
];

/// What people's fingers, editors and merges do to a file.
fn damage(text: &str, kind: u8, place: Index, insertion: &str) -> String {
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    let at = place.index(lines.len());
    match kind {
        0 => lines.insert(at, insertion.to_owned()),
        1 => lines[at] = lines[at].trim_start().to_owned(),
        2 => lines[at] = format!("  {}", lines[at]),
        3 => lines[at] = lines[at].replacen("  ", "", 1),
        4 => lines[at] = lines[at].replacen(": ", ":", 1),
        5 => lines[at] = lines[at].replacen(':', "", 1),
        6 => lines.insert(at, lines[at].clone()),
        7 => _ = lines.remove(at),
        8 => lines[at..].iter_mut().for_each(|line| *line = line.trim_start().to_owned()),
        _ => {
            let at = place.index(text.len());
            return if kind == 9 {
                [&text[..at], insertion, &text[at..]].concat()
            } else {
                [&text[..at], &text[at + 1..]].concat()
            };
        }
    }
    lines.join("\n") + "\n"
}

#[test]
fn a_planted_marker_reaches_no_report() {
    let insertions =
        select(vec!["---", "...", "<<<<<<< HEAD", "\"", "'", "{", "}", "[", ": ", "\t", "- ", "\n", "\n---\n", ","]);
    let markers = select(vec!["zqxjk7W9", "zqxjkzqxjk", "7391737391", "zq xjk: `zqxjk`", "-zqxjk!"]);
    let case = (select(&SEEDS[..]), markers, 0..11_u8, any::<Index>(), insertions);
    let (sandbox, mut runner) = (Sandbox::new(), TestRunner::deterministic());
    for number in 0..6000 {
        let (seed, marker, kind, place, insertion) = case.new_tree(&mut runner).unwrap().current();
        sandbox.write(&format!("{number}.yaml"), damage(seed, kind, place, insertion).replace('@', marker));
    }
    let file_name = regex::Regex::new(r"\d+\.yaml").unwrap();
    for format in FORMATS {
        let run = sandbox.run(&["validate", "--format", format, "-p", "GIVEN=zqxjk!", "."]).exits(1);
        let report = run.stdout + &run.stderr;
        let entries = if format == "text" { report.split("\n\n") } else { report.split("\n") };
        let leaks = Vec::from_iter(entries.clone().filter(|entry| entry.contains("xjk") || entry.contains("7391737")));
        let file = |leak: &str| Some(sandbox.read(file_name.find(leak)?.as_str()));
        let shown = leaks.iter().take(12).map(|leak| format!("{leak}\n{}\n", file(leak).unwrap_or_default()));
        assert!(leaks.is_empty() && entries.count() > 2000, "{} leaks:\n{}", leaks.len(), shown.collect::<String>());
    }
}

#[test]
fn known_leaks_stay_closed() {
    for format in FORMATS {
        let arguments = ["validate", "--format", format, "-", &fixture("validate/secrets")];
        let run = Sandbox::new().run_with_stdin(&arguments, SECRETS).exits(1);
        assert!(
            !["hunter", "20242024", "doNotPrint", "99887766"].iter().any(|it| run.stdout.contains(it)),
            "{}",
            run.stdout
        );
        run.prints("stringData.pin").prints("data.key").prints("yaml-syntax").prints("duplicate-key");
    }
}

#[test]
fn a_secret_stays_one_wherever_a_parameter_or_an_anchor_takes_it() {
    let template = "apiVersion: template.openshift.io/v1\nkind: Template\nparameters: [{name: A}, {name: B, value: 'x${A}'}]\nobjects:\n\
        - {apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {a: '${B}'}}\n\
        - {apiVersion: batch/v1, kind: CronJob, metadata: {name: 'my${A}'}, '${A}': 1, spec: {suspend: '${A}'}}\n\
        - {apiVersion: '${A}', kind: '${A}', metadata: {name: a}}\n";
    let list = "apiVersion: v1\nkind: List\nitems:\n\
        - {apiVersion: v1, kind: Service, metadata: {name: &a Hunter2, labels: &m {a: Hunter2!}}}\n\
        - {apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {a: *a}, data: *m}\n";
    for (text, format) in [template, list].into_iter().flat_map(|text| FORMATS.map(|format| (text, format))) {
        let run = Sandbox::new().run_with_stdin(&["validate", "--format", format, "-p", "A=Hunter2"], text);
        assert!(
            run.code > 0 && run.stdout.contains("***") && !run.stdout.to_lowercase().contains("hunter"),
            "{}",
            run.stdout
        );
    }
}

#[test]
fn the_neighbours_of_a_secret_are_shown() {
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: Keys}\nstringData: {a: must be}\n---\n";
    let run = |other: &str| Sandbox::new().run_with_stdin(&["validate"], format!("{secret}{other}")).exits(1);
    run("").prints("must be").prints("found \"Keys\"");
    run("apiVersion: v1\nkind: Pod\nspec: {a: b: c} # shown").prints("# shown");
    let reference =
        "apiVersion: rbac.authorization.k8s.io/v1\nkind: RoleBinding\nroleRef: {kind: Secret, odd: 1} # shown";
    run("apiVersion: storage.k8s.io/v1\nkind: StorageClass\nparameters: {a: b}\nodd: {a: b}").prints("odd: {a: b}");
    run(reference).prints("odd: 1} # shown");
}

#[test]
fn a_password_in_an_address_is_never_printed() {
    let sandbox = Sandbox::new();
    for address in [
        "https://me:hunter2@host/a",
        "https://me:hunter2@host:port/a",
        "https://me:a/b #hunter2@[host",
        "htps://me:hunter2@host",
        "https:/me:hunter2@host",
        "me:hunter2@host/a",
        "https://hunter2@host/?token=hunter2",
    ] {
        for command in [
            "generate --spec",
            "validate --crd",
            "validate",
            "patch",
            "diff --crd",
            "fetch",
            "publish -o site --base-url",
            "validate --format",
            "generate -k 1.20 --mirror",
            "--config",
        ] {
            let run = sandbox.run(&Vec::from_iter(command.split(' ').chain([address]))).exits(2);
            assert!(!(run.stdout + &run.stderr).contains("hunter2"), "{command} {address}: {}", run.stderr);
        }
    }
    assert!(!sandbox.run(&["validate", "-p", "A=1", "B=hunter2"]).exits(2).says("B=***").stderr.contains("hunter2"));
    let text = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\nimmutable: db://me:hunter2@host # or db://me:hunter2@host";
    assert!(!check(text, &[]).prints("db://me:***@host").stdout.contains("hunter2"));
    assert!(!sandbox.run_with_stdin(&["validate"], text).prints("# or db://me:***@host").stdout.contains("hunter2"));
}
