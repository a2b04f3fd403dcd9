//! A MutatingAdmissionPolicy and its binding for each CRD, which let it take decimals as it is.

use indexmap::IndexMap;
use serde_json::Value as Json;

use super::Patched;
use super::emit::{KUSTOMIZATION, by_crd, component};
use crate::base::{Error, Result, Step, wording};
use crate::crd::policy::{GROUP, KIND, Target, only_for_versions};
use crate::crd::{Field, INT_OR_STRING};
use crate::releases::{Gate, Gates};
use crate::yaml::Node;

/// The server's limits are a little higher: on the length of an expression, and on how deep its parts nest.
const LONGEST_CONDITION: usize = 99_000;
const MOST_LOOPS: usize = 20;
const MOST_STEPS: usize = 100;
const LONGEST_NAME: usize = 253;

const NAME_PREFIX: &str = "decimals.";
const NAME_REFERENCES: &str = "name-references.yaml";

#[derive(Debug, Clone, PartialEq)]
pub(super) struct CrdPolicy {
    pub crd: String,
    group: String,
    plural: String,
    served: Vec<String>,
    /// Each with the served versions in which it is a Quantity.
    targets: IndexMap<Target, Vec<String>>,
    condition: String,
}

impl CrdPolicy {
    pub(super) fn new(crd: &Node) -> Self {
        let listed = crd.list("spec.versions").iter().filter(|version| version.is_set("served"));
        let only = crd.find("spec.version").filter(|_| crd.list("spec.versions").is_empty());
        let served = listed.map(|version| version.text("name")).chain(only.and_then(Node::as_str));
        let [crd, group, plural] = ["metadata.name", "spec.group", "spec.names.plural"].map(|at| crd.text(at).into());
        Self {
            crd,
            group,
            plural,
            served: served.map(Into::into).collect(),
            targets: IndexMap::new(),
            condition: String::new(),
        }
    }

    pub(super) fn count_fields(&self) -> usize {
        self.targets.values().map(Vec::len).sum()
    }

    /// `version` is `None` for a schema that all versions share. The error reads after "because".
    pub(super) fn add(&mut self, field: &Field, version: Option<&str>) -> Result<(), &'static str> {
        let versions: Vec<String> =
            self.served.iter().filter(|it| version.is_none_or(|own| own == *it)).cloned().collect();
        let holders = || field.lineage().filter(|it| matches!(it.step, Some(Step::Items | Step::Values)));
        if versions.is_empty() {
            return Ok(());
        } else if !field.is_set(INT_OR_STRING) && !matches!(field.text("type"), "" | "string") {
            return Err("its schema takes no string");
        } else if holders().count() > MOST_LOOPS || field.lineage().count() > MOST_STEPS {
            return Err("it is nested too deeply for CEL");
        } else if field.lineage().filter_map(Field::key).any(|key| wording::printable(key) != key) {
            return Err("the server cannot write a JSON Patch to a name with control characters");
        }
        let meets_null = holders().filter_map(|it| it.parent).any(|holder| holder.is_set("nullable"));
        let target = Target { route: field.route(), meets_null };
        if !self.targets.contains_key(&target) {
            let more = format!("{}{}", if self.condition.is_empty() { "" } else { " ||\n" }, target.condition());
            if self.condition.len() + more.len() > LONGEST_CONDITION {
                return Err("the policy's condition has grown as long as the server allows");
            }
            self.condition += &more;
        }
        self.targets.entry(target).or_default().extend(versions);
        Ok(())
    }

    fn text(&self, version: &str) -> String {
        let Self { crd, group, plural, served, .. } = self;
        let head = |kind: &str| {
            format!("apiVersion: {GROUP}/{version}\nkind: {kind}\nmetadata:\n  name: {NAME_PREFIX}{crd}\n")
        };
        let block =
            |text: &str, indent: usize| text.lines().map(|line| format!("{:indent$}{line}\n", "")).collect::<String>();
        let list =
            |words: &[String]| wording::printable_json(&Json::from(words).to_string()).replace("\",\"", "\", \"");
        let mut text =
            format!("---\n# Puts decimals in the Quantity fields of {crd} in quotes: 1.5 becomes \"1.5\".\n");
        text += &head(KIND);
        text += "spec:\n  failurePolicy: Ignore\n  reinvocationPolicy: IfNeeded\n";
        text += "  matchConstraints:\n    matchPolicy: Exact\n    resourceRules:\n    - operations: [CREATE, UPDATE]\n";
        text +=
            &format!("      apiGroups: {}\n      apiVersions: {}\n", list(std::slice::from_ref(group)), list(served));
        text += &format!("      resources: {}\n", list(&[plural.clone(), format!("{plural}/status")]));
        // Without it, requests that need no change would fail for the seconds in which a new CRD is not in the spec.
        text += &format!(
            "  matchConditions:\n  - name: holds-a-decimal\n    expression: |-\n{}",
            block(&self.condition, 6)
        );
        text += "  mutations:\n";
        for (target, versions) in &self.targets {
            let mutation = match versions.len() < served.len() {
                true => only_for_versions(&target.mutation(), versions),
                false => target.mutation(),
            };
            text += &format!("  - patchType: JSONPatch\n    jsonPatch:\n      expression: |-\n{}", block(&mutation, 8));
        }
        text + &format!("---\n{}spec:\n  policyName: {NAME_PREFIX}{crd}\n", head(&format!("{KIND}Binding")))
    }
}

/// The version of the API that a release has such policies in.
pub(crate) fn api_version(gates: Gates) -> Result<&'static str> {
    match (gates.has(Gate::MutatingPolicyStable), gates.has(Gate::MutatingPolicyBeta)) {
        (true, _) => Ok("v1"),
        (_, true) => Ok("v1beta1"),
        _ => {
            let (first, chosen) = (Gate::MutatingPolicyBeta.since(), gates.minor);
            Err(Error::new(format_args!("a {KIND} needs Kubernetes 1.{first} or later, and 1.{chosen} is chosen (-k)")))
        }
    }
}

/// A policy and its binding for each CRD that has a Quantity, as a file name and its content.
pub(crate) fn policies(files: &[Patched], api_version: &str) -> Result<Vec<(String, String)>> {
    let write = |(crd, policy): (&str, &CrdPolicy)| match NAME_PREFIX.len() + crd.len() {
        0..=LONGEST_NAME => Ok((format!("{crd}.policy.yaml"), policy.text(api_version))),
        _ => Err(Error::at(crd, "the name is too long to name a policy after")),
    };
    by_crd(files, "policy", |file| &file.report.policies, |policy| &policy.crd)?.into_iter().map(write).collect()
}

/// The files of a kustomize component that adds `policies`.
pub(crate) fn policy_component(mut policies: Vec<(String, String)>) -> Vec<(String, String)> {
    let resources = policies.iter().map(|(name, _)| format!("- {name}\n"));
    let kustomization = component("resources", resources) + &format!("configurations:\n- {NAME_REFERENCES}\n");
    let references = format!(
        "# Keeps each binding on its policy under a name prefix or suffix.\nnameReference:\n- kind: {KIND}\n  \
         fieldSpecs:\n  - kind: {KIND}Binding\n    path: spec/policyName\n"
    );
    policies.extend([(NAME_REFERENCES.to_owned(), references), (KUSTOMIZATION.to_owned(), kustomization)]);
    policies
}
