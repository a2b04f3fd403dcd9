//! Files, folders and streams.

use std::io::Read;
use std::process::Stdio;

use serde_json::{Value, json};

use super::{SAME_NAMES, assert_findings, check, config_map};
use crate::support::Sandbox;

#[test]
fn a_folder_skips_what_is_no_manifest_and_no_file_hides_another() {
    let sandbox = Sandbox::new();
    let wrong = config_map("wrong", "date: {}");
    for name in ["z.yml", "ignored/a.yaml", "vendor/a.yaml", "charts/x/a.yaml", ".hidden/a.yaml", "notes.txt"] {
        sandbox.write(name, &wrong);
    }
    sandbox.write(".gitignore", "ignored/\n").write(".kubemendignore", "vendor\n");
    sandbox.write("broken.yaml", "a: [\n").write("good.yaml", config_map("good", "")).write("empty.yaml", "");
    sandbox
        .write("values.yaml", "kind: Deployment\nreplicas: 2\n")
        .write("no-kind.yaml", "apiVersion: v1\nmetadata: {}\n");
    sandbox.write("kustomization.yaml", "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n");
    let run =
        sandbox.run(&["validate", "--format=line", "--exclude=charts/x", ".", "absent.yaml", "values.yaml"]).exits(2);
    let expected = [
        ".hidden/a.yaml:4:1",
        "broken.yaml:...[yaml-syntax]",
        // Outside a repository, a .gitignore means nothing.
        "ignored/a.yaml:4:1",
        "no-kind.yaml:1:1...no `kind`",
        "z.yml:4:1",
        "values.yaml:1:...no `apiVersion`",
    ];
    assert_findings(&run, &expected);
    run.says("absent.yaml: No such file").says("in 7 files").says("3 files skipped").says("2 paths left out");
}

#[test]
fn what_kubectl_drops_is_a_warning_with_both_places() {
    let text = config_map("a", "data:\n  shade: teal\n  shade: plum\n...\nkind: Lost");
    let expected =
        ["stdin:6:3: warning: ConfigMap a: data.shade...line 5...[duplicate-key]", "stdin:8:1: warning...line 7"];
    assert_findings(&check(&text, &["--deny-warnings"]).exits(1), &expected);
}

#[test]
fn long_streams_keep_their_order_and_their_lines() {
    let padding = format!("data: {{note: '{}'}}", "é".repeat(2000));
    let yaml: String = (0..100).map(|n| config_map(&format!("n{n}"), &padding) + "odd: 1\n---\n").collect();
    let object =
        |n| json!({"apiVersion": "v1", "kind": "ConfigMap", "odd": "}{\"".repeat(900), "metadata": {"name": n}});
    let json: String = (100..200).map(|n| object(format!("n{n}")).to_string()).collect();
    let utf16: Vec<u8> =
        "\u{feff}".encode_utf16().chain(yaml.replace('\n', "\r\n").encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let sandbox = Sandbox::new();
    sandbox.write("utf16.yaml", utf16).write("line.json", &json);
    let run = sandbox.run_with_stdin(&["validate", "--format=line", "-", "utf16.yaml", "line.json"], yaml).exits(1);
    let lines = |file| (0..100).map(move |n| format!("{file}:{}:1: error: ConfigMap n{n}: odd", 6 * n + 5));
    let columns = json.match_indices("\"odd\"").map(|(at, _)| format!("line.json:1:{}: error", at + 1));
    let expected: Vec<String> = lines("stdin").chain(lines("utf16.yaml")).chain(columns).collect();
    assert_findings(&run, &expected.iter().map(|it| &**it).collect::<Vec<_>>());
    run.says("300 objects in 3 files");
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let sandbox = Sandbox::new();
    sandbox.write("many.yaml", config_map("a", "odd: 1\n---").repeat(5000));
    let mut child =
        sandbox.command(&["validate", "many.yaml"]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(1), Vec::new()));
}

#[test]
fn lists_are_checked_item_by_item() {
    let text = "apiVersion: v1\nkind: ConfigMapList\nitems:\n- metadata: {name: a}\n- metadata: {name: b}\n  date: {}\n- 7\n\
                ---\napiVersion: v1\nkind: List\nitems: {}\n---\napiVersion: v1\nkind: List\nitmes: []\n";
    let expected =
        ["stdin:6:3: error: ConfigMap b: date:", "stdin:7:3...expected an object", "must be a list", "`items`?"];
    assert_findings(&check(text, &[]).exits(1), &expected);
}

/// Over 2 MiB of items, each with a fault. Their text has what could be taken for the end of an item or of the List.
fn long_items() -> Vec<Value> {
    let note = "]},\"é\\\n- apiVersion: v1\nkind: List\n".repeat(500);
    Vec::from_iter((0..120).map(|n| json!({"data": {"note": note}, "metadata": {"name": format!("n{n}")}, "odd": 1})))
}

