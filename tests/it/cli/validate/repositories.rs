//! Files that are not yet what the server will get: patches, bases, SOPS, Flux's variables and charts.

use super::*;

const WEB: &str = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\n";
const SPEC: &str = "spec:\n  selector: {matchLabels: {app: web}}\n  template:\n    metadata: {labels: {app: web}}\n    \
                    spec: {containers: [{name: web, image: web}]}\n";

fn with_patch(patch: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        "kustomization.yaml",
        "resources: [web.yaml]\npatches: [{path: more.yaml}]\ntransformers: [labels.yaml]",
    );
    sandbox.write("labels.yaml", "{apiVersion: builtin, kind: LabelTransformer, metadata: {name: l}, labels: {a: b}}");
    sandbox.write("web.yaml", [WEB, SPEC].concat()).write("more.yaml", patch);
    sandbox
}

#[test]
fn a_patch_needs_nothing_and_may_use_directives() {
    let pod = |spec: &str| format!("{WEB}spec: {{template: {{spec: {spec}}}}}");
    for patch in [
        format!("{WEB}spec: {{replicas: 3}}"),
        format!("{WEB}$patch: delete"),
        format!("{WEB}spec: {{selector: null, strategy: {{$retainKeys: [type], type: Recreate}}}}"),
        pod(
            "{containers: [{name: web, volumeMounts: [{name: other, mountPath: /a}], livenessProbe: {periodSeconds: 5}}]}",
        ),
        pod(
            "{containers: [{$patch: replace}, {name: old, $patch: delete}], $setElementOrder/containers: [{name: web}]}",
        ),
        "{apiVersion: v1, kind: Service, metadata: {name: '.*'}, spec: {ports: [{port: 80, nodePort: 30080}]}}"
            .to_owned(),
    ] {
        assert_findings(&check_folder(&with_patch(&patch), &[]).exits(0), &[]);
        assert_findings(&check(&patch, &["--no-narrowing"]).exits(0), &[]);
        check(&patch, &[]).exits(1);
    }
    for (patch, finding) in [
        (format!("{WEB}spec: {{replicaz: null}}"), "did you mean `replicas`"),
        (format!("{WEB}spec: {{replicas: three}}"), "[wrong-type]"),
        (format!("{WEB}spec: {{replicas: -1}}"), "found -1"),
        (format!("{WEB}$patch: remove"), "must be `delete`, `merge` or `replace`"),
        (pod("{containers: [{name: web, resources: {limits: {memory: 400m}}}]}"), "[memory-unit]"),
    ] {
        assert_findings(&check_folder(&with_patch(&patch), &[]).exits(1), &[&format!("more.yaml...{finding}")]);
    }
}

#[test]
fn a_patch_with_a_target_may_call_itself_anything() {
    let sandbox = with_patch("{apiVersion: v1, kind: not-important, metadata: {name: _}, spec: {replicas: 2}}");
    check_folder(&sandbox, &[]).exits(1);
    sandbox
        .write("kustomization.yaml", "resources: [web.yaml]\npatches: [{path: more.yaml, target: {kind: Deployment}}]");
    check_folder(&sandbox, &[]).exits(0).says("1 not-important");
}

#[test]
fn a_patchs_error_counts_only_if_it_reaches_the_object() {
    let replicas = |value: &str| format!("{WEB}spec: {{replicas: {value}}}");
    let sandbox = with_patch(&replicas("lots"));
    sandbox.write("last.yaml", replicas("2"));
    sandbox.write("kustomization.yaml", "resources: [web.yaml]\npatches: [{path: last.yaml}, {path: more.yaml}]");
    assert_findings(&check_folder(&sandbox, &[]).exits(1), &["more.yaml...[wrong-type]"]);
    sandbox.write("kustomization.yaml", "resources: [web.yaml]\npatches: [{path: more.yaml}, {path: last.yaml}]");
    assert_findings(&check_folder(&sandbox, &[]).exits(0), &[]);

    // A merge keeps the quotes of the old value, for better and for worse.
    let sandbox = with_patch(&replicas("3"));
    sandbox.write("web.yaml", format!("{WEB}{SPEC}  replicas: '1'\n"));
    assert_findings(&check_folder(&sandbox, &[]).exits(1), &["web.yaml...[wrong-type]"]);
    let sandbox = with_patch("{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {port: 2}}");
    sandbox.write("web.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {port: '1'}}");
    assert_findings(&check_folder(&sandbox, &[]).exits(0), &[]);
}

