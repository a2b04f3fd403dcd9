//! Where policies come from, and what their findings say. `verdicts/admission` holds the verdicts to real servers.

use super::{assert_findings, check, check_folder};
use crate::support::Sandbox;

const BASELINE: &str =
    "apiVersion: v1\nkind: Namespace\nmetadata: {name: team, labels: {pod-security.kubernetes.io/enforce: baseline}}\n";

/// Four lines. `more` goes into the pod's spec.
fn pod(name: &str, more: &str) -> String {
    let spec = format!("spec: {{containers: [{{name: a, image: a}}], {more}}}");
    format!("apiVersion: v1\nkind: Pod\nmetadata: {{name: {name}, namespace: team}}\n{spec}\n")
}

fn deployment(replicas: u32, pod: &str) -> String {
    format!(
        "apiVersion: apps/v1\nkind: Deployment\nmetadata: {{name: web, namespace: team}}\nspec:\n  replicas: {replicas}\n  \
         selector: {{matchLabels: {{a: b}}}}\n  template:\n    metadata: {{labels: {{a: b}}}}\n    spec: {{{pod}}}\n"
    )
}

/// With its binding. `spec` and `binding` are more fields of each.
fn policy(resource: &str, spec: &str, binding: &str) -> String {
    let head = |kind| format!("apiVersion: admissionregistration.k8s.io/v1\nkind: {kind}\nmetadata: {{name: house}}\n");
    let rule = format!("{{apiGroups: ['*'], apiVersions: ['*'], operations: ['*'], resources: [{resource}]}}");
    format!(
        "{}spec: {{matchConstraints: {{resourceRules: [{rule}]}}, {spec}}}\n---\n{}\
         spec: {{policyName: house, validationActions: [Deny], {binding}}}\n",
        head("ValidatingAdmissionPolicy"),
        head("ValidatingAdmissionPolicyBinding")
    )
}

fn stream(documents: &[&str]) -> String {
    documents.join("---\n")
}

#[test]
fn every_violation_stands_at_its_field_and_names_its_policy() {
    let sandbox = Sandbox::new();
    let rule = "validations: [{expression: \"object.spec.containers.all(c, c.image != 'a')\", message: no such image}]";
    sandbox.write("cluster/team.yaml", BASELINE).write("cluster/house.yaml", policy("pods", rule, ""));
    sandbox.write("apps/pod.yaml", pod("one", "hostPID: true, hostIPC: true"));
    let expected = [
        "apps/pod.yaml:4:38: error...spec.containers[0].image: no such image (ValidatingAdmissionPolicy `house` at cluster/house.yaml:3)",
        "spec.hostPID: the level `baseline` forbids `hostPID: true` (Namespace `team` at cluster/team.yaml:3) [pod-security]",
        "spec.hostIPC",
    ];
    assert_findings(&sandbox.run(&["validate", "--format=line", "--policy=cluster", "apps"]).exits(1), &expected);
    assert_findings(&check_folder(&sandbox, &[]).exits(1), &expected);
    sandbox.run(&["validate", "apps"]).exits(0);
    sandbox.write(".kubemend.yaml", "validate: {policy: [cluster]}\n").run(&["validate", "apps"]).exits(1);
}

#[test]
fn a_policy_counts_wherever_it_stands_in_a_long_input() {
    let pods = Vec::from_iter((0..2000).map(|index| pod(&format!("p{index}"), "")));
    let text = stream(&[&pod("first", "hostPID: true"), &pods.join("---\n"), BASELINE]);
    for jobs in ["-j1", "-j3"] {
        assert_findings(&check(&text, &[jobs]).exits(1), &["stdin:4:...Pod team/first...[pod-security]"]);
    }
}

#[test]
fn a_policy_counts_wherever_a_long_file_is_cut() {
    const READ_BYTES: usize = 64 << 10;
    let limits = "apiVersion: v1\nkind: LimitRange\nmetadata: {name: a, namespace: team}\n\
                  spec: {limits: [{type: Pod, max: {cpu: 1}}]}\n";
    let sandbox = Sandbox::new();
    sandbox.write("pod.yaml", pod("one", ""));
    for before_cut in [0, 10, 18, 21, 26, 31] {
        sandbox.write("team.yaml", format!("#{}\n{limits}", "a".repeat(2 * READ_BYTES - 2 - before_cut)));
        assert_findings(&check_folder(&sandbox, &[]).exits(1), &["pod.yaml...[limit-range]"]);
    }
}

