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
fn a_fault_that_spreads_to_another_cluster_is_new() {
    let sandbox = repository();
    let cluster = |variables: &str| flux("apps", &format!("postBuild: {{substitute: {variables}}}"));
    sandbox.write("apps/web.yaml", service("${PORT}"));
    for (broken, rule) in [("{PORT: '0'}", "[server-constraints]"), ("{PROT: '80'}", "[unset-variable]")] {
        sandbox.write("dev/apps.yaml", cluster(broken)).write("prod/apps.yaml", cluster("{PORT: '80'}")).commit();
        assert_findings(&new_only(&sandbox, &[]).exits(0), &[]);
        sandbox.write("prod/apps.yaml", cluster(broken));
        assert_findings(&new_only(&sandbox, &[]).exits(1), &[rule]);
    }
}

#[test]
fn a_fault_in_a_file_that_is_newly_applied_is_new() {
    let sandbox = repository();
    sandbox
        .tool("kustomize", "for folder; do :; done; cat $(sed -n \"s|^- |$folder/|p\" \"$folder/kustomization.yaml\")");
    sandbox.write("shop/good.yaml", service("80").replace("web", "good")).write("shop/web.yaml", service("0"));
    sandbox.write("shop/kustomization.yaml", "resources:\n- good.yaml\n").commit();
    sandbox.write("shop/kustomization.yaml", "resources:\n- web.yaml\n# good.yaml\n");
    assert_findings(&new_only(&sandbox, &[]).exits(1), &["shop/web.yaml:6:11"]);
}

#[test]
fn an_old_fault_stays_known_under_a_generators_new_hash() {
    let sandbox = repository();
    let generated =
        |hash| format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: c-{hash}, labels: {{a: b c}}}}\n");
    sandbox
        .write("shop/kustomization.yaml", "resources: [c.yaml]")
        .write("shop/c.yaml", generated("6gtghh96k8"))
        .commit();
    new_only(sandbox.write("shop/c.yaml", generated("2456789bcd")), &[]).exits(0);
    new_only(sandbox.write("shop/c.yaml", generated("production")), &[]).exits(1);
}

fn application(destination: &str, source: &str) -> String {
    format!(
        "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: web}}\n\
         spec:\n  destination: {{{destination}}}\n  source: {{repoURL: '{REMOTE}', {source}}}\n"
    )
}

#[test]
fn an_object_in_another_namespace_or_cluster_is_no_update() {
    let sandbox = repository();
    let claim = |class| {
        format!(
            "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {{name: a}}\n\
             spec: {{storageClassName: {class}, accessModes: [ReadWriteOnce], resources: {{requests: {{storage: 1Gi}}}}}}\n"
        )
    };
    sandbox.write("web.yaml", application("name: one, namespace: a", "path: apps"));
    sandbox.write("apps/claim.yaml", claim("slow")).commit().write("apps/claim.yaml", claim("fast"));
    assert_findings(&new_only(&sandbox, &[]).exits(1), &["[immutable-field]"]);
    for destination in ["name: one, namespace: b", "name: two, namespace: a"] {
        new_only(sandbox.write("web.yaml", application(destination, "path: apps")), &[]).exits(0);
    }
}

#[test]
fn a_missing_path_is_an_error_only_on_the_branch_at_hand() {
    let source = format!(
        "---\napiVersion: source.toolkit.fluxcd.io/v1\nkind: GitRepository\nmetadata: {{name: team, namespace: flux-system}}\n\
         spec: {{url: '{REMOTE}', ref: {{branch: develop}}}}\n"
    );
    let of_flux = flux("gone", "").replace("name: flux-system}", "name: team}") + &source;
    for deployer in [of_flux, application("name: one", "path: gone, targetRevision: develop")] {
        let sandbox = repository();
        render(sandbox.write("cluster.yaml", deployer), &[]).exits(0).says("not followed");
        assert_findings(&render(sandbox.git(&["checkout", "-b", "develop"]), &[]).exits(1), &["there is no `"]);
    }
}

#[test]
fn what_a_plugin_may_write_first_is_not_missed() {
    let sandbox = repository();
    sandbox.write("apps/kustomization.yaml", "resources: [all.yaml]");
    render(sandbox.write("web.yaml", application("name: one", "path: apps, plugin: {name: a}")), &[]).exits(0);
    render(sandbox.write("web.yaml", application("name: one", "path: apps")), &[]).exits(1);
}

