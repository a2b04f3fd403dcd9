//! Flux, Argo CD and `--new-only`, with a script for kustomize. `cargo xtask conformance validate` runs the real tools.
#![cfg(unix)]

use super::*;

/// Prints the files of its folder, and notes that it ran.
const KUSTOMIZE: &str = r#"for folder; do :; done; basename "$folder" >> "$LOG"
for file in "$folder"/*.yaml; do case $file in */kustomization.yaml) ;; *) echo ---; cat "$file"; echo;; esac; done"#;
const REMOTE: &str = "https://example.com/team/shop";

fn repository() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.tool("kustomize", KUSTOMIZE).write(".gitignore", "log\n").commit();
    sandbox.git(&["remote", "add", "origin", "git@example.com:team/shop.git"]);
    sandbox
}

fn render(sandbox: &Sandbox, more: &[&str]) -> Run {
    let mut command = sandbox.with_tools(&["validate", "--render", "--format=line", "--skip-rule=missing-schema", "."]);
    Run::of(command.args(more).env("LOG", sandbox.write("log", "").path("log")), b"")
}

fn service(port: &str) -> String {
    format!(
        "apiVersion: v1\nkind: Service\nmetadata: {{name: web, namespace: shop}}\nspec:\n  ports:\n  - port: {port}\n"
    )
}

fn flux(name: &str, more: &str) -> String {
    format!(
        "---\napiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {{name: {name}, namespace: flux-system}}\n\
         spec:\n  sourceRef: {{kind: GitRepository, name: flux-system}}\n  path: ./{name}\n  {more}\n"
    )
}

fn holder(kind: &str, field: &str, data: &str) -> String {
    format!(
        "---\napiVersion: v1\nkind: {kind}\nmetadata: {{name: settings, namespace: flux-system}}\n{field}: {data}\n"
    )
}

#[test]
fn a_variable_comes_from_what_another_build_applies() {
    let sandbox = repository();
    let takes = "postBuild: {substituteFrom: [{kind: ConfigMap, name: settings}]}";
    sandbox.write("cluster.yaml", flux("apps", takes) + &flux("infra", "")).write("apps/web.yaml", service("${PORT}"));
    sandbox.write("infra/settings.yaml", holder("ConfigMap", "data", "{PORT: '70000'}"));
    assert_findings(
        &render(&sandbox, &[]).exits(1),
        &["infra/settings.yaml:5:15...70000...Kustomization flux-system/apps"],
    );
    sandbox.write("infra/settings.yaml", holder("ConfigMap", "data", "{PROT: '80'}"));
    assert_findings(
        &render(&sandbox, &[]).exits(1).says("1 build failed"),
        &["apps/web.yaml:6:11...`PORT`...[unset-variable]"],
    );
    sandbox.write("infra/settings.yaml", "");
    assert_findings(&render(&sandbox, &[]).exits(0).says("1 object checked in part"), &[]);
}

#[test]
fn an_older_flux_makes_an_unset_variable_empty() {
    let sandbox = repository();
    sandbox
        .write("cluster.yaml", flux("apps", "postBuild: {substitute: {A: b}}"))
        .write("apps/web.yaml", service("80${ZERO}"));
    sandbox.write("flux.yaml", "image: example.com/fluxcd/kustomize-controller:v1.8.1");
    assert_findings(&render(&sandbox, &[]).exits(0), &["apps/web.yaml:6:13: warning...[unset-variable]"]);
}

#[test]
fn a_secrets_variable_is_checked_and_never_shown() {
    let sandbox = repository();
    let takes = flux("apps", "postBuild: {substituteFrom: [{kind: Secret, name: settings}]}");
    sandbox
        .write("cluster.yaml", takes + &holder("Secret", "stringData", "{PORT: zqxjk7W9}"))
        .write("apps/web.yaml", service("${PORT}"));
    for format in FORMATS {
        let mut command =
            sandbox.with_tools(&["validate", "--render", "--skip-rule=missing-schema", "--format", format, "."]);
        let run = Run::of(command.env("LOG", "/dev/null"), b"").exits(1).prints("wrong-type");
        assert!(!run.stdout.contains("zqxjk"), "{}", run.stdout);
    }
}