#[test]
fn a_policy_counts_when_an_alias_far_from_its_anchor_gives_its_kind() {
    let limits = format!(
        "apiVersion: v1\nmetadata: {{name: a, namespace: team, labels: {{a: &a LimitRange}}}}\n#{}\nkind: *a\n\
         spec: {{limits: [{{type: Pod, max: {{cpu: 1}}}}]}}\n",
        "a".repeat(200_000)
    );
    let sandbox = Sandbox::new();
    sandbox.write("pod.yaml", pod("one", "")).write("team.yaml", limits);
    assert_findings(&check_folder(&sandbox, &[]).exits(1), &["pod.yaml...[limit-range]"]);
}

#[test]
fn a_workloads_pods_are_a_warning_unless_the_level_is_given() {
    let text =
        |replicas| stream(&[BASELINE, &deployment(replicas, "hostPID: true, containers: [{name: a, image: a}]")]);
    let finding = "spec.template.spec.hostPID: its pods would be refused";
    assert_findings(&check(&text(1), &[]).exits(0), &[finding]);
    assert_findings(&check(&text(1), &["--pod-security=privileged"]).exits(1), &[finding]);
    assert_findings(&check(&text(0), &["--pod-security=privileged"]).exits(0), &["for now it makes none"]);
}

#[test]
fn what_controllers_make_is_judged_at_its_template() {
    let limits = "apiVersion: v1\nkind: LimitRange\nmetadata: {name: a, namespace: team}\n\
                  spec: {limits: [{type: PersistentVolumeClaim, max: {storage: 1Gi}}]}\n";
    let claim = "{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}";
    let set = deployment(1, "containers: [{name: a, image: a}], volumes: [{name: data, nfs: {server: a, path: /a}}]")
        .replace("Deployment", "StatefulSet")
        + &format!("  volumeClaimTemplates: [{claim}]\n");
    let no_nfs = policy("pods", "validations: [{expression: 'object.spec.volumes.all(v, !has(v.nfs))'}]", "");
    let expected = ["spec.volumeClaimTemplates[0].spec.resources.requests.storage: its claims would be refused"];
    assert_findings(&check(&stream(&[limits, &no_nfs, &set]), &[]).exits(0), &expected);

    let few = policy("replicasets", "validations: [{expression: object.spec.replicas < 3}]", "");
    let run = check(&stream(&[&few, &deployment(3, "containers: [{name: a, image: a}]")]), &[]);
    assert_findings(&run.exits(0), &["spec.replicas: its ReplicaSet would be refused"]);
}

#[test]
fn a_default_limit_below_a_request_is_found_in_every_workload() {
    let limits = "apiVersion: v1\nkind: LimitRange\nmetadata: {name: a}\n\
                  spec: {limits: [{type: Container, default: {cpu: 1}}]}\n";
    let selector = "selector: {matchLabels: {a: b}}, template: POD";
    let workloads = [
        ("apps/v1", "Deployment", selector, "Always"),
        ("apps/v1", "ReplicaSet", selector, "Always"),
        ("apps/v1", "DaemonSet", selector, "Always"),
        ("apps/v1", "StatefulSet", selector, "Always"),
        ("v1", "ReplicationController", "template: POD", "Always"),
        ("apps.openshift.io/v1", "DeploymentConfig", "replicas: 1, selector: {a: b}, template: POD", "Always"),
        ("batch/v1", "Job", "template: POD", "Never"),
        ("batch/v1", "CronJob", "schedule: '@daily', jobTemplate: {spec: {template: POD}}", "Never"),
    ];
    let amounts = [
        ("{requests: {cpu: 1001m}}", true),
        ("{requests: {cpu: 2}, limits: {memory: 1Gi}}", true),
        ("{requests: {cpu: 1}}", false),
        ("{limits: {cpu: 2}}", false),
        ("{limits: {cpu: 500m}}", false),
    ];
    for (resources, is_refused) in amounts {
        let mut documents = vec![limits.to_owned()];
        for (api_version, kind, spec, restart) in workloads {
            let pod = format!(
                "{{metadata: {{labels: {{a: b}}}}, spec: {{restartPolicy: {restart}, containers: [{{name: a, image: a}}], \
                 initContainers: [{{name: b, image: b, resources: {resources}}}]}}}}"
            );
            let spec = spec.replace("POD", &pod);
            documents
                .push(format!("apiVersion: {api_version}\nkind: {kind}\nmetadata: {{name: a}}\nspec: {{{spec}}}\n"));
        }
        let expected = vec!["its pods would be refused...[limit-range]"; if is_refused { workloads.len() } else { 0 }];
        assert_findings(&check(&documents.join("---\n"), &[]).exits(0), &expected);
    }
}

