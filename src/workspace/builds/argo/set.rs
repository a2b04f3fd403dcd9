//! An ApplicationSet: the Applications that its generators make of its template.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use super::generators::{Generators, Parameters};
use crate::workspace::builds::builder::Builder;
use crate::workspace::builds::recipe::{Chart, Job, Recipe, Release, Seen};
use crate::workspace::builds::{Failure, helm};
use crate::yaml::{self, Node};

/// One recipe for each generator, since only some may be followed.
pub(in crate::workspace::builds) fn application_set(builder: &Builder, deployer: &Arc<Seen>) -> Vec<Recipe> {
    let all = deployer.object.list("spec.generators");
    let mut names = FxHashSet::default();
    let mut recipes = Vec::new();
    for generator in all {
        let mut recipe = Recipe::of(deployer, |recipe| {
            let mut generators = Generators::new(builder, deployer);
            let sets = generators.run(generator, 0)?;
            recipe.files = std::mem::take(&mut generators.files);
            let mut text = String::new();
            for application in applications(&generators, deployer, generator, &sets)? {
                let name = application["metadata"]["name"].to_string();
                if !names.insert(name.clone()) {
                    return Err(Failure::at_word(
                        "template",
                        format!("it makes two Applications with the name {name}"),
                    ));
                }
                text.extend(["---\n", &yaml::to_text(&application)]);
            }
            recipe.job = Job::Given(text);
            Ok(())
        });
        if all.len() > 1 {
            recipe.name += &format!(" (generator {})", recipes.len() + 1);
        }
        recipes.push(recipe);
    }
    if recipes.iter().any(|recipe| recipe.obstacle.is_some()) {
        recipes.extend(charts_of_template(builder, deployer));
    }
    recipes
}

/// Those of the repository that its template names outright. They are not to be built without the generator's values.
fn charts_of_template(builder: &Builder, set: &Arc<Seen>) -> Vec<Recipe> {
    let object = set.object.find("spec.template").unwrap_or(&set.object).clone();
    let template = Arc::new(Seen { object, home: set.home.clone(), caveats: set.caveats.clone() });
    let mut recipes = Vec::new();
    for Recipe { job, files, .. } in super::application(builder, &template) {
        let Job::Helm(release) = job else { continue };
        recipes.push(Recipe::of(set, |recipe| {
            recipe.name += &format!(" (chart {})", recipes.len() + 1);
            recipe.files = files;
            if let chart @ Chart::Local(_) = release.chart {
                let release = Release { is_only_parsed: true, ..Release::new(chart, helm::DEFAULT_NAME, "") };
                helm::assign(builder, recipe, release);
                return Ok(());
            }
            Err(Failure::untold())
        }));
    }
    recipes
}

fn applications(
    generators: &Generators,
    set: &Seen,
    generator: &Node,
    sets: &[Parameters],
) -> Result<Vec<Value>, Failure> {
    let mut template = set.object.find("spec.template").map_or_else(|| json!({}), Node::to_json);
    for own in generator.children().filter_map(|it| it.non_zero("template")) {
        let mut own = own.clone();
        // An empty field of a generator's template replaces nothing.
        own.visit_mut(&mut |node| {
            if let yaml::Value::Map(entries) = &mut node.value {
                entries.retain(|entry| !entry.value.is_zero());
            }
        });
        helm::merge_values(&mut template, &own.to_json());
    }
    let both = json!([template, set.object.text("spec.templatePatch")]);
    let mut applications = Vec::new();
    for mut rendered in generators.templates.fill(&both, sets)? {
        let mut application = json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": {}});
        helm::merge_values(
            &mut application,
            &Some(rendered[0].take()).filter(Value::is_object).unwrap_or_else(|| json!({})),
        );
        if let Some(patch) = yaml::documents(rendered[1].as_str().unwrap_or_default()).next() {
            let patch = patch.map_err(|error| {
                Failure::at_word("templatePatch", format!("`templatePatch` gives no YAML: {}", error.message))
            })?;
            if patch.root.is_map() {
                helm::merge_values(&mut application, &patch.root.to_json());
            }
        }
        if let Some(metadata) = application["metadata"].as_object_mut().filter(|_| !set.namespace().is_empty()) {
            metadata.insert("namespace".to_owned(), set.namespace().into());
        }
        applications.push(application);
    }
    Ok(applications)
}