#[test]
fn a_secrets_variable_is_not_shown_in_what_is_said_of_builds() {
    let sandbox = repository();
    let takes = flux("apps", "postBuild: {substituteFrom: [{kind: Secret, name: settings}]}");
    sandbox.write("cluster.yaml", takes + &holder("Secret", "stringData", "{HOST: zqxjk7w9}"));
    let from = |source: &str| flux("far", "").replace("name: flux-system", &format!("name: {source}"));
    sandbox.write("apps/dangling.yaml", from("'${HOST}'"));
    sandbox.write("apps/far.yaml", from("other").replace("name: far", "name: 'far-${HOST}'"));
    sandbox.write(
        "apps/source.yaml",
        "apiVersion: source.toolkit.fluxcd.io/v1\nkind: GitRepository\nmetadata: {name: other, namespace: flux-system}\n\
         spec: {url: 'https://${HOST}.example.com/shop'}\n",
    );
    let run = render(&sandbox, &[]).exits(0).says("flux-system/far-***: https://***.example.com/shop is not at hand");
    assert_findings(&run, &["no GitRepository `***`...[dangling-reference]"]);
    assert!(!run.stderr.contains("zqxjk"), "{}", run.stderr);
}

#[test]
fn a_kustomization_that_is_no_yaml_is_left_for_kustomize_to_refuse() {
    let sandbox = repository();
    sandbox
        .write("cluster.yaml", flux("apps", "targetNamespace: shop"))
        .write("apps/kustomization.yaml", "resources: [");
    sandbox.tool("kustomize", "for folder; do :; done; cat \"$folder/kustomization.yaml\" >&2; exit 1");
    render(&sandbox, &[]).exits(1).prints("cannot build Kustomization flux-system/apps: resources: [");
}

#[test]
fn each_build_that_lacks_its_tool_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("a.yaml", flux("apps", "")).write("b.yaml", flux("more", "").replace("./more", "./apps"));
    sandbox.write("apps/web.yaml", service("80"));
    let run = Run::of(sandbox.command(&["validate", "--render", "."]).env("PATH", sandbox.path("none")), b"");
    run.exits(2).says("a.yaml: --render needs kustomize").says("b.yaml: --render needs kustomize");
}

#[test]
fn kustomize_is_not_run_to_pull_a_chart_into_the_work_tree() {
    let sandbox = repository();
    sandbox.write("shop/kustomization.yaml", "helmCharts: [{name: own}]\ngenerators: [far.yaml]");
    sandbox.write("shop/charts/own/Chart.yaml", "name: own").tool("helm", "");
    sandbox.write(
        "shop/far.yaml",
        "{apiVersion: builtin, kind: HelmChartInflationGenerator, name: far, repo: 'https://example.com'}",
    );
    render(&sandbox, &[]).exits(1).prints("cannot build shop: a HelmChartInflationGenerator would pull");
    assert_eq!(sandbox.read("log"), "");
}

#[test]
fn to_render_nothing_is_an_error() {
    Sandbox::new().write("empty.yaml", "").run(&["render", "empty.yaml"]).exits(1).says("[no-objects]");
}

#[test]
fn a_path_stays_within_its_repository() {
    let sandbox = repository();
    sandbox.write("cluster.yaml", flux("apps", "").replace("./apps", "../"));
    assert_findings(&render(&sandbox, &[]).exits(1), &["cluster.yaml:7:9...leads out of the repository"]);
}