#[test]
fn a_limit_range_is_not_blamed_for_what_it_did_not_change() {
    let limits = "apiVersion: v1\nkind: LimitRange\nmetadata: {name: a, namespace: team}\n\
                  spec: {limits: [{type: Container, default: {cpu: 1}}]}\n";
    // An image trigger fills the image in.
    let web = deployment(1, "containers: [{name: a, image: ' '}]");
    let run = check(&stream(&[limits, &web]), &[]);
    assert!(!run.stdout.contains("[limit-range]"), "{}", run.stdout);
}

#[test]
fn what_a_policy_breaks_is_not_blamed_on_a_limit_range_that_follows_it() {
    let limits = "apiVersion: v1\nkind: LimitRange\nmetadata: {name: a, namespace: team}\n\
                  spec: {limits: [{type: Container, default: {cpu: 1}}]}\n";
    let patch = "[JSONPatch{op: 'add', path: '/spec/containers/-', value: {'name': 'a', 'image': 'b'}}]";
    let spec = format!(
        "reinvocationPolicy: Never, mutations: [{{patchType: JSONPatch, jsonPatch: {{expression: \"{patch}\"}}}}]"
    );
    let mutating =
        policy("pods", &spec, "").replace("Validating", "Mutating").replace("validationActions: [Deny],", "");
    let mutating = mutating.replace("operations: ['*']", "operations: [CREATE]");
    let run = check(&stream(&[limits, &mutating, &pod("one", "")]), &["-k", "1.36"]);
    assert_findings(&run.exits(1), &["once MutatingAdmissionPolicy `house`"]);
}

#[test]
fn a_pod_gets_what_its_classes_add() {
    let runtime = "apiVersion: node.k8s.io/v1\nkind: RuntimeClass\nmetadata: {name: walled}\nhandler: a\n\
                   overhead: {podFixed: {cpu: 250m}}\nscheduling: {nodeSelector: {pool: walled}}\n";
    let priority = "apiVersion: scheduling.k8s.io/v1\nkind: PriorityClass\nmetadata: {name: high}\nvalue: 5000\n";
    let asking = |expression: &str| policy("pods", &format!("validations: [{{expression: \"{expression}\"}}]"), "");

    let in_pool = asking("object.spec.?nodeSelector.pool.orValue('') == 'walled'");
    let walled = pod("one", "runtimeClassName: walled");
    assert_findings(&check(&stream(&[&in_pool, runtime, &walled]), &[]).exits(0), &[]);
    assert_findings(&check(&stream(&[&in_pool, &walled]), &[]).exits(0), &["[unchecked-rule]"]);
    assert_findings(&check(&stream(&[&in_pool, runtime, &pod("one", "")]), &[]).exits(1), &["[admission-policy]"]);

    let quota = "apiVersion: v1\nkind: ResourceQuota\nmetadata: {name: a, namespace: team}\nspec: {hard: {cpu: 1}}\n";
    let busy = walled.replace("image: a", "image: a, resources: {requests: {cpu: 800m}}");
    assert_findings(&check(&stream(&[quota, runtime, &busy]), &[]).exits(1), &["takes 1050m of `cpu`"]);

    let is_low = asking("object.spec.?priority.orValue(0) <= 1000");
    check(&stream(&[&is_low, priority, &pod("one", "priorityClassName: high")]), &[]).exits(1);
    check(&stream(&[&is_low, &pod("one", "priorityClassName: system-node-critical")]), &[]).exits(1);
    check(&stream(&[&is_low, priority, &pod("one", "")]), &[]).exits(0);
    check(&stream(&[&is_low, &format!("{priority}globalDefault: true\n"), &pod("one", "")]), &[]).exits(1);
}

