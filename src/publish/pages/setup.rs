//! How to point each tool at a site.

use serde::Serialize;
use serde_json::json;

use crate::emit::Flavor;
use crate::publish::layout;

#[derive(Serialize)]
pub(super) struct Recipe {
    id: &'static str,
    tool: &'static str,
    hint: &'static str,
    text: String,
}

pub(super) fn recipes(base_url: &str, bundle: &str, groups_archive: Option<&str>) -> Vec<Recipe> {
    let all = format!("{base_url}/{}/{}", Flavor::StandaloneStrict.folder(bundle), layout::ALL);
    let kubeconform = |root: &str| {
        let built_in =
            format!("{root}/{bundle}") + "-standalone{{.StrictSuffix}}/{{.ResourceKind}}{{.KindSuffix}}.json";
        let by_group = root.to_owned() + "/{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json";
        let locations = [built_in, by_group].map(|location| format!("  -schema-location {} \\\n", quoted(&location)));
        format!("kubeconform -strict -summary \\\n{}  manifests", locations.concat())
    };
    let archive = layout::archive(bundle, Flavor::StandaloneStrict);
    let unpack = |path: &str| format!("curl -fsS {} | tar -xz -C schemas\n", quoted(&format!("{base_url}/{path}")));
    let unpacking: String = [&*archive].into_iter().chain(groups_archive).map(unpack).collect();
    let recipe = |id, tool, hint, text| Recipe { id, tool, hint, text };
    vec![
        recipe("kubeconform", "kubeconform", "Built-in kinds first, then the kinds by group.", kubeconform(base_url)),
        recipe(
            "editor",
            "VS Code, Neovim and other editors",
            "Settings for yaml-language-server. Change the pattern to fit your manifests.",
            format!("{:#}", json!({"yaml.schemas": {&all: "manifests/**/*.yaml"}})),
        ),
        recipe(
            "modeline",
            "One file, in any editor",
            "As the file's first line.",
            format!("# yaml-language-server: $schema={all}"),
        ),
        recipe(
            "crd-store",
            "yaml-language-server's CRD store",
            "If you use its own “kubernetes” schema, this adds the custom and OpenShift kinds.",
            format!("{:#}", json!({"yaml.kubernetesCRDStore.enable": true, "yaml.kubernetesCRDStore.url": base_url})),
        ),
        recipe(
            "catalog",
            "In place of SchemaStore",
            "Files named *.k8s.yaml then get the newest version and every CRD.",
            format!(
                "{:#}",
                json!({"yaml.schemaStore.enable": true, "yaml.schemaStore.url": format!("{base_url}/{}", layout::CATALOG)})
            ),
        ),
        recipe(
            "check-jsonschema",
            "check-jsonschema",
            "For files of one document each.",
            format!("check-jsonschema --schemafile {} manifests/*.yaml", quoted(&all)),
        ),
        recipe(
            "ajv",
            "ajv",
            "It reads local schemas only, and needs strict mode off for the x-kubernetes keywords.",
            format!("curl -fsSO {}\najv validate --strict=false -s all.json -d 'manifests/*.yaml'", quoted(&all)),
        ),
        recipe(
            "air-gapped",
            "Without a network",
            "Unpack the archives, and carry the folder over.",
            format!("mkdir -p schemas\n{unpacking}{}", kubeconform("schemas")),
        ),
    ]
}

/// For a POSIX shell.
fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