#[test]
fn a_listed_file_is_checked_whatever_its_name_ends_in() {
    let sandbox = Sandbox::new();
    sandbox.write("kustomization.yaml", "resources: [web]\npatches: [{path: more.patch}]");
    sandbox.write("web", format!("{WEB}{SPEC}  paused: 3\n")).write("notes", format!("{WEB}spec: 1"));
    sandbox.write("more.patch", format!("{WEB}spec: {{replicas: lots}}"));
    assert_findings(&check_folder(&sandbox, &[]).exits(1), &["web:...spec.paused", "more.patch...spec.replicas"]);
}

#[test]
fn what_kustomize_mends_is_no_error() {
    let pod = |metadata: &str, spec: &str| {
        format!("apiVersion: v1\nkind: Pod\nmetadata: {{name: web, {metadata}}}\nspec: {{{spec}}}\n")
    };
    let account = "---\n{apiVersion: v1, kind: ServiceAccount, metadata: {name: ACCOUNT}}";
    let whole = "containers: [{name: a, image: a}]";
    let image = r#"'[{"op": "add", "path": "/spec/containers/0/image", "value": "a"}]'"#;
    let merged = "'{apiVersion: v1, kind: Pod, metadata: {name: v1}, spec: {containers: [{name: a, image: a}]}}'";
    let rename = r#"'[{"op": "replace", "path": "/metadata/name", "value": "runner"}]'"#;
    let adder = "'{apiVersion: builtin, kind: ValueAddTransformer, metadata: {name: a}, value: team, \
                 targets: [{fieldPath: metadata/namespace}]}'";
    let name = "{source: {kind: Pod, fieldPath: apiVersion}, targets: [{select: {kind: Pod}}]}";
    let lacking = pod("labels: {size: '2'}", "containers: [{name: a}]");
    for (objects, base, overlay) in [
        (pod("", "containers: [{name: a, image: a, env: [{name: A, value: yes}]}]"), String::new(), String::new()),
        (pod("namespace: TEAM", whole), String::new(), format!("transformers: [{adder}]")),
        (lacking.clone(), String::new(), format!("Patches: [{{patch: {image}, target: {{labelSelector: size>1}}}}]")),
        (lacking, format!("replacements: [{name}]"), format!("patches: [{{patch: {merged}}}]")),
        (
            pod("", &format!("{whole}, serviceAccountName: ACCOUNT")) + account,
            String::new(),
            format!("patches: [{{patch: {rename}, target: {{kind: ServiceAccount}}}}]"),
        ),
    ] {
        check(&objects, &[]).exits(1);
        let sandbox = Sandbox::new();
        sandbox
            .write("base/web.yaml", &objects)
            .write("base/kustomization.yaml", format!("resources: [web.yaml]\n{base}"));
        sandbox.write("prod/kustomization.yaml", format!("resources: [../base]\n{overlay}"));
        assert_findings(&check_folder(&sandbox, &[]).exits(0), &[]);
    }
}

#[test]
fn configuration_and_other_tools_text_are_passed_over() {
    let sandbox = Sandbox::new();
    sandbox.write("kubelet.yaml", "{apiVersion: kubelet.config.k8s.io/v1beta1, kind: KubeletConfiguration}\n---\n{apiVersion: audit.k8s.io/v1, kind: Policy}");
    sandbox.write(
        "local.yaml",
        "{apiVersion: a.io/v1, kind: A, metadata: {annotations: {config.kubernetes.io/local-config: 'true'}}}",
    );
    sandbox.write("alerts.yaml", "text: {{ .Name }}: down").write("tsconfig.json", "{\n// a comment\n\"a\": 1,, }");
    sandbox
        .write("kustomization.yaml", "configMapGenerator: [{name: a, files: [a=own.yaml]}]")
        .write("own.yaml", "{apiVersion: own/v1, kind: Own}");
    assert_findings(&check_folder(&sandbox, &["--skip-rule", "no-objects"]).exits(0), &[]);
    sandbox.run(&["validate", "kubelet.yaml"]).exits(0).prints("2 skipped (1 KubeletConfiguration, 1 Policy)");
}

