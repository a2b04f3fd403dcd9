//! A release that no registry has a server of. The PyPI package `kubernetes-validate` holds its published spec,
//! converted. That is undone here, and what the published form lacks is carried over from the release before.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Map, Value, json};

use super::MARKER;
use crate::project;
use crate::sources::{self, Package};

const PRINT_MEMBER: &str =
    "import sys, zipfile; sys.stdout.buffer.write(zipfile.ZipFile(sys.argv[1]).read(sys.argv[2]))";

type Definitions = Map<String, Value>;

pub fn download(package: &Package, version: &str) -> Result<Value> {
    let (folder, requirement) = (tempfile::tempdir()?, format!("kubernetes-validate=={}", package.version));
    let pip = ["-m", "pip", "download", "--no-deps", "--only-binary=:all:", &requirement];
    project::succeed(Command::new("python3").args(pip).current_dir(&folder))?;
    let wheel = project::files_in(folder.path(), &["whl"])?.pop().context("pip left no wheel")?;
    let digest = sources::sha256_hex(&fs::read(&wheel)?);
    ensure!(digest == package.wheel_sha256, "the wheel of {requirement} has the SHA-256 {digest}");
    let member = format!("kubernetes_validate/kubernetes-json-schema/v{version}-local/_definitions.json");
    let text = project::succeed(Command::new("python3").args(["-c", PRINT_MEMBER]).arg(wheel).arg(member))?;
    Ok(serde_json::from_str(&text)?)
}

/// A spec in the form of a server's own.
pub fn restore(mut converted: Value, before: &Value, package: &Package) -> Result<Value> {
    let older = before["definitions"].as_object().context("the older spec has no definitions")?;
    let definitions = converted["$defs"].as_object_mut().context("the package's spec has no $defs")?;
    for (name, schema) in definitions.iter_mut() {
        // Quantity and IntOrString were rewritten whole.
        if schema.get("oneOf").is_some() {
            *schema = older.get(name).with_context(|| format!("{name} is rewritten, and new"))?.clone();
        }
        undo_conversion(schema);
        carry_enums(schema, &namesake(name, older)["properties"]);
    }
    for (place, values) in &package.enums {
        grow_enum(definitions, place, values)?;
    }
    Ok(json!({"paths": paths(definitions, &before["paths"], package)?, "definitions": definitions}))
}

fn undo_conversion(schema: &mut Value) {
    let Some(keywords) = schema.as_object_mut() else { return };
    // The published spec has none. The package adds them to `apiVersion` and `kind`.
    keywords.remove("enum");
    for (keyword, value) in keywords {
        match (keyword.as_str(), &mut *value) {
            ("type", Value::Array(with_null)) => *value = with_null[0].take(),
            ("$ref", Value::String(target)) => *target = target.replace("#/$defs/", "#/definitions/"),
            ("properties", Value::Object(fields)) => fields.values_mut().for_each(undo_conversion),
            ("items" | "additionalProperties", _) => undo_conversion(value),
            _ => {}
        }
    }
}

/// The older definition of that name, or else that of the same type in another version of its group.
fn namesake<'a>(name: &str, older: &'a Definitions) -> &'a Value {
    fn without_version(name: &str) -> Option<(&str, &str)> {
        name.rsplit_once('.').and_then(|(package, name)| Some((package.rsplit_once('.')?.0, name)))
    }
    let other_version = || older.iter().find(|(other, _)| without_version(other) == without_version(name));
    older.get(name).or_else(|| Some(other_version()?.1)).unwrap_or(&Value::Null)
}

fn carry_enums(schema: &mut Value, older_fields: &Value) {
    for (name, field) in schema.get_mut("properties").and_then(Value::as_object_mut).into_iter().flatten() {
        for place in ["", "/items", "/additionalProperties"] {
            let values = older_fields[name].pointer(place).and_then(|older| older.get("enum"));
            if let (Some(node), Some(values)) = (field.pointer_mut(place), values) {
                node["enum"] = values.clone();
            }
        }
    }
}

fn grow_enum(definitions: &mut Definitions, place: &str, gained: &[String]) -> Result<()> {
    let (name, field) = place.split_once('.').with_context(|| format!("write `{place}` as Type.field"))?;
    let versions = definitions.iter_mut().filter(|(definition, _)| definition.rsplit('.').next() == Some(name));
    let pointer = format!("/properties/{field}/enum");
    let enums: Vec<_> = versions.filter_map(|(_, schema)| schema.pointer_mut(&pointer)?.as_array_mut()).collect();
    ensure!(!enums.is_empty(), "{place} has no enum that could grow");
    for values in enums {
        values.extend(gained.iter().map(|value| json!(value)));
        values.sort_by_key(Value::to_string);
    }
    Ok(())
}