#[test]
fn many_warnings_hide_no_refusal() {
    let sysctls = Vec::from_iter((0..1000).map(|index| format!("{{name: a{index}, value: a}}")));
    let noisy = pod("one", &format!("securityContext: {{sysctls: [{}]}}", sysctls.join(", ")));
    let never = policy("pods", "validations: [{expression: 'false'}]", "");
    check(&stream(&[&BASELINE.replace("enforce", "warn"), &never, &noisy]), &[]).exits(1).prints("[admission-policy]");
}

#[test]
fn a_webhook_that_matches_makes_a_refusal_a_warning() {
    let webhook = |resource| {
        format!(
            "apiVersion: admissionregistration.k8s.io/v1\nkind: MutatingWebhookConfiguration\nmetadata: {{name: mender}}\n\
             webhooks: [{{name: a.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {{url: \
             'https://example.com'}}, rules: [{{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [{resource}]}}]}}]\n"
        )
    };
    let with = |resource| check(&stream(&[BASELINE, &webhook(resource), &pod("one", "hostPID: true")]), &[]);
    assert_findings(
        &with("pods").exits(0),
        &["warning...MutatingWebhookConfiguration `mender` at stdin:7 may mend it"],
    );
    with("secrets").exits(1);
}

#[test]
fn objects_that_exceed_a_quota_together_get_one_warning_at_the_quota() {
    let quota =
        "apiVersion: v1\nkind: ResourceQuota\nmetadata: {name: small, namespace: team}\nspec: {hard: {pods: 3}}\n";
    let web = |replicas| deployment(replicas, "containers: [{name: a, image: a}]");
    assert_findings(&check(&stream(&[quota, &web(2), &pod("one", "")]), &[]).exits(0), &[]);
    let expected = ["stdin:4:...Deployment `web` and Pod `one` together take 4 of `pods`, and the quota is 3"];
    assert_findings(&check(&stream(&[quota, &web(3), &pod("one", "")]), &["-k1.33", "-k1.34"]).exits(0), &expected);
    assert_findings(&check(&stream(&[quota, &web(4)]), &[]).exits(0), &["warning...all 4 together take 4 of `pods`"]);
}

#[test]
fn what_turns_on_the_user_or_the_cluster_is_unchecked() {
    let never = "validations: [{expression: 'false'}]";
    let params = "paramKind: {apiVersion: v1, kind: ConfigMap}, validations: [{expression: has(params.data)}]";
    let cases = [
        ("validations: [{expression: \"request.userInfo.username == 'a'\"}]", ""),
        ("validations: [{expression: \"authorizer.path('/a').check('get').allowed()\"}]", ""),
        ("validations: [{expression: has(object.spec.serviceAccountName)}]", ""),
        ("validations: [{expression: has(namespaceObject.metadata.annotations)}]", ""),
        ("validations: [{expression: size(namespaceObject.metadata.labels) > 1}]", ""),
        ("validations: [{expression: namespaceObject.metadata.labels == object.metadata}]", ""),
        (&format!("matchConditions: [{{name: a, expression: \"'a' in request.userInfo.groups\"}}], {never}"), ""),
        (never, "matchResources: {namespaceSelector: {matchLabels: {tier: a}}}"),
        (params, "paramRef: {name: a, parameterNotFoundAction: Deny}"),
    ];
    for (spec, binding) in cases {
        let run = check(&stream(&[&policy("pods", spec, binding), &pod("one", "")]), &[]);
        assert_findings(&run.exits(0).says("1 object checked in part"), &["warning...[unchecked-rule]"]);
    }
}

