//! A Flux HelmRelease.

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::json;

use super::references::{self, data_of, is_secret};
use crate::base::files::sha256_hex;
use crate::source::charts::ChartAddress;
use crate::workspace::builds::builder::Builder;
use crate::workspace::builds::known::{Known, Reference};
use crate::workspace::builds::recipe::{Chart, Layer, Recipe, Release, Seen};
use crate::workspace::builds::{Failure, helm};
use crate::workspace::chart;
use crate::yaml::{self, Node, Span, Value};

/// Helm's limit on a release's name.
const LONGEST_NAME: usize = 53;

pub(in crate::workspace::builds) fn has_remote_chart(release: &Seen) -> bool {
    release.object.text("spec.chart.spec.sourceRef.kind") == "HelmRepository"
        || release.object.text("spec.chartRef.kind") == "OCIRepository"
}

pub(in crate::workspace::builds) fn helm_release(builder: &Builder, known: &Known, deployer: &Arc<Seen>) -> Recipe {
    Recipe::of(deployer, |recipe| {
        let object = &deployer.object;
        if let Some(cluster) = object.find("spec.kubeConfig") {
            recipe.destination = cluster.to_json().to_string();
        }
        let mut release = Finder { builder, known, deployer }.chart()?;
        recipe.caveats.secrets.append(&mut release.secrets);
        release.name = name_of(deployer);
        release.namespace =
            object.non_zero("spec.targetNamespace").map_or(deployer.namespace(), |it| it.text("")).to_owned();
        release.flags.extend(flags_of(object).map(str::to_owned));
        for renderer in object.list("spec.postRenderers").iter().filter_map(|it| it.non_zero("kustomize")) {
            let fields = renderer.entries().iter().filter(|entry| ["patches", "images"].contains(&&*entry.key));
            release.post_renderers.push(fields.map(|entry| (&*entry.key, entry.value.to_json())).collect());
        }
        let is_open = deployer.is_open(&release.name) || deployer.is_open(&release.namespace);
        let outcome = add_values(builder, known, deployer, recipe, &mut release);
        helm::assign(builder, recipe, release);
        if is_open { Err(Failure::elsewhere("its name has a variable that only the cluster knows")) } else { outcome }
    })
}

fn name_of(deployer: &Seen) -> String {
    let name = match (deployer.object.text("spec.releaseName"), deployer.object.text("spec.targetNamespace")) {
        ("", "") => deployer.name().to_owned(),
        ("", namespace) => format!("{namespace}-{}", deployer.name()),
        (name, _) => name.to_owned(),
    };
    match name.get(..LONGEST_NAME - 13).filter(|_| name.len() > LONGEST_NAME) {
        Some(start) => format!("{start}-{}", &sha256_hex(name.as_bytes())[..12]),
        None => name,
    }
}

fn flags_of(object: &Node) -> impl Iterator<Item = &'static str> {
    let is_on = |path| object.flag(path) == Some(true);
    let flags = [
        ("--include-crds", object.text("spec.install.crds") != "Skip" && !is_on("spec.install.skipCRDs")),
        ("--skip-tests", !is_on("spec.test.enable")),
        ("--no-hooks", is_on("spec.install.disableHooks") && is_on("spec.upgrade.disableHooks")),
        (
            "--skip-schema-validation",
            is_on("spec.install.disableSchemaValidation") || is_on("spec.upgrade.disableSchemaValidation"),
        ),
    ];
    flags.into_iter().filter(|(_, is_wanted)| *is_wanted).map(|(flag, _)| flag)
}

struct Finder<'a> {
    builder: &'a Builder<'a>,
    known: &'a Known,
    deployer: &'a Seen,
}

