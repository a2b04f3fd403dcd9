use super::*;

#[test]
fn quantity() {
    judge(
        &strict("quantity-resource.json"),
        json!([1, 1.5, null, "1.5", ".5", "5.", "+1", "1e+3", "1E", "1Ei", "5n", " 1Gi ", "Gi", "e3"]),
        json!(["", "lots", "1K", "1GB", "1 Gi", "1e", "1e1.5", "0x10", true, {}, [1]]),
    );
}

#[test]
fn int_or_string() {
    judge(
        &strict("intorstring.json"),
        json!([80, "http", "25%", null, 2147483647]),
        json!([1.5, 2147483648u64, true, {}]),
    );
}

#[test]
fn raw_extension() {
    judge(&strict("rawextension.json"), json!([{"any": {"thing": 1}}, {}, [1], "text"]), json!([]));
    let catalog = repaired(Sources::default().openshift("3.11"));
    let template = schema(&Bundle::new(&catalog).unwrap(), Flavor::StandaloneStrict, "template-v1.json");
    judge(&template, json!([case("headline/template")]), json!([{"objects": ["a string"]}, {"objets": []}]));
}

#[test]
fn free_json_and_schema_union() {
    judge(
        &strict("managedfieldsentry.json"),
        json!([{"fieldsV1": {"f:spec": {"f:replicas": {}}}}]),
        json!([{"fieldsV2": {}}]),
    );
    let nested = json!({"type": "object", "default": {"a": 1}, "properties": {"a": {"type": "array", "enum": [[1]], "items": {"type": "string"}}}});
    judge(
        &strict("jsonschemaprops.json"),
        json!([nested, {"additionalProperties": true}, {"additionalProperties": {"type": "string"}}, {"items": {"properties": {"a": {"tpye": 1}}}}]),
        json!([{"properties": {"a": {"tpye": "string"}}}, {"additionalProperties": "yes"}, {"items": 5}, {"items": {"properties": {"a": {"type": 5}}}}]),
    );
}

#[test]
fn time() {
    judge(
        &strict("time.json"),
        json!(["2024-03-09T12:30:00Z", "2024-03-09T1:30:00.5+01:00", null]),
        json!(["2024-03-09", "2024-03-09t12:30:00z", "2024-13-09T12:30:00Z", "", 5]),
    );
    judge(&strict("microtime.json"), json!(["2024-03-09T12:30:00.000000Z"]), json!(["2024-03-09T12:30:00Z"]));
}

#[test]
fn bytes() {
    let secret = |value| json!({"metadata": {"name": "s"}, "data": {"key": value}});
    judge(
        &strict("secret-v1.json"),
        [json!("dGVhbA=="), json!("dGVh\nbHM=\n"), json!(""), json!(null), json!([1, 255])].map(secret).into(),
        [json!("teal!"), json!("dGVhbA"), json!("dGVhb==="), json!("dA=A"), json!([256]), json!(1)].map(secret).into(),
    );
}

#[test]
fn null() {
    judge(
        &strict("objectmeta.json"),
        json!([{"creationTimestamp": null, "labels": null}, {"annotations": {"a": null}}]),
        json!([{"unknown": null}, {"ownerReferences": [null]}]),
    );
    judge(
        &strict("container.json"),
        json!([{"name": "a", "image": "a", "imagePullPolicy": null, "args": [null], "resources": {"limits": {"cpu": null}}}]),
        json!([{"name": null, "image": "a"}]),
    );
}

#[test]
fn kind() {
    let map = |api_version, kind| json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "a"}});
    judge(
        &strict("configmap-v1.json"),
        json!([map("v1", "ConfigMap")]),
        json!([map("v2", "ConfigMap"), map("v1", "Secret"), null]),
    );
    judge(
        &strict("deleteoptions-apps-v1.json"),
        json!([{"apiVersion": "apps/v1"}]),
        json!([{"apiVersion": "batch/v1"}]),
    );
    let claim = &strict("statefulsetspec-apps-v1.json")["properties"]["volumeClaimTemplates"]["items"];
    judge(&claim["properties"]["kind"], json!(["", "persistentvolumeclaim"]), json!([1]));
}