#[test]
fn a_value_that_is_filled_in_later_breaks_no_policy() {
    let rule = policy("pods", "validations: [{expression: \"object.spec.hostname == 'a'\"}]", "");
    let text = stream(&[
        BASELINE,
        &rule,
        &pod("one", "hostname: '${HOST}', securityContext: {sysctls: [{name: '${A}', value: a}]}"),
    ]);
    assert_findings(&check(&text, &["--substitute"]).exits(0), &["[unchecked-rule]"]);
}

#[test]
fn a_policys_message_gives_no_secret_away() {
    let secret = |name| {
        format!(
            "apiVersion: v1\nkind: Secret\nmetadata: {{name: {name}, namespace: team}}\ndata: {{pin: MTIzNHN3b3JkZmlzaA==}}\n"
        )
    };
    let params = "paramKind: {apiVersion: v1, kind: Secret}, ";
    for (more, validation) in [
        ("", "expression: 'false', message: fixed, messageExpression: \"'it is ' + object.data.pin\""),
        ("", "expression: 'false', message: fixed, messageExpression: \"'%s'.format([object.data])\""),
        (
            "variables: [{name: a, expression: string(object.data.pin)}], ",
            "expression: \"variables.a == ''\", messageExpression: variables.a",
        ),
        ("", "expression: int(object.data.pin) > 0"),
        (params, "expression: 'false', messageExpression: string(params.data.pin)"),
    ] {
        let rule = policy(
            "secrets",
            &format!("{more}validations: [{{{validation}}}]"),
            "paramRef: {name: a, parameterNotFoundAction: Deny}",
        );
        for format in super::FORMATS {
            let run = Sandbox::new().run_with_stdin(&["validate", "--format", format], stream(&[&rule, &secret("a")]));
            assert!(!run.exits(1).prints("admission-policy").stdout.contains("MTIzNHN3"), "{validation}");
        }
    }
    let harmless =
        "validations: [{expression: \"object.data.pin == ''\", messageExpression: \"'not ' + object.metadata.name\"}]";
    check(&stream(&[&policy("secrets", harmless, ""), &secret("b")]), &[]).exits(1).prints("not b");
}

#[test]
fn a_policys_message_quotes_a_parameter_that_stands_beside_a_secret() {
    // kubectl leaves this annotation on what it applies, and it may repeat any secret.
    let limits = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: limits\n  namespace: team\n  annotations:\n    \
                  kubectl.kubernetes.io/last-applied-configuration: swordfish\ndata: {most: seven, password: swordfish}\n";
    let run = |quoted: &str| {
        let validation = format!("expression: 'false', message: fixed, messageExpression: \"'it is ' + {quoted}\"");
        let spec = format!("paramKind: {{apiVersion: v1, kind: ConfigMap}}, validations: [{{{validation}}}]");
        let rule = policy("configmaps", &spec, "paramRef: {name: limits, parameterNotFoundAction: Deny}");
        check(&stream(&[&rule, limits]), &[]).exits(1)
    };
    run("params.data.most").prints("it is seven");
    for quoted in ["params.data.most + params.data.password", "'%s'.format([params.data])", "'%s'.format([params])"] {
        assert!(!run(quoted).prints("fixed").stdout.contains("swordfish"), "{quoted}");
    }
}

#[test]
fn an_overlays_policy_governs_its_own_objects_as_it_edits_them() {
    let sandbox = Sandbox::new();
    sandbox.write("base/pod.yaml", pod("one", "hostPID: true").replace(", namespace: team", ""));
    sandbox.write("base/kustomization.yaml", "resources: [pod.yaml]\n");
    sandbox.write("test/kustomization.yaml", "namespace: team\nresources: [../base]\n");
    sandbox.write("prod/team.yaml", BASELINE).write("prod/kustomization.yaml", "resources: [team.yaml]\n");
    assert_findings(&check_folder(&sandbox, &[]).exits(0), &[]);

    let prod = "namespace: team\nresources: [team.yaml, ../base]\n";
    sandbox.write("prod/kustomization.yaml", prod);
    assert_findings(
        &check_folder(&sandbox, &[]).exits(1),
        &["base/pod.yaml:4:...(as built by prod/kustomization.yaml)"],
    );

    let patch = |operation| format!("{prod}patches: [{{target: {{kind: Pod}}, patch: '[{operation}]'}}]\n");
    sandbox.write("prod/kustomization.yaml", patch("{op: remove, path: /spec/hostPID}"));
    assert_findings(&check_folder(&sandbox, &[]).exits(0), &[]);
    sandbox.write("prod/kustomization.yaml", patch("{op: move, from: /spec/hostPID, path: /spec/hostIPC}"));
    assert_findings(&check_folder(&sandbox, &[]).exits(1), &["base/pod.yaml...spec.hostIPC"]);
}