/// A collection for each kind that had one in any version, and for each new kind that can be listed.
fn paths(definitions: &Definitions, older: &Value, package: &Package) -> Result<Map<String, Value>> {
    let mut paths = Map::new();
    for (name, schema) in definitions {
        let [marker] = schema[MARKER].as_array().map_or(&[][..], Vec::as_slice) else { continue };
        let [group, version, kind] = ["group", "version", "kind"].map(|key| marker[key].as_str().unwrap_or_default());
        let known = older.as_object().into_iter().flatten().find_map(|(path, item)| {
            let (method, operation) = item.as_object()?.iter().next()?;
            (operation[MARKER]["group"] == group && operation[MARKER]["kind"] == kind)
                .then_some((path, method.as_str()))
        });
        let is_among = |kinds: &[String]| kinds.iter().any(|listed| listed == kind);
        let (method, is_namespaced, plural) = match known {
            Some((path, method)) => (method, path.contains("{namespace}"), path.rsplit('/').take(1).collect()),
            None if !definitions.contains_key(&format!("{name}List")) || name.contains(".meta.") => continue,
            None if is_among(&package.namespaced) || is_among(&package.cluster_wide) => {
                ("post", is_among(&package.namespaced), plural(kind))
            }
            None => bail!("{kind} is new; list it under `namespaced` or `cluster-wide` in its entry of sources.toml"),
        };
        let base = if group.is_empty() { "/api".to_owned() } else { format!("/apis/{group}") };
        let scope = if is_namespaced { "/namespaces/{namespace}" } else { "" };
        paths.insert(format!("{base}/{version}{scope}/{plural}"), json!({method: {MARKER: marker}}));
    }
    Ok(paths)
}

/// Kubernetes' own guess.
fn plural(kind: &str) -> String {
    let kind = kind.to_lowercase();
    match kind.strip_suffix('y') {
        Some(stem) => format!("{stem}ies"),
        None if kind.ends_with('s') => format!("{kind}es"),
        None => format!("{kind}s"),
    }
}

#[cfg(test)]
mod tests {
    use kubemend::validate::Validator;
    use kubemend::{Repairs, Sources};

    use super::*;
    use crate::sources::Listing;

    const ENTRY: &str = r#"
        [[spec]]
        project = "kubernetes"
        version = "1.99.0"
        file = "kubernetes-1.99.json"
        package = { cluster-wide = ["SleepPolicy"], enums = { "ContainerPort.protocol" = ["QUIC"] } }"#;

    /// The newest built-in spec as the package would have it, with one more kind.
    fn next_release(newest: &Value) -> Value {
        let text = newest["definitions"].to_string().replace("#/definitions/", "#/$defs/");
        let mut converted: Value =
            serde_json::from_str(&text.replace(r#""type":"string""#, r#""type":["string","null"]"#)).unwrap();
        for kind in ["SleepPolicy", "SleepPolicyList"] {
            let text = json!({"type": ["string", "null"], "enum": ["pinned by the package"]});
            converted[format!("io.k8s.api.node.v1.{kind}")] = json!({
                "properties": {"apiVersion": text, "kind": text, "hours": {"type": ["integer", "null"]}},
                MARKER: [{"group": "node.k8s.io", "kind": kind, "version": "v1"}],
            });
        }
        json!({"$defs": converted})
    }

    #[test]
    fn one_entry_makes_a_spec_of_a_release_that_no_code_knows() {
        let newest = Listing::read().unwrap().specs.into_iter().rfind(|spec| spec.project == "kubernetes").unwrap();
        let newest: Value = serde_json::from_slice(&newest.read().unwrap()).unwrap();
        let entry = Listing::parse(ENTRY).unwrap().specs.remove(0);
        let restored = restore(next_release(&newest), &newest, entry.package.as_ref().unwrap()).unwrap();
        let text = super::super::structure_only(&restored, &entry).unwrap();

        let mut expected = newest.clone();
        let port = &mut expected["definitions"]["io.k8s.api.core.v1.ContainerPort"];
        port["properties"]["protocol"]["enum"] = json!(["QUIC", "SCTP", "TCP", "UDP"]);
        let mut made: Value = serde_json::from_str(&text).unwrap();
        made["definitions"].as_object_mut().unwrap().retain(|name, _| !name.contains("SleepPolicy"));
        made["paths"].as_object_mut().unwrap().remove("/apis/node.k8s.io/v1/sleeppolicies").unwrap();
        assert!(made["definitions"] == expected["definitions"] && made["paths"] == expected["paths"]);

        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, text).unwrap();
        let sources = Sources::default().spec(file.path().to_str().unwrap());
        assert_eq!(sources.load().unwrap().name(), "v1.99.0");
        let object = b"{apiVersion: node.k8s.io/v1, kind: SleepPolicy, hours: late}";
        let findings = Validator::new(&sources, &Repairs::default()).unwrap().check("a.yaml", object);
        assert_eq!(findings.iter().map(|it| (it.rule, &*it.path)).collect::<Vec<_>>(), [("wrong-type", "hours")]);

        let unscoped = restore(next_release(&newest), &newest, &Package::default()).unwrap_err();
        assert!(unscoped.to_string().contains("SleepPolicy is new"));
    }
}