#[test]
fn optional() {
    judge(&strict("daemonsetstatus-apps-v1.json"), json!([{}, {"conditions": [{}]}]), json!([{"numberReady": "0"}]));
    judge(&strict("roleref-rbac-v1.json"), json!([{"kind": "Role", "name": "a"}]), json!([{"kind": "Role"}]));
    judge(&strict("configmaplist-v1.json"), json!([{"items": null}]), json!([]));
    let catalog = repaired(Sources::default().openshift("3.11"));
    let route = schema(&Bundle::new(&catalog).unwrap(), Flavor::StandaloneStrict, "route-route-v1.json");
    judge(
        &route,
        json!([{"metadata": {"name": "a"}, "spec": {"to": {"name": "a"}, "tls": {}}}]),
        json!([{"metadata": {"name": "a"}, "spec": {}}]),
    );
}

#[test]
fn list() {
    judge(&strict("list-v1.json"), json!([case("headline/list")]), json!([{"items": [1]}, {"kind": "Pod"}]));
}

#[test]
fn memory_unit() {
    let limits = |amounts: Value| {
        amounts.as_array().unwrap().iter().map(|amount| json!({"limits": {"memory": amount}})).collect::<Value>()
    };
    let mistakes = limits(json!(["400m", "0.5m", "999999999m", "5000000000u", "7n", 0.5, "0.5", 1.5, "+1m"]));
    let sound = limits(json!([
        "400M",
        "400Mi",
        "107374182400m",
        "1000000000m",
        "0.1Gi",
        "0m",
        0,
        512,
        "512",
        "2.0",
        1000000.5,
        null
    ]));
    judge(&strict("resourcerequirements.json"), sound, mistakes.clone());
    judge(&schema(kubernetes(), Flavor::Standalone, "resourcerequirements.json"), mistakes, json!([]));
    judge(
        &strict("resourcerequirements.json"),
        json!([{"requests": {"cpu": "400m"}}]),
        json!([{"requests": {"ephemeral-storage": "1m"}}]),
    );
    judge(
        &strict("metrictarget-autoscaling-v2.json"),
        json!([{"type": "AverageValue", "averageValue": "400m"}]),
        json!([]),
    );
    judge(
        &strict("cronjob-batch-v1.json"),
        json!([case("headline/memory-megabytes")]),
        json!([case("headline/memory-millibytes")]),
    );
}

#[test]
fn struct_type_duration_and_string_source() {
    let sandbox = with_spec(&spec(json!({
        "v1.Old": {"properties": {"name": {"type": "string"}}},
        "io.k8s.api.example.v1.Empty": {"type": "object"},
        "unversioned.Duration": {"required": ["Duration"], "properties": {"Duration": {"type": "integer"}}},
        "com.github.openshift.api.config.v1.StringSource": {"type": "object", "required": ["env"], "properties": {"env": {"type": "string"}}},
    })));
    sandbox.run(&GENERATE).exits(0);
    judge(&generated(&sandbox, "old.json"), json!([{}]), json!(["text"]));
    judge(&generated(&sandbox, "empty.json"), json!([{}]), json!([{"a": 1}]));
    judge(&generated(&sandbox, "duration.json"), json!(["90s", "1h30m", "-1.5h", "0"]), json!(["1d", "30", 30, ""]));
    judge(&generated(&sandbox, "stringsource.json"), json!(["abc", {"env": "A"}, {}]), json!([1]));
}

#[test]
fn dangling_ref_and_impossible_default() {
    let sandbox = with_spec(&spec(json!({"a.b.Holder": {"type": "object", "properties": {
        "lost": {"$ref": "#/definitions/a.b.Missing"},
        "count": {"type": "integer", "default": {}},
        "size": {"type": "integer", "default": 3},
    }}})));
    sandbox.run(&GENERATE).exits(0).says("a.b.Holder refers to a.b.Missing").says("impossible-default: dropped 1");
    let holder = generated(&sandbox, "holder.json");
    judge(&holder, json!([{"lost": {"any": 1}}]), json!([{"count": {}}]));
    assert_eq!(
        (holder["properties"]["count"].get("default"), &holder["properties"]["size"]["default"]),
        (None, &json!(3))
    );

    sandbox.run(&[&GENERATE[..], &["--skip-repair", "dangling-ref"]].concat()).exits(2).says("a.b.Holder has no file");
    judge(&generated(&sandbox, "all.json"), json!([{"apiVersion": "example.com/v1", "kind": "Widget"}]), json!([]));
}

#[test]
fn an_unknown_repair_is_refused() {
    Sandbox::new().run(&["generate", "--skip-repair", "quantities"]).exits(2).says("there is no repair `quantities`");
}