#[test]
fn a_level_that_only_a_json_patch_sets_counts() {
    let sandbox = Sandbox::new();
    sandbox.write("team.yaml", "{apiVersion: v1, kind: Namespace, metadata: {name: team, labels: {a: b}}}");
    sandbox.write("pod.yaml", pod("one", "hostPID: true"));
    sandbox
        .write("level.txt", "- {op: add, path: /metadata/labels/pod-security.kubernetes.io~1enforce, value: baseline}");
    let kustomization = "resources: [team.yaml, pod.yaml]\npatches: [{path: level.txt, target: {kind: Namespace}}]";
    sandbox.write("kustomization.yaml", kustomization);
    assert_findings(&check_folder(&sandbox, &[]).exits(1), &["pod.yaml...spec.hostPID...[pod-security]"]);
}

#[test]
fn of_two_loose_policies_with_one_name_the_nearest_counts() {
    let sandbox = Sandbox::new();
    sandbox.write("prod/team.yaml", BASELINE).write("test/team.yaml", BASELINE.replace("baseline", "privileged"));
    for folder in ["prod", "test"] {
        sandbox.write(&format!("{folder}/pod.yaml"), pod("one", "hostPID: true"));
    }
    assert_findings(&check_folder(&sandbox, &[]).exits(1), &["prod/pod.yaml...error"]);
    for folder in ["other", "prod/a/b", "test/a"] {
        sandbox.write(&format!("{folder}/pod.yaml"), pod("one", "hostPID: true"));
    }
    sandbox.write("other/team.yaml", BASELINE.replace("name: team", "name: other"));
    let run = check_folder(&sandbox, &[]).exits(1);
    assert!(run.stdout.contains("prod/a/b/pod.yaml:4:52: error"), "{}", run.stdout);
    assert!(!run.stdout.contains("test/"), "{}", run.stdout);
    assert!(!run.stdout.contains("other/pod.yaml:4:52: error"), "{}", run.stdout);
}

#[test]
fn a_named_policy_that_cannot_be_used_is_told() {
    let sandbox = Sandbox::new();
    sandbox.write("pod.yaml", pod("one", "")).write("broken.yaml", "a: [\n").write("empty.yaml", "a: b\n");
    sandbox.write("invalid.yaml", BASELINE.replace("baseline", "basic"));
    let with = |path| sandbox.run(&["validate", "--format=line", "--policy", path, "pod.yaml"]);
    with("absent").exits(2).says("absent");
    with("broken.yaml").exits(2).says("broken.yaml:");
    with("empty.yaml").exits(2).says("empty.yaml: holds no object");
    sandbox.write("slip.yaml", BASELINE.replace("Namespace", "namespace"));
    with("slip.yaml").exits(2).says("slip.yaml:2:7: there is no such kind; did you mean `Namespace`?");
    sandbox.write("slip.yaml", stream(&[BASELINE, &BASELINE.replace("apiVersion: v1\n", "")]));
    with("slip.yaml").exits(2).says("slip.yaml:5:7: this object lacks its `apiVersion`");
    sandbox.write("slip.yaml", stream(&[BASELINE, BASELINE]).replace('\n', "\r"));
    with("slip.yaml").exits(2).says("the document ends before this");
    assert_findings(&with("invalid.yaml").exits(1), &["invalid.yaml:3:...must be `privileged`"]);
}

