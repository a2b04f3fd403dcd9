//! Bounds, and kube-linter's resource checks.

use super::{SAME_NAMES, assert_findings, check, pod};
use crate::support::{Sandbox, fixture};

#[test]
fn bounds_state_what_is_allowed() {
    let resources = [
        "{requests: {cpu: 0.15}, limits: {memory: 1024Mi}}",
        "{requests: {cpu: 149999999n}, limits: {memory: 1073741825}}",
        "{limits: {cpu: 100m, memory: 1Gi, example.com/gpu: 2}}",
        "{}",
    ];
    let flags = ["--bound=requests.cpu >= 150m", "--bound=limits.memory<=1Gi", "--bound=limits.example.com/gpu<2"];
    let run = check(&resources.map(pod).concat(), &[&flags[..], &["--require", "limits.memory", SAME_NAMES]].concat())
        .exits(1);
    let expected = [
        "stdin:8:...is 149999999n; allowed is at least 150m",
        "stdin:8:...is 1073741825; allowed is at most 1Gi",
        "stdin:13:...requests.cpu of container `app` is 100m (its limit, since it is not set)",
        "stdin:13:...is 2; allowed is below 2",
        "stdin:18:...spec.containers[0].resources.limits.memory: container `app` does not set limits.memory",
    ];
    assert_findings(&run, &expected);
}

#[test]
fn settings_hold_bounds_and_flags_win() {
    let sandbox = Sandbox::new();
    sandbox.write(".kubemend.yaml", "validate:\n  bounds:\n    requests.cpu: {min: 1, max: 1.5}\n");
    let init =
        pod("{}").replace("spec: {", "spec: {initContainers: [{name: i, image: i, resources: {requests: {cpu: 2}}}], ");
    sandbox.write("pods.yaml", init + &pod("{requests: {cpu: 500m}}"));
    let run =
        sandbox.run(&["validate", "--format=line", "--bound=requests.cpu>=100m", SAME_NAMES, "pods.yaml"]).exits(1);
    assert_findings(&run, &["initContainers[0]...is 2; allowed is at least 100m and at most 1.5"]);
    sandbox.write(".kubemend.yaml", "validate:\n  bounds:\n    requests.cpu: {minimum: 1}\n");
    sandbox.run(&["validate", "pods.yaml"]).exits(2).says("minimum");
}

#[test]
fn senseless_bounds_are_usage_errors() {
    let cases: [(&[&str], &str); 9] = [
        (&["requests.cpu>=2", "requests.cpu<=1"], "nothing can meet"),
        (&["requests.cpu>1", "requests.cpu<=1000m"], "nothing can meet"),
        (&["requests.cpu>=2", "limits.cpu<=1"], "never above its limit"),
        (&["limits.cpu<0"], "nothing can meet"),
        (&["requests.cpu"], "in quotes"),
        (&["cpu>=1"], "name a request or a limit"),
        (&["limits.memroy<=1Gi"], "did you mean `memory`?"),
        (&["limits.memory<=400m"], "`400Mi`"),
        (&["limits.memory<=1GB"], "not a quantity"),
    ];
    for (bounds, cause) in cases {
        let flags: Vec<&str> = bounds.iter().flat_map(|bound| ["--bound", bound]).collect();
        check("", &flags).exits(2).says(cause);
    }
}

#[test]
fn kube_linter_bounds_are_forbidden_ranges() {
    let config = fixture("cases/headline/kube-linter.yaml");
    let ignored = pod("{requests: {cpu: 1}}")
        .replace("{name: app}", "{name: app, annotations: {ignore-check.kube-linter.io/cpu-floor: why}}");
    let text = pod("{requests: {cpu: 149m}}") + &pod("{requests: {cpu: 150m}}") + &pod("{limits: {cpu: 1}}") + &ignored;
    let run = check(&text, &["--kube-linter-config", &config, SAME_NAMES])
        .exits(1)
        .says("for \"at least 150m\", write `upperBoundMillis: 149`");
    assert_findings(&run, &["stdin:8:...is 150m, and the kube-linter check `cpu-floor` forbids 150m and above"]);

    let sandbox = Sandbox::new();
    let small = "customChecks:\n- {name: small, template: memory-requirements, params: {requirementsType: any, upperBoundMB: 1}}";
    sandbox.write("linter.yaml", small).write("pod.yaml", pod("{limits: {memory: 1048577}}"));
    let arguments = ["validate", "--format=line", "--kube-linter-config=linter.yaml", "pod.yaml"];
    assert_findings(&sandbox.run(&arguments).exits(1), &["requests.memory...not set, which counts as 0...0Mi to 1Mi"]);
    sandbox.write("linter.yaml", small.replace("MB", "Millis")).run(&arguments).exits(2).says("linter.yaml:2:");
}
