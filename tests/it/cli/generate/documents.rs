use super::*;

const RESOURCES: &str = "io.k8s.api.core.v1.ResourceRequirements";
const MERGE: [&str; 3] = ["generate", "--merge-into", "values.schema.json"];

#[test]
fn one_definition_is_a_schema_of_its_own() {
    let schema = Sandbox::new().run(&["generate", "--definition", "resourcerequirements"]).exits(0).json();
    judge(&schema, json!([{"limits": {"cpu": 0.5}}]), json!([{"limits": {"cpu": "lots"}}]));
    assert!(schema["definitions"].get(RESOURCES).is_some() && schema["definitions"].as_object().unwrap().len() < 5);
    Sandbox::new().run(&["generate", "--definition", "PodSpecc"]).exits(2).says("did you mean `PodSpec`?");
}

#[test]
fn merging_keeps_the_charts_text_and_makes_remote_references_internal() {
    let start = "{\r\n\t\"title\":   \"Caf\\u00e9\", \"x\": 1.50,\r\n\t\"properties\": {\"resources\": {\"$ref\": \"";
    let end = "\"}},\r\n\t\"definitions\": {\r\n\t\t\"mine\": {\"type\":\"string\"}";
    let sandbox = Sandbox::new();
    sandbox.write(
        "values.schema.json",
        format!("{start}https://example.com/v1.30.0/_definitions.json#/definitions/{RESOURCES}{end}\r\n\t}}\r\n}}"),
    );
    sandbox.run(&MERGE).exits(0);
    let merged = sandbox.read("values.schema.json");
    assert!(merged.starts_with(&format!("{start}#/definitions/{RESOURCES}{end},\r\n\t\t\"io.k8s")), "{merged}");
    assert!(merged.ends_with("\r\n\t\t}\r\n\t}\r\n}") && !merged.replace("\r\n", "").contains('\n'));
    judge(
        &sandbox.json("values.schema.json"),
        json!([{"resources": {"limits": {"cpu": 0.5}}}]),
        json!([{"resources": {"limits": {"cpu": "lots"}}}]),
    );

    sandbox.run(&MERGE).exits(0);
    assert_eq!(sandbox.read("values.schema.json"), merged);
    sandbox.run(&[&MERGE[..], &["--flavor", "standalone-strict"]].concat()).exits(0);
    judge(&sandbox.json("values.schema.json"), json!([]), json!([{"resources": {"limit": {}}}]));
}

#[test]
fn merging_writes_the_draft_that_the_chart_declares() {
    let container = |more: Value| {
        let mut container = json!({"name": "a", "image": "a"});
        container.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        json!({"pod": {"containers": [container]}})
    };
    for draft in ["04", "06"] {
        let pod = json!({"$ref": "#/definitions/io.k8s.api.core.v1.PodSpec"});
        let chart =
            json!({"$schema": format!("http://json-schema.org/draft-{draft}/schema#"), "properties": {"pod": pod}});
        let sandbox = Sandbox::new();
        let run = sandbox.write("values.schema.json", chart.to_string()).run(&MERGE).exits(0);
        assert_eq!(run.stderr.contains("cannot check the keys"), draft == "04");
        let validator = jsonschema::validator_for(&sandbox.json("values.schema.json")).unwrap();
        let env = |from: Value| container(json!({"env": [{"name": "A", "value": "a", "valueFrom": from}]}));
        assert!(
            validator.is_valid(&env(Value::Null))
                && !validator.is_valid(&env(json!({"fieldRef": {"fieldPath": "spec.nodeName"}})))
        );
        let limit = |cpu: Value| container(json!({"resources": {"limits": {"cpu": cpu}}}));
        assert!(validator.is_valid(&limit(json!(0.5))) && !validator.is_valid(&limit(json!("lots"))));
    }
    let sandbox = Sandbox::new();
    sandbox.write("values.schema.json", r#"{"$schema": "http://json-schema.org/draft-03/schema#"}"#);
    sandbox.run(&[&MERGE[..], &["--definition", "Toleration"]].concat()).exits(2).says("declare draft-07");
}

#[test]
fn merging_leaves_no_remote_reference_without_a_word() {
    let remote = |name: &str| json!({"$ref": format!("https://example.com/swagger.json#/definitions/{name}")});
    let sandbox = Sandbox::new();
    let chart = json!({"properties": {"a": remote(RESOURCES), "b": remote("io.k8s.Gone"), "c": remote("Theirs")}});
    let run = sandbox.write("values.schema.json", chart.to_string()).run(&MERGE).exits(0);
    assert_eq!(run.says("io.k8s.Gone stays").says("Theirs stays").stderr.lines().count(), 2);
    assert_eq!(sandbox.json("values.schema.json")["properties"]["a"]["$ref"], format!("#/definitions/{RESOURCES}"));
}

#[test]
fn merging_starts_from_nothing_and_refuses_what_is_no_schema() {
    let args = [&MERGE[..], &["--definition", "Toleration"]].concat();
    for content in [None, Some("{}"), Some("{\"definitions\": { }}")] {
        let sandbox = Sandbox::new();
        content.map(|content| sandbox.write("values.schema.json", content));
        sandbox.run(&args).exits(0).prints("#/definitions/io.k8s.api.core.v1.Toleration");
        assert!(sandbox.json("values.schema.json")["definitions"]["io.k8s.api.core.v1.Toleration"].is_object());
    }
    for content in ["{\"type\": ", "[]", "{\"definitions\": 1}", "type: object"] {
        let sandbox = Sandbox::new();
        sandbox.write("values.schema.json", content).run(&args).exits(2).says("values.schema.json");
        assert_eq!(sandbox.read("values.schema.json"), content);
    }
}

#[test]
fn swagger_gives_custom_lists_merge_keys_and_scopes() {
    let sandbox = Sandbox::new();
    sandbox
        .run(&["generate", "--crd", &fixture("generate/fleet.crd.yaml"), "--emit", "openapi2", "-o", "out"])
        .exits(0);
    let swagger = sandbox.json("out/v1.34.3-openapi2.json");
    let fields = &swagger["definitions"]["com.example.v1.Fleet"]["properties"]["spec"]["properties"];
    let keys = ["containers", "routes", "steps", "volumes"]
        .map(|field| fields[field]["x-kubernetes-patch-merge-key"].as_str());
    assert_eq!(keys, [Some("name"), Some("host"), None, None]);
    assert!(swagger["paths"]["/apis/example.com/v1/fleets"]["get"].is_object());
    assert!(swagger["paths"]["/apis/apps/v1/namespaces/{namespace}/deployments"]["get"].is_object());
}

#[test]
fn openapi_3_keeps_the_repairs_and_loads_again() {
    let sandbox = Sandbox::new();
    let args = ["generate", "--emit", "openapi3", "-o", "out"];
    sandbox.run(&args).exits(0);
    let catalog = Sources::default().spec(sandbox.path("out/v1.34.3-openapi3.json").to_str().unwrap()).load().unwrap();
    let port = schema(&Bundle::new(&catalog).unwrap(), Flavor::Standalone, "resourcerequirements.json");
    judge(&port, json!([{"limits": {"cpu": 1.5, "memory": "1Gi"}}]), json!([{"limits": {"cpu": "lots"}}]));

    sandbox.run(&args).exits(0);
    sandbox.write("out/v1.34.3-openapi3.json", "mine").run(&args).exits(2).says("was not written by kubemend");
}