#[test]
fn a_long_list_gives_its_kind_to_each_item_and_keeps_their_places() {
    let list = json!({"apiVersion": "v1", "items": long_items(), "kind": "ConfigMapList", "metadata": {}});
    let item = |it: &Value| format!("- data: {}\n  metadata: {}\n# note\n  \"odd\": 1\n", it["data"], it["metadata"]);
    let items: String = long_items().iter().map(item).collect();
    let yaml = format!("---\napiVersion: v1\nitems:\n{items}kind: ConfigMapList\n");
    let indented = format!("kind: ConfigMapList\napiVersion: v1\nitems: # all\n  {}", items.replace('\n', "\r\n  "));
    let after = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "after"}, "odd": 1});
    for text in [format!("{list:#}\n"), format!("{list}{after}{list}"), format!("{yaml}---\n{after}\n{yaml}"), indented]
    {
        let lines = text.lines().zip(1..);
        let places = lines.flat_map(|(line, number)| {
            line.match_indices("\"odd\"").map(move |(at, _)| (number, line[..at].chars().count() + 1))
        });
        let expected =
            Vec::from_iter(places.map(|(line, column)| format!("stdin:{line}:{column}: error...[unknown-field]")));
        let run = check(&text, &[SAME_NAMES]).exits(1).says(&format!("{} objects in 1 file", expected.len()));
        assert_findings(&run, &Vec::from_iter(expected.iter().map(String::as_str)));
    }
}

#[test]
fn a_broken_item_of_a_long_list_leaves_the_distant_ones_checked() {
    let list = format!("{:#}", json!({"apiVersion": "v1", "items": long_items(), "kind": "ConfigMapList"}));
    check(&list.replacen("\"odd\": 1", "\"odd\" \"1\"", 1), &[])
        .exits(1)
        .prints("stdin:11:13: error: invalid JSON: expected `:`")
        .prints("ConfigMap n119");
    let cut_short = check(&list[..list.len() - 40], &[]).exits(1);
    assert_findings(&cut_short, &["invalid JSON"]);
}

#[test]
fn a_long_document_is_cut_only_where_its_meaning_stays() {
    let padding = "x".repeat(20_000);
    let item = |n| format!("- metadata: {{name: n{n}, labels: *tags}}\n  data: {{note: {padding}}}\n");
    let items: String = (0..120).map(item).collect();
    let aliased =
        format!("apiVersion: v1\nitems:\n{}kind: ConfigMapList\n", items.replacen("*tags", "&tags {a: b}", 1));
    check(&aliased, &[]).exits(0).says("120 objects");
    let no_list = aliased.replace("*tags", "{}").replace("ConfigMapList", "ConfigMap\nmetadata: {name: a}");
    check(&no_list, &[]).exits(1).prints("unknown field `items`").says("1 object");
}

#[test]
fn a_long_input_is_judged_as_a_short_one_however_it_spells_its_kinds() {
    let objects = [
        "apiVersion: v1\nkind: Namespace\nmetadata: {name: a, labels: {pod-security.kubernetes.io/enforce: baseline}}",
        "apiVersion: apps/v1\nkind: >-\n  DaemonSet\nmetadata: {name: a, namespace: a}\nspec:\n  selector: {matchLabels: \
         {a: b}}\n  template: {metadata: {labels: {a: b}}, spec: {hostPID: true, containers: [{name: a, image: a}]}}",
        "apiVersion: v1\nkind: Service\nmetadata: {name: a}\nspec: {ports: [{port: 0}]}\nstatus: {conditions: [{}]}",
        "apiVersion: rbac.authorization.k8s.io/v1\nkind: RoleList\nitems: [{metadata: {name: a}, rule: []}]",
        "apiVersion: user.openshift.io/v1\nkind: Group\nmetadata: {name: a}\nusers: 1",
    ];
    let expected =
        ["pods would be refused...[pod-security]", "ports[0].port", "`rules`...[unknown-field]", "[wrong-type]"];
    for others in [0, 3000] {
        let padding = String::from_iter((0..others).map(|index| config_map(&format!("n{index}"), "---")));
        assert_findings(&check(&(padding + &objects.join("\n---\n")), &[]).exits(1), &expected);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_is_read_though_its_name_is_no_utf8() {
    use std::os::unix::ffi::OsStrExt;

    let sandbox = Sandbox::new();
    std::fs::write(sandbox.path(std::ffi::OsStr::from_bytes(b"caf\xe9.yaml")), config_map("a", "dta: {}")).unwrap();
    assert_findings(&super::check_folder(&sandbox, &[]).exits(1), &["caf\u{fffd}.yaml:4:1...[unknown-field]"]);
}