#[test]
fn each_cluster_has_its_own_artifact() {
    let sandbox = repository();
    for (cluster, port) in [("dev", "80"), ("prod", "0")] {
        let generator = format!(
            "apiVersion: source.extensions.fluxcd.io/v1beta1\nkind: ArtifactGenerator\nmetadata: {{name: g}}\nspec:\n  \
             sources: [{{alias: m, kind: GitRepository, name: flux-system}}]\n  \
             artifacts: [{{name: all, copy: [{{from: '@m/apps/{cluster}/**', to: '@artifact/'}}]}}]\n"
        );
        let takes = flux("web", "postBuild: {substitute: {A: ''}}")
            .replace("GitRepository, name: flux-system", "ExternalArtifact, name: all");
        sandbox.write(&format!("clusters/{cluster}/all.yaml"), generator + &takes);
        sandbox.write(&format!("apps/{cluster}/web/web.yaml"), service(&format!("{port}${{A}}")));
    }
    let run = render(&sandbox, &[]).exits(1).says("2 builds made");
    assert_findings(&run, &["Kustomization flux-system/web of clusters/prod/all.yaml"]);
}

#[test]
fn a_flux_instance_names_its_source() {
    let sandbox = repository();
    let instance = format!(
        "apiVersion: fluxcd.controlplane.io/v1\nkind: FluxInstance\nmetadata: {{name: flux, namespace: flux-system}}\n\
         spec: {{sync: {{kind: GitRepository, name: fleet, url: '{REMOTE}'}}}}\n"
    );
    sandbox.write("cluster.yaml", instance + &flux("apps", "").replace("name: flux-system}", "name: fleet}"));
    assert_findings(&render(sandbox.write("apps/web.yaml", service("80")), &[]).exits(0).says("1 build made"), &[]);
}

#[test]
fn a_reference_without_its_generators_hash_dangles() {
    let sandbox = repository();
    let takes = flux("apps", "postBuild: {substituteFrom: [{kind: ConfigMap, name: settings}]}");
    sandbox.write("cluster.yaml", flux("infra", "")).write("apps/web.yaml", service("80"));
    sandbox
        .write("infra/all.yaml", takes + &holder("ConfigMap", "data", "{}").replace("settings", "settings-6gtghh96k8"));
    assert_findings(&render(&sandbox, &[]).exits(0), &["adds a hash...[dangling-reference]"]);
}

#[test]
fn a_secrets_variable_in_the_base_is_not_shown() {
    let sandbox = repository();
    let takes = flux("apps", "postBuild: {substituteFrom: [{kind: Secret, name: settings}]}");
    let class = |name| {
        format!("apiVersion: storage.k8s.io/v1\nkind: StorageClass\nmetadata: {{name: a}}\nprovisioner: {name}\n")
    };
    sandbox.write("cluster.yaml", takes.clone() + &holder("Secret", "stringData", "{P: zqxjk7w9}"));
    sandbox.write("apps/class.yaml", class("${P}")).commit();
    sandbox
        .write("cluster.yaml", takes + &holder("Secret", "stringData", "{Q: a}"))
        .write("apps/class.yaml", class("b"));
    let run = new_only(&sandbox, &[]).exits(1).prints("[immutable-field]");
    assert!(!run.stdout.contains("zqxjk"), "{}", run.stdout);
}

#[test]
fn a_patch_that_does_not_apply_is_shown_where_it_stands() {
    let sandbox = repository();
    sandbox.tool(
        "kustomize",
        "echo 'Error: replace operation does not apply: doc is missing path: /spec/prots: missing value' >&2; exit 1",
    );
    let patch = "patches:\n  - target: {kind: Service}\n    patch: |\n      - op: replace\n        path: /spec/prots\n        value: 1";
    sandbox.write("cluster.yaml", flux("apps", patch)).write("apps/web.yaml", service("80"));
    assert_findings(&render(&sandbox, &[]).exits(1), &["cluster.yaml:12:15...missing path: /spec/prots"]);
}

#[test]
fn a_chart_whose_values_only_the_cluster_has_must_still_parse() {
    let sandbox = repository();
    let set = format!(
        "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {{name: all}}\nspec:\n  generators: [{{clusters: {{}}}}]\n  \
         template: {{metadata: {{name: a}}, spec: {{source: {{repoURL: '{REMOTE}', path: web}}}}}}\n"
    );
    sandbox.write("set.yaml", set).write("web/Chart.yaml", "name: web").write("web/templates/a.yaml", "{{ if }");
    sandbox.tool("helm", "echo 'Error: execution error at (web/templates/a.yaml:1): no host' >&2; exit 1");
    assert_findings(&render(&sandbox, &[]).exits(0), &[]);
    sandbox.tool("helm", "echo 'Error: parse error at (web/templates/a.yaml:1): unexpected' >&2; exit 1");
    assert_findings(&render(&sandbox, &[]).exits(1), &["web/templates/a.yaml:1:1...parse error"]);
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