#[test]
fn an_unchanged_object_is_refused_only_where_it_is_sent_again() {
    let sandbox = Sandbox::new();
    sandbox
        .write("house.yaml", policy("pods", "validations: [{expression: 'false'}]", ""))
        .write("pod.yaml", pod("one", ""));
    let with = |flags: &[&str]| {
        sandbox.run(&[&["validate", "--policy=house.yaml", "--base=pod.yaml", "pod.yaml"], flags].concat())
    };
    with(&[]).exits(0).prints("it has not changed");
    with(&["--apply=server"]).exits(1);
    with(&["--apply=client", "--deny-warnings"]).exits(0);
}

#[cfg(unix)]
#[test]
fn a_cluster_gives_its_policies_and_says_what_it_does_not_list() {
    let spec = format!("{}/upstream-specs/kubernetes-1.34.json", env!("CARGO_MANIFEST_DIR"));
    let sandbox = Sandbox::new();
    sandbox.write("team.yaml", BASELINE).write("pod.yaml", pod("one", "hostPID: true"));
    let script = format!(
        "case \"$*\" in\n*/version) echo '{{\"gitVersion\": \"v1.34.3\"}}';;\n*/openapi/v2) cat '{spec}';;\n\
         *namespace.v1.) cat team.yaml;;\n*limitrange.v1.|*--raw*) echo Forbidden >&2; exit 1;;\nesac"
    );
    let run = sandbox.tool("kubectl", &script).run_with_tools(&["validate", "--format=line", "--cluster", "pod.yaml"]);
    assert_findings(&run.exits(1).says("lists no LimitRange, so"), &["(Namespace `team` in the cluster)"]);
}

#[test]
fn a_policy_that_would_never_end_is_stopped() {
    let doubling =
        (1..40).map(|at| format!("{{name: v{at}, expression: 'dyn([variables.v{0}, variables.v{0}])'}}", at - 1));
    let variables = format!("variables: [{{name: v0, expression: dyn(1)}}, {}], ", Vec::from_iter(doubling).join(", "));
    let copies =
        Vec::from_iter((0..40).map(|at| format!("JSONPatch{{op: 'copy', from: '/spec', path: '/spec/a{at}'}}")));
    for (variables, patch, finding) in [
        (&*variables, "JSONPatch{op: 'add', path: '/a', value: variables.v39}".to_owned(), "nest too deeply"),
        ("", copies.join(", "), "too large to store"),
    ] {
        let spec = format!(
            "{variables}reinvocationPolicy: Never, mutations: [{{patchType: JSONPatch, jsonPatch: {{expression: \"[{patch}]\"}}}}]"
        );
        let rule =
            policy("pods", &spec, "").replace("Validating", "Mutating").replace("validationActions: [Deny], ", "");
        let rule = rule.replace("operations: ['*']", "operations: [CREATE]");
        assert_findings(&check(&stream(&[&rule, &pod("one", "")]), &["-k1.36"]), &[finding]);
    }
}

#[test]
fn a_flux_object_counts_though_the_search_for_policies_did_not_read_it() {
    let flux = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: a}\n\
                spec: {path: apps, targetNamespace: other, sourceRef: {kind: GitRepository, name: flux-system}}\n";
    let padding = format!("{}\n", "# a\n".repeat(20_000));
    for arguments in [&["."][..], &[".", "--exclude=flux"], &[".", "--exclude=flux.yaml"], &["apps"], &["flux/../apps"]]
    {
        let sandbox = Sandbox::new();
        sandbox.write("flux/flux.yaml", flux).write("apps/a.yaml", format!("{padding}{}", pod("a", "")));
        sandbox.write("apps/b.yaml", format!("{padding}{}", pod("b", "")));
        sandbox.write("apps/pod.yaml", pod("one", "").replace("namespace: team", "namespace: Team"));
        sandbox.run(&[&["validate", "--ignore-missing-schemas"], arguments].concat()).exits(0);
        sandbox.write("flux/flux.yaml", flux.replace("targetNamespace: other, ", ""));
        sandbox.run(&[&["validate", "--ignore-missing-schemas"], arguments].concat()).exits(1);
    }
}