#[test]
fn an_application_set_builds_each_folder_that_it_finds() {
    let sandbox = repository();
    sandbox.write(
        "argo/set.yaml",
        format!(
            "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {{name: all}}\nspec:\n  generators:\n  - clusters: {{}}\n  \
             - git: {{repoURL: '{REMOTE}', directories: [{{path: env/*}}, {{path: env/old, exclude: true}}]}}\n  template:\n    \
             metadata: {{name: '{{{{path.basename}}}}'}}\n    spec:\n      destination: {{name: '{{{{path[1]}}}}'}}\n      \
             source: {{repoURL: '{REMOTE}', path: '{{{{path}}}}'}}\n"
        ),
    );
    for (folder, port) in [("old", "0"), ("prod", "70000"), ("test", "80")] {
        sandbox.write(&format!("env/{folder}/web.yaml"), service(port));
    }
    let run =
        render(&sandbox, &[]).exits(1).says("3 builds made; 1 build not followed").says("its generator `clusters`");
    assert_findings(&run, &["env/old/web.yaml:6:11", "env/prod/web.yaml:6:11...(rendered from Application prod)"]);
}

fn new_only(sandbox: &Sandbox, more: &[&str]) -> Run {
    render(sandbox, &[&["--base", "git:HEAD", "--new-only"], more].concat())
}

#[test]
fn only_what_a_change_bears_on_is_built() {
    let sandbox = repository();
    let takes = "postBuild: {substituteFrom: [{kind: ConfigMap, name: settings}]}";
    sandbox.write("cluster.yaml", flux("apps", takes) + &flux("infra", "") + &flux("other", ""));
    sandbox.write("apps/web.yaml", service("${PORT}")).write("other/web.yaml", service("0").replace("web", "other"));
    sandbox.write("infra/settings.yaml", holder("ConfigMap", "data", "{PORT: '80'}")).commit();
    new_only(&sandbox, &[]).exits(0).says("left out 3 builds");
    assert_eq!(sandbox.read("log"), "");
    sandbox.write("infra/settings.yaml", holder("ConfigMap", "data", "{PORT: '70000'}"));
    assert_findings(&new_only(&sandbox, &[]).exits(1), &["infra/settings.yaml...70000"]);
    assert_eq!(sandbox.read("log"), "infra\ninfra\napps\n");
}

#[test]
fn an_old_fault_is_known_wherever_it_has_moved_and_its_copy_is_new() {
    let sandbox = repository();
    sandbox.write("test/web.yaml", service("0")).commit();
    sandbox.write(
        "test/web.yaml",
        service("{name: a, port: 80}\n  - name: b\n    port: 0").replace("port: {name", "{name"),
    );
    assert_findings(&new_only(&sandbox, &[]).exits(0).says("1 finding known"), &[]);
    sandbox.write("test/web.yaml", service("0")).write("prod/web.yaml", service("0"));
    assert_findings(&new_only(&sandbox, &[]).exits(1), &["prod/web.yaml:6:11"]);
}

#[test]
fn a_stricter_setting_fails_what_it_newly_refuses() {
    let sandbox = repository();
    sandbox.write("shop/kustomization.yaml", "resources: [web.yaml]").write("shop/web.yaml", service("80"));
    sandbox.write(".kubemend.yaml", "validate: {reject-kind: [Secret]}").commit();
    sandbox.write(".kubemend.yaml", "validate: {reject-kind: [Service]}");
    assert_findings(&new_only(&sandbox, &[]).exits(1), &["shop/web.yaml...[rejected-kind]"]);
}

#[test]
fn the_change_that_mends_a_base_passes() {
    let sandbox = repository();
    sandbox.write("shop/kustomization.yaml", "resources: [wbe.yaml]").write("shop/web.yaml", service("80")).commit();
    sandbox.write("shop/kustomization.yaml", "resources: [web.yaml]");
    assert_findings(&new_only(&sandbox, &[]).exits(0), &["warning: the base does not build"]);
    render(&sandbox, &["--base", "git:HEAD"]).exits(1);
}

#[test]
fn a_kind_without_a_schema_is_told_once_with_its_count() {
    let text = "apiVersion: example.com/v1\nkind: Lamp\nmetadata: {name: a}\n---\n".repeat(3);
    let run = check(&text, &["--skip-rule=duplicate-object"]).exits(1).says("3 invalid; 1 error");
    assert_findings(&run, &["stdin:2:7...Lamp (3 objects...--schema-location crds-catalog"]);
}
