//! What a chart is told of the cluster.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use regex::{Captures, Regex};

use crate::base::Gvk;
use crate::catalog::Catalog;
use crate::crd;
use crate::manifest::Reader;
use crate::workspace::builds::builder::Builder;
use crate::workspace::builds::tools::Stop;

/// An action that asks for API versions.
static QUESTION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{\{[^{}]*APIVersions[^{}]*\}\}").expect("a valid pattern"));
/// `"GROUP/VERSION"`, perhaps with a kind.
static NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""(([a-z0-9.-]+)/v\d[a-z0-9]*(/\w+)?)""#).expect("a valid pattern"));

#[derive(Clone)]
pub(in crate::workspace) struct Capabilities {
    pub(in crate::workspace::builds) version: Option<String>,
    /// Each API version that is served, alone and with each of its kinds.
    names: BTreeSet<String>,
}

impl Capabilities {
    pub(in crate::workspace) fn of(catalog: &Catalog) -> Self {
        let mut capabilities =
            Self { version: catalog.kubernetes.map(|version| version.tag()), names: BTreeSet::new() };
        for (gvk, _) in catalog.kinds.iter().filter(|(_, kind)| kind.resource.is_some() && !kind.off_by_default) {
            capabilities.add(&format!("{}/{}", gvk.api_version(), gvk.kind));
        }
        capabilities
    }

    fn add(&mut self, kind: &str) {
        self.names.extend(kind.rsplit_once('/').map(|(api_version, _)| api_version.to_owned()));
        self.names.insert(kind.to_owned());
    }

    pub(in crate::workspace) fn flags(&self) -> Vec<String> {
        let version = self.version.iter().map(|version| format!("--kube-version={version}"));
        // Linux takes 128 KiB for one argument.
        let names = Vec::from_iter(self.names.iter().map(String::as_str));
        version.chain(names.chunks(200).map(|names| format!("--api-versions={}", names.join(",")))).collect()
    }

    /// `helm template` claims every API version that Kubernetes ever had, and no flag takes one away. So the template
    /// asks for another name in the place of each that is not served. `None` if it asks for none such.
    pub(super) fn without_removed(&self, template: &str) -> Option<String> {
        if !template.contains("APIVersions") {
            return None;
        }
        let rename = |name: &Captures| {
            let is_removed = name.get(3).is_none() && is_built_in(&name[2]) && !self.names.contains(&name[1]);
            if is_removed { format!("\"not.served/{}\"", &name[1]) } else { name[0].to_owned() }
        };
        let changed = QUESTION.replace_all(template, |question: &Captures| {
            // A name that is also the action's result must stay.
            if question[0].contains("ternary") {
                rename_asked(&question[0], &rename)
            } else {
                NAME.replace_all(&question[0], rename).into_owned()
            }
        });
        (changed != template).then(|| changed.into_owned())
    }
}

fn rename_asked(question: &str, rename: &dyn Fn(&Captures) -> String) -> String {
    let only_after_has = |name: &Captures| {
        let before = &question[..name.get_match().start()];
        if before.trim_end().ends_with(".Has") { rename(name) } else { name[0].to_owned() }
    };
    NAME.replace_all(question, only_after_has).into_owned()
}

fn is_built_in(group: &str) -> bool {
    Gvk::new(group, "v1", "").is_kubernetes()
}

/// Of each release, with the kinds of the CRDs that were named and of those in the input's files.
pub(in crate::workspace::builds) fn capabilities_of<'b>(builder: &'b Builder) -> Result<&'b [Capabilities], Stop> {
    let all = builder.capabilities.get_or_init(|| {
        let mut kinds = builder.options.named_kinds.to_vec();
        for text in builder.to_check.iter().map(|file| builder.text(file)).filter(|text| text.contains(crd::KIND)) {
            for object in Reader::default().objects_in(&text).filter(|object| crd::is_crd(&object.node)) {
                kinds.extend(crd::served_kinds(&object.node));
            }
        }
        let mut all = Vec::new();
        for release in 0..builder.options.releases {
            let mut capabilities = Capabilities::of(builder.options.catalogs.of_release(release)?);
            for kind in &kinds {
                capabilities.add(kind);
            }
            all.push(capabilities);
        }
        Ok(all)
    });
    all.as_deref().map_err(Stop::clone)
}

/// Those that templates ask a cluster for, and that a CRD would bring.
pub(in crate::workspace) fn asked_for(texts: impl Iterator<Item = Arc<str>>) -> Vec<String> {
    let mut names = BTreeSet::new();
    for text in texts.filter(|text| text.contains("APIVersions")) {
        for name in QUESTION.find_iter(&text).flat_map(|question| NAME.captures_iter(question.as_str())) {
            if name[2].contains('.') && !is_built_in(&name[2]) && !Gvk::new(&name[2], "v1", "").is_openshift() {
                names.insert(name[1].to_owned());
            }
        }
    }
    names.into_iter().collect()
}
