//! What Flux does to each object that kustomize has printed: it fills in variables, and adds its common metadata.

use std::cell::{Cell, OnceCell};
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::references::{data_of, is_secret};
use super::version;
use crate::base::wording;
use crate::go::envsubst::{self, BadExpression, Variable};
use crate::manifest::variables::is_opted_out;
use crate::rule::Rule;
use crate::server::Severity;
use crate::workspace::builds::builder::Builder;
use crate::workspace::builds::known::{Known, Reference};
use crate::workspace::builds::recipe::{Recipe, Seen};
use crate::workspace::builds::{Build, Remark};
use crate::workspace::deployer::Deployer;
use crate::yaml::{self, Node};

const HOW_TO_ESCAPE: &str = "write `$${` for text that is no variable, or annotate the object with \
    `kustomize.toolkit.fluxcd.io/substitute: disabled`";

#[derive(Default)]
struct Variables {
    /// `None` for a value that only the cluster knows.
    values: IndexMap<String, Option<String>>,
    /// The cluster may have more.
    are_open: bool,
    /// It is certain that Flux substitutes at all.
    are_used: bool,
}

fn holders(deployer: &Seen) -> impl Iterator<Item = (&Node<'_>, Reference<'_>)> {
    deployer
        .object
        .list("spec.postBuild.substituteFrom")
        .iter()
        .map(move |entry| (entry, Reference::of(entry, deployer)))
}

/// Whether no later build can give it others.
pub(in crate::workspace::builds) fn has_its_variables(known: &Known, recipe: &Recipe) -> bool {
    recipe.deployer.iter().all(|deployer| holders(deployer).all(|(_, reference)| known.is_settled(reference, deployer)))
}

fn variables(builder: &Builder, known: &Known, deployer: &Seen, build: &mut Build) -> Variables {
    let mut variables = Variables::default();
    for (entry, reference) in holders(deployer) {
        let Some(holder) = known.find(builder, reference, deployer) else {
            variables.are_open = true;
            variables.are_used |= entry.flag("optional") != Some(true);
            continue;
        };
        for (name, value) in data_of(&holder) {
            let value = value.filter(|value| !holder.is_open(value)).map(|value| value.replace('\n', ""));
            build.caveats.secrets.extend(value.clone().filter(|_| is_secret(&holder)));
            variables.values.insert(name, value);
        }
        build.caveats.secrets.extend(holder.caveats.secrets.iter().cloned());
        build.providers.push(holder);
    }
    for entry in deployer.object.map("spec.postBuild.substitute") {
        // Anything but a string is the Kustomization's own fault.
        let value = entry.value.as_str().filter(|value| !deployer.is_open(value));
        variables.values.insert(entry.key.to_string(), value.map(|value| value.replace('\n', "")));
    }
    variables.are_used |=
        !variables.values.is_empty() || deployer.object.text("spec.postBuild.substituteStrategy") == "Always";
    variables
}

pub(in crate::workspace::builds) fn after_build(builder: &Builder, known: &Known, build: &mut Build) -> Vec<Remark> {
    let recipe = Arc::clone(&build.recipe);
    let is_of_flux = matches!(recipe.deployed_by(), Some(Deployer::Kustomization | Deployer::HelmRelease));
    let Some((deployer, printed)) = recipe.deployer.as_ref().zip(build.output().cloned()).filter(|_| is_of_flux) else {
        return Vec::new();
    };
    let variables = variables(builder, known, deployer, build);
    let mut steps =
        Steps { builder, deployer, build, variables, remarks: Vec::new(), is_open: false, is_strict: OnceCell::new() };
    steps.check_names();
    let mut text = String::with_capacity(printed.len());
    let mut copied = 0;
    for (part, document) in yaml::parts(&printed) {
        if let Some(changed) = document.ok().and_then(|it| steps.object(&it.root, &printed[part.range()])) {
            text.extend([&printed[copied..part.range().start], &changed]);
            copied = part.range().end;
        }
    }
    let Steps { remarks, is_open, .. } = steps;
    if copied > 0 {
        build.outcome = Ok((text + &printed[copied..]).into());
    }
    build.caveats.has_open_variables |= is_open;
    build.is_stopped = remarks.iter().any(|remark| remark.severity == Severity::Error);
    remarks
}

struct Steps<'a> {
    builder: &'a Builder<'a>,
    deployer: &'a Seen,
    build: &'a Build,
    variables: Variables,
    remarks: Vec<Remark>,
    /// Some variable has stayed as it is.
    is_open: bool,
    is_strict: OnceCell<bool>,
}

