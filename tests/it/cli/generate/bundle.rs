use rayon::prelude::*;

use super::*;

#[test]
fn upstream_names_and_pointers_work() {
    let names = kubernetes().file_names();
    for name in [
        "all.json",
        "_definitions.json",
        "pod-v1.json",
        "deployment-apps-v1.json",
        "ingress-networking-v1.json",
        "podspec-v1.json",
        "resourcerequirements.json",
        "objectmeta-meta-v1.json",
        "status-meta-v1.json",
        "status-v1.json",
        "list-v1.json",
        "customresourcedefinition-apiextensions-v1.json",
        "intorstring-util-intstr.json",
        "storageversion-internal-v1alpha1.json",
    ] {
        assert!(names.contains(&name), "{name}");
    }
    for &flavor in Flavor::ALL {
        assert!(schema(kubernetes(), flavor, "container.json").pointer("/properties/resources").is_some());
        assert!(
            schema(kubernetes(), flavor, "_definitions.json")
                .pointer("/definitions/io.k8s.api.core.v1.PodSpec/properties")
                .is_some()
        );
    }
}

#[test]
fn a_bare_name_goes_to_the_kind_the_core_group_and_the_stable_version() {
    for (bare, full) in [
        ("event.json", "event-v1.json"),
        ("tokenrequest.json", "tokenrequest-authentication-v1.json"),
        ("horizontalpodautoscaler.json", "horizontalpodautoscaler-autoscaling-v2.json"),
        ("deviceclass.json", "deviceclass-resource-v1.json"),
    ] {
        assert_eq!(strict(bare), strict(full), "{bare}");
    }
    assert!(
        strict("all.json")["x-kubemend"]["collisions"]
            .to_string()
            .contains("event.json is io.k8s.api.core.v1.Event, not")
    );
}

#[test]
fn kinds_with_one_file_name_share_the_file() {
    let catalog = repaired(Sources::default().kubernetes("1.34").openshift("3.11"));
    let bundle = Bundle::new(&catalog).unwrap();
    let review = |group: &str, field: &str| json!({"apiVersion": format!("{group}/v1"), "kind": "SelfSubjectRulesReview", "spec": {field: null}});
    let mut kubernetes = review("authorization.k8s.io", "namespace");
    kubernetes["spec"]["namespace"] = "a".into();
    judge(
        &schema(&bundle, Flavor::StandaloneStrict, "selfsubjectrulesreview-authorization-v1.json"),
        json!([kubernetes, review("authorization.openshift.io", "scopes")]),
        json!([
            review("authorization.k8s.io", "scopes"),
            review("authorization.openshift.io", "namespace"),
            review("example.com", "namespace")
        ]),
    );
    assert!(
        !bundle.file_names().contains(&"deployment-extensions-v1beta1.json"),
        "3.11's own Kubernetes kinds must give way"
    );
}

#[test]
fn all_json_selects_by_api_version_and_kind() {
    let object = |api_version, kind, field: &str| json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "a"}, field: {}});
    judge(
        &strict("all.json"),
        json!([
            object("v1", "ConfigMap", "data"),
            case("headline/memory-megabytes"),
            object("example.com/v1", "Widget", "spec")
        ]),
        json!([object("v1", "ConfigMap", "spec"), object("v1", "ConfigMapp", "data"), case("headline/memory-millibytes"), {"kind": "Pod"}]),
    );
}

#[test]
fn only_the_strict_flavour_refuses_unknown_fields() {
    let typo = json!([{"metadata": {"name": "a", "lables": {}}}]);
    judge(&schema(kubernetes(), Flavor::Standalone, "configmap-v1.json"), typo.clone(), json!([]));
    judge(&strict("configmap-v1.json"), json!([]), typo);
}

#[test]
fn references_are_relative_unless_the_plain_flavour_has_a_base_url() {
    let catalog = repaired(Sources::default());
    let bundle = Bundle::new(&catalog).unwrap().named("v9.9.9").base_url("https://example.com/schemas/");
    let pointer = "_definitions.json#/definitions/io.k8s.apimachinery.pkg.apis.meta.v1.ListMeta";
    let reference = |flavor| schema(&bundle, flavor, "list.json")["properties"]["metadata"]["$ref"].clone();
    assert_eq!(reference(Flavor::Local), pointer);
    assert_eq!(reference(Flavor::Plain), format!("https://example.com/schemas/v9.9.9/{pointer}"));
}

/// `cargo xtask conformance bundles` compiles every file; that takes too long here.
#[test]
fn the_definitions_and_a_sample_of_the_files_are_valid_draft_07() {
    let names = kubernetes().file_names();
    let sample: Vec<_> = names.iter().step_by(25).chain(&["customresourcedefinition-apiextensions-v1.json"]).collect();
    assert_eq!(*sample[0], "_definitions.json");
    sample.par_iter().for_each(|name| {
        let schema = strict(name);
        assert_eq!(schema["$schema"], "http://json-schema.org/draft-07/schema#");
        jsonschema::draft7::new(&schema).unwrap_or_else(|error| panic!("{name}: {error}"));
    });
}

#[test]
fn group_layout_adds_to_what_is_there() {
    let sandbox = with_spec(&spec(json!({})));
    sandbox.write("out/example.com/gadget_v1.json", "{}");
    sandbox.run(&["generate", "--spec", "spec.json", "--layout", "group", "-o", "out"]).exits(0);
    assert_eq!(names_in(sandbox.path("out/example.com")), ["gadget_v1.json", "widget_v1.json"]);
    assert_eq!(sandbox.read("out/core/list_v1.json"), sandbox.read("out/v1/list_v1.json"));
    judge(&sandbox.json("out/example.com/widget_v1.json"), json!([{"size": 1}]), json!([{"szie": 1}]));
}

#[test]
fn group_layout_takes_the_last_crd_of_each_kind_and_prefers_it_to_the_spec() {
    let crd = |(group, kind, most): (&str, String, usize)| {
        let schema = json!({"openAPIV3Schema": {"type": "object", "maxProperties": most}});
        let version = json!({"name": "v1", "served": true, "storage": true, "schema": schema});
        let spec = json!({"group": group, "names": {"kind": kind, "plural": "many"}, "versions": [version]});
        json!({"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "spec": spec}).to_string()
    };
    let many = (0..20).map(|number| ("example.org", format!("K{number}"), 4));
    let last = [("example.org", "K0".to_owned(), 5), ("example.com", "Widget".to_owned(), 6)];
    let sandbox = with_spec(&spec(json!({})));
    sandbox.write("crds.json", String::from_iter(many.chain(last).map(crd)));
    sandbox
        .run(&["generate", "--spec", "spec.json", "--crd", "crds.json", "--layout", "group", "-o", "out"])
        .exits(0)
        .prints("out: 23 files")
        .says("example.org/v1 K0 is defined more than once");
    let most = |file: &str| sandbox.json(&format!("out/{file}_v1.json"))["maxProperties"].clone();
    assert_eq!(["example.org/k19", "example.org/k0", "example.com/widget"].map(most), [4, 5, 6]);
}