impl Finder<'_> {
    fn source(&self, entry: &Node, asker: &Seen) -> Result<Arc<Seen>, Failure> {
        references::source(self.builder, self.known, asker, Reference::of(entry, asker))
    }

    /// A release with nothing but its chart.
    fn chart(&self) -> Result<Release, Failure> {
        let Some(entry) = self.deployer.object.find("spec.chartRef") else {
            return self.of_template(self.deployer.object.find("spec.chart.spec"), self.deployer);
        };
        if entry.text("kind") == "ExternalArtifact" {
            let spec = json!({"chart": ".", "sourceRef": entry.to_json()});
            return self.of_template(Some(&Node::from_json(&spec, entry.span)), self.deployer);
        }
        let source = self.source(entry, self.deployer)?;
        match entry.text("kind") {
            "HelmChart" => self.of_template(source.object.find("spec"), &source),
            "OCIRepository" => {
                let version = ["digest", "semver", "tag"]
                    .iter()
                    .find_map(|key| source.object.find("spec.ref")?.non_zero(key)?.quantity_text());
                // A tag has `_` for the `+` of a version.
                let version = version.unwrap_or_default().replace('_', "+");
                let release = self.remote(&source, "", if version == "latest" { "" } else { &version })?;
                Ok(Release { has_revision: true, ..release })
            }
            kind => Err(Failure::elsewhere(format!("only the cluster has the chart of its {kind}"))),
        }
    }

    /// `spec` is that of a HelmChart, or of a release's template for one.
    fn of_template(&self, spec: Option<&Node>, asker: &Seen) -> Result<Release, Failure> {
        let (spec, entry) = spec
            .and_then(|spec| Some((spec, spec.find("sourceRef")?)))
            .ok_or_else(|| Failure::elsewhere("it names no chart"))?;
        let name = spec.text("chart");
        let own_values = spec.find("valuesFile").into_iter().chain(spec.list("valuesFiles")).map(|file| file.text(""));
        if entry.text("kind") == "HelmRepository" {
            let version = spec.find("version").and_then(Node::quantity_text).unwrap_or_default();
            let release = self.remote(&*self.source(entry, asker)?, name, &version)?;
            let within =
                own_values.filter(|file| !file.contains("..")).map(|file| PathBuf::from(file.trim_start_matches('/')));
            return Ok(Release { own_values: within.collect(), ..release });
        }
        let checkout = references::checkout(self.builder, self.known, asker, entry, name)?;
        let folder = checkout.own_path(self.builder, name, asker)?;
        if name.ends_with(".tgz") {
            return Err(Failure::elsewhere("its chart is packed"));
        } else if !self.builder.workspace.files.is_file(&folder.join(chart::FILE)) {
            return Err(Failure::at_word(name, format!("`{name}` has no {}", chart::FILE)));
        }
        let mut release = Release::new(Chart::Local(folder), "", "");
        release.has_revision = spec.text("reconcileStrategy") == "Revision";
        for file in own_values {
            match checkout.path(self.builder, file, asker) {
                Err(_) if spec.flag("ignoreMissingValuesFiles") == Some(true) => {}
                found => release.own_values.push(found?),
            }
        }
        Ok(release)
    }

    fn remote(&self, source: &Seen, name: &str, version: &str) -> Result<Release, Failure> {
        let url = source.object.text("spec.url");
        if source.is_open(&format!("{url}{version}")) || self.deployer.is_open(&format!("{name}{version}")) {
            return Err(Failure::elsewhere("its chart's address has a variable that only the cluster knows"));
        }
        let address = ChartAddress {
            is_plain_http: source.object.flag("spec.insecure") == Some(true),
            ..ChartAddress::new(url, name, version)
        };
        let needs_login = ["spec.secretRef", "spec.certSecretRef", "spec.serviceAccountName"]
            .iter()
            .any(|key| source.object.is_set(key))
            || !["", "generic"].contains(&source.object.text("spec.provider"));
        let secrets = source.caveats.secrets.clone();
        Ok(Release { needs_login, secrets, ..Release::new(Chart::Remote(address), "", "") })
    }
}

fn add_values(
    builder: &Builder,
    known: &Known,
    deployer: &Seen,
    recipe: &mut Recipe,
    release: &mut Release,
) -> Result<(), Failure> {
    let mut values = json!({});
    for entry in deployer.object.list("spec.valuesFrom") {
        let reference = Reference { namespace: deployer.namespace(), ..Reference::of(entry, deployer) };
        let holder = known.find(builder, reference, deployer);
        let key = entry.non_zero("valuesKey").map_or(chart::VALUES, |key| key.text(""));
        let path = entry.text("targetPath");
        let is_optional = entry.flag("optional") == Some(true);
        let text = match holder.as_ref().map(|holder| data_of(holder).into_iter().rfind(|(own, _)| own == key)) {
            Some(None) if is_optional => continue,
            Some(None) => {
                return Err(Failure::at_word(
                    reference.name,
                    format!("{} {} has no key `{key}`", reference.kind, reference.name),
                ));
            }
            Some(Some((_, text))) => text,
            None => None,
        };
        let Some((holder, text)) = holder.zip(text) else {
            if path.is_empty() {
                recipe.caveats.lacks_values = true;
            } else {
                recipe.caveats.has_open_variables = true;
                release.layers.push(Layer::Text(path.to_owned(), "${unknown}".to_owned()));
            }
            continue;
        };
        recipe.caveats.has_open_variables |= holder.is_open(&text);
        recipe.caveats.secrets.extend(holder.caveats.secrets.iter().cloned());
        if path.is_empty() {
            let Some(mut root) = map_in(&text) else {
                let cause = format!("`{key}` of {} {} is no map in YAML", reference.kind, reference.name);
                return Err(Failure::at_word(reference.name, cause));
            };
            helm::merge_values(&mut values, &root.to_json());
            if is_secret(&holder) {
                root.visit_mut(&mut |node| recipe.caveats.secrets.extend(node.as_str().map(str::to_owned)));
            }
        } else {
            recipe.caveats.secrets.extend(is_secret(&holder).then(|| text.trim().trim_matches(['"', '\'']).to_owned()));
            release.layers.push(at_path(path, &text, entry.flag("literal") == Some(true), is_secret(&holder)));
        }
        recipe.providers.push(holder);
    }
    if let Some(own) = deployer.object.find("spec.values").filter(|own| own.is_map()) {
        helm::merge_values(&mut values, &own.to_json());
    }
    release.layers.insert(0, Layer::Inline(values));
    Ok(())
}

/// An empty text gives an empty map.
fn map_in(text: &str) -> Option<Node<'_>> {
    match yaml::documents(text).next().transpose().ok()? {
        Some(document) if !document.root.is_null() => Some(document.root).filter(Node::is_map),
        _ => Some(Node::new(Value::Map(Vec::new()), Span::default())),
    }
}

fn at_path(path: &str, text: &str, is_literal: bool, is_secret: bool) -> Layer {
    let is_quoted = ['"', '\''].iter().any(|quote| text.starts_with(*quote) && text.ends_with(*quote));
    let is_typed = text.parse::<i64>().is_ok() || ["true", "false", "null"].contains(&text);
    if is_literal || (is_secret && !is_quoted && !is_typed) {
        Layer::Text(path.to_owned(), text.to_owned())
    } else if is_quoted {
        Layer::Text(path.to_owned(), text.trim_matches(['"', '\'']).to_owned())
    } else {
        Layer::Set("--set", format!("{path}={text}"))
    }
}