impl Steps<'_> {
    fn tell(&mut self, rule: Rule, object: &Node, word: &str, message: &str, help: Option<String>) {
        let spot = self.builder.workspace.spot_of_text(self.build, object, word);
        let message = format!("{message}, which stops {}", self.build.name());
        self.remarks.extend(spot.map(|spot| Remark::error(rule, spot, message).with_help(help)));
    }

    fn check_names(&mut self) {
        let is_identifier = |name: &str| {
            name.is_ascii() && name.chars().all(envsubst::is_name_character) && !name.starts_with(char::is_numeric)
        };
        for name in self.variables.values.keys().filter(|name| !is_identifier(name)) {
            let message = format!("`{name}` is no name for a variable, which stops {}", self.build.name());
            self.remarks.extend(
                self.builder
                    .workspace
                    .anchor_of(self.build, Some(name))
                    .map(|spot| Remark::error(Rule::BadSubstitution, spot, message)),
            );
        }
    }

    /// Its new text, if that differs.
    fn object(&mut self, object: &Node, text: &str) -> Option<String> {
        let spec = self.deployer.object.get("spec")?;
        let is_built_by_kustomize = self.build.recipe.deployed_by() == Some(Deployer::Kustomization);
        let is_encrypted = object.text("kind") == "Secret" && object.is_set("sops.mac");
        if is_built_by_kustomize && is_encrypted && spec.get("decryption").is_none() && !self.build.lacks_values() {
            let help = "give it `spec.decryption`".to_owned();
            self.tell(
                Rule::RenderFailed,
                object,
                "sops:",
                "this Secret is still encrypted when it is applied",
                Some(help),
            );
        }
        let substitutes =
            (self.variables.are_used || self.variables.are_open) && text.contains('$') && !is_opted_out(object);
        let filled = if substitutes { self.fill(object, text) } else { None };
        let Some(common) = spec.non_zero("commonMetadata").filter(|_| object.get("metadata").is_some_and(Node::is_map))
        else {
            return filled;
        };
        let text = filled.as_deref().unwrap_or(text);
        let mut json = yaml::documents(text).next()?.ok()?.root.to_json();
        for key in ["labels", "annotations"] {
            for entry in common.map(key) {
                if let pairs @ (Value::Null | Value::Object(_)) =
                    &mut json["metadata"].as_object_mut()?.entry(key).or_insert(Value::Null)
                {
                    pairs[&*entry.key] = entry.value.to_json();
                }
            }
        }
        // The separator, and Helm's comment on the template.
        let heading =
            text.split_inclusive('\n').take_while(|line| line.starts_with(['#', '\n']) || line.trim_end() == "---");
        Some(heading.collect::<String>() + &yaml::to_text(&json))
    }

    fn fill(&mut self, object: &Node, text: &str) -> Option<String> {
        let is_open = Cell::new(false);
        // A parent's patch may have brought it, and only the cluster knows what the parent has put in its place.
        let is_of_parent = |name: &str| {
            self.deployer.is_open("${") && self.deployer.object.to_json().to_string().contains(&format!("${{{name}}}"))
        };
        let lookup = |name: &str| match self.variables.values.get(name) {
            Some(Some(value)) => Variable::Set(value),
            None if !self.variables.are_open && !is_of_parent(name) => Variable::Unset,
            _ => {
                is_open.set(true);
                Variable::Unknown(format!("${{{name}}}"))
            }
        };
        let mut expansion = match envsubst::expand(text, &lookup) {
            Ok(expansion) => expansion,
            Err(BadExpression(start)) => {
                self.is_open = true;
                self.tell_of_bad_expression(object, &text[start..]);
                return None;
            }
        };
        let has_unset = !expansion.unset.is_empty();
        let stops = has_unset && *self.is_strict.get_or_init(|| version::is_strict(self.builder, &self.build.recipe));
        if has_unset && !stops {
            let or_empty = |name: &str| match lookup(name) {
                Variable::Unset => Variable::Set(""),
                known => known,
            };
            expansion.text = envsubst::expand(text, &or_empty).map(|lenient| lenient.text).unwrap_or_default();
        }
        self.is_open |= is_open.get() || stops;
        for name in IndexSet::<&String>::from_iter(&expansion.unset) {
            self.tell_of_unset(object, name, stops);
        }
        if expansion.text != text && yaml::documents(&expansion.text).any(|document| document.is_err()) {
            self.is_open = true;
            let message = "this object is no YAML once its variables are filled in";
            self.tell(Rule::BadSubstitution, object, "${", message, None);
            return None;
        }
        Some(expansion.text)
    }

    /// `rest` is the object's text from the `${` on.
    fn tell_of_bad_expression(&mut self, object: &Node, rest: &str) {
        if self.variables.are_used {
            let name = rest[2..].split(|c| !envsubst::is_name_character(c)).next().unwrap_or_default();
            let word: String = rest.chars().take(name.chars().count() + 3).collect();
            let help = Some(HOW_TO_ESCAPE.to_owned());
            self.tell(Rule::BadSubstitution, object, word.trim_end(), "Flux cannot parse this `${…}`", help);
        }
    }

    fn tell_of_unset(&mut self, object: &Node, name: &str, stops: bool) {
        let known = self.variables.values.keys().map(String::as_str);
        let help = wording::did_you_mean(name, known).unwrap_or_else(|| HOW_TO_ESCAPE.to_owned());
        let word = format!("${{{name}");
        let lack = format!("the variable `{name}` has no value");
        if stops {
            self.tell(Rule::UnsetVariable, object, &word, &lack, Some(help));
        } else if !crate::crd::is_crd(object)
            && let Some(spot) = self.builder.workspace.spot_of_text(self.build, object, &word)
        {
            let message = format!("{lack}, so {} makes it empty, and stops from Flux 2.9 on", self.build.name());
            self.remarks.push(Remark::warning(Rule::UnsetVariable, spot, message).with_help(help));
        }
    }
}
