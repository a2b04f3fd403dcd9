//! How to point each tool at a site.

use serde::Serialize;
use serde_json::json;

use crate::base::wording::for_shell;
use crate::emit::Flavor;
use crate::publish::bundles::Published;
use crate::publish::content::SiteFiles;
use crate::publish::layout;

const MANIFESTS: &str = "manifests/**/*.yaml";

#[derive(Serialize)]
pub(super) struct Recipe {
    id: &'static str,
    tool: &'static str,
    hint: &'static str,
    text: String,
}

pub(super) fn for_project(base_url: &str, schema: &str) -> Recipe {
    let hint = "Add this to the settings of yaml-language-server, beside a version's all.json.";
    editor(hint, [format!("{base_url}/{schema}")])
}

fn editor(hint: &'static str, schemas: impl IntoIterator<Item = String>) -> Recipe {
    let schemas: serde_json::Map<_, _> = schemas.into_iter().map(|address| (address, MANIFESTS.into())).collect();
    let text = format!("{:#}", json!({"yaml.schemas": schemas}));
    Recipe { id: "editor", tool: "VS Code, Neovim and other editors", hint, text }
}

/// A lean bundle has no CRDs, so an editor is given the schemas of `projects` too.
pub(super) fn recipes(base_url: &str, bundle: &Published, projects: &[&str], content: &SiteFiles) -> Vec<Recipe> {
    let (address, flavor) = (|path: &str| format!("{base_url}/{path}"), bundle.record.strictest());
    let all = address(&bundle.path_of(layout::ALL));
    let kubeconform = |root: &str| {
        let has_both = bundle.record.flavors().ends_with(&[Flavor::Standalone, Flavor::StandaloneStrict]);
        let folder = if has_both {
            format!("{}-standalone{{{{.StrictSuffix}}}}", bundle.name)
        } else {
            flavor.folder(&bundle.name)
        };
        let built_in = format!("{root}/{folder}") + "/{{.ResourceKind}}{{.KindSuffix}}.json";
        let by_group = root.to_owned() + "/{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json";
        let locations =
            [built_in, by_group].map(|location| format!("  -schema-location {} \\\n", for_shell(&location)));
        format!("kubeconform -strict -summary \\\n{}  manifests", locations.concat())
    };
    let archive = layout::archive(&bundle.name, flavor);
    let unpack = |path: &str| format!("curl -fsS {} | tar -xz -C schemas\n", for_shell(&address(path)));
    let unpacking: String =
        [&*archive, layout::GROUPS_ARCHIVE].into_iter().filter(|it| content.has(it)).map(unpack).collect();
    let recipe = |id, tool, hint, text| Recipe { id, tool, hint, text };
    let (editors, everything) = if bundle.is_lean() {
        let hint = "Settings for yaml-language-server. It loads all that is listed, so list the projects that you use: \
                    other custom kinds are not checked. Each project's page has its line.";
        (
            editor(hint, [all.clone()].into_iter().chain(projects.iter().map(|path| address(path)))),
            address(&layout::all_with(&bundle.name)),
        )
    } else {
        (
            editor("Settings for yaml-language-server. Change the pattern to fit your manifests.", [all.clone()]),
            all.clone(),
        )
    };
    let mut recipes = vec![
        recipe("kubeconform", "kubeconform", "Built-in kinds first, then the kinds by group.", kubeconform(base_url)),
        editors,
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
            format!("check-jsonschema --schemafile {} manifests/*.yaml", for_shell(&everything)),
        ),
        recipe(
            "ajv",
            "ajv",
            "It reads local schemas only, and needs strict mode off for the x-kubernetes keywords.",
            format!("curl -fsSO {}\najv validate --strict=false -s all.json -d 'manifests/*.yaml'", for_shell(&all)),
        ),
        recipe(
            "air-gapped",
            "Without a network",
            "Unpack the archives, and carry the folder over.",
            format!("mkdir -p schemas\n{unpacking}{}", kubeconform("schemas")),
        ),
    ];
    recipes.retain(|recipe| match recipe.id {
        "ajv" => flavor.is_standalone() && !bundle.is_lean(),
        "air-gapped" => content.has(&archive),
        _ => true,
    });
    recipes
}