#[test]
fn a_charts_templates_are_skipped_and_its_crds_are_read() {
    let sandbox = Sandbox::new();
    sandbox
        .write("shop/Chart.yaml", "{apiVersion: v2, name: shop}")
        .write("shop/templates/a/web.yaml", "{{- if .Values.a }}\nkind: Pod");
    sandbox.write("shop/templates/map.yaml", config_map("'{{ .Release.Name }}'", ""));
    sandbox.write("shop/crds/gadgets.yaml", include_str!("../../../fixtures/publish/files/gadgets.yaml"));
    sandbox.write("gadget.yaml", "{apiVersion: example.com/v1, kind: Gadget, metadata: {name: a}, sise: 1}");
    let run = check_folder(&sandbox, &["--skip-kind", "CustomResourceDefinition"])
        .exits(1)
        .says("skipped 2 templates of Helm charts; `--render`");
    assert_findings(&run, &["gadget.yaml...`sise`"]);
    let report = sandbox.run(&["validate", "--format", "json", "shop"]).json();
    assert!(report["skipped"].to_string().contains("chart-template") && report["summary"]["chartTemplates"] == 2);
}

#[test]
fn what_sops_has_encrypted_is_unknown() {
    let secret = |rest: &str| {
        let value = |of: &str| format!("'ENC[AES256_GCM,data:AA,iv:AA,tag:AA,type:{of}]'");
        let fields = format!("immutable: {}\ndata: {{.dockerconfigjson: {}}}", value("bool"), value("str"));
        format!(
            "apiVersion: v1\nkind: Secret\nmetadata: {{name: a}}\ntype: kubernetes.io/dockerconfigjson\n{fields}\n{rest}"
        )
    };
    assert_findings(&check(&secret("sops: {version: 3.9.0}"), &[]).exits(0), &[]);
    assert_findings(
        &check(&secret("sops: {version: 3.9.0}\nstringDate: {}"), &[]).exits(1),
        &["did you mean `stringData`"],
    );
    check(&secret(""), &[]).exits(1);
}

#[test]
fn variables_are_unknown_where_flux_fills_them_in() {
    let web = [WEB, &SPEC.replace("image: web", "image: web, resources: {limits: {memory: '${MEM:=1Gi}'}}")].concat();
    let web = web.replacen("name: web", "name: 'web-${SITE}'", 1) + "  replicas: ${COUNT}\n";
    let sandbox = Sandbox::new();
    sandbox.write("apps/web/web.yaml", &web).write("apps/web/kustomization.yaml", "resources: [web.yaml]");
    let flux = |spec: &str| {
        let head = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: a}";
        check_folder(
            sandbox.write("cluster/apps.yaml", format!("{head}\nspec: {{path: ./apps, {spec}}}")),
            &["--ignore-missing-schemas"],
        )
    };
    assert_findings(&flux("postBuild: {substituteFrom: []}").exits(0), &[]);
    assert_findings(&flux("prune: true").exits(1), &["--substitute"; 3]);

    assert_findings(&check(&web, &["--substitute"]).exits(0), &[]);
    let run =
        check(&web, &["--substitute", "-p", "COUNT=-1", "-p", "MEM=400m", "-p", "SITE=EU", "-p", "UNUSED=1"]).exits(1);
    assert_findings(&run, &["\"web-EU\"", "[memory-unit]", "found -1"]);
    assert_findings(&check(&web.replace("1Gi", "1GB"), &["--substitute"]).exits(1), &["[quantity]"]);
    let opted_out =
        web.replacen("name: '", "annotations: {kustomize.toolkit.fluxcd.io/substitute: disabled}, name: '", 1);
    check(&opted_out, &["--substitute"]).exits(1);
}

#[test]
fn an_xrd_defines_its_composite_and_its_claim() {
    let xrd = "apiVersion: apiextensions.crossplane.io/v1\nkind: CompositeResourceDefinition\nmetadata: {name: a}\nspec:\n  \
               group: example.com\n  names: {kind: XShed, plural: xsheds}\n  claimNames: {kind: Shed, plural: sheds}\n  versions:\n  \
               - {name: v1, served: true, schema: {openAPIV3Schema: {properties: {spec: {properties: {size: {type: integer}}}}}}}\n";
    let shed = |kind: &str, spec: &str| {
        format!("---\n{{apiVersion: example.com/v1, kind: {kind}, metadata: {{name: a}}, spec: {spec}}}\n")
    };
    let text = [xrd, &shed("Shed", "{size: big}"), &shed("XShed", "{sise: 1, compositionRef: {name: a}}")].concat();
    assert_findings(&check(&text, &[]).exits(1), &["Shed a...[wrong-type]", "XShed a...`sise`"]);
}
