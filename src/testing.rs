//! What unit tests share.

use proptest::test_runner::{Config, RngSeed};

use crate::base::Input;

/// The same cases on every run, and no regression files.
pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// A CRD for each kind, whose `spec` has an integer `watts`.
pub(crate) fn crds(group: &str, kinds: &[&str]) -> Input {
    let crd = |kind: &&str| {
        let spec = "{type: object, properties: {spec: {type: object, properties: {watts: {type: integer}}}}}";
        format!(
            "\n---\n{{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, spec: {{group: {group}, \
             scope: Cluster, names: {{kind: {kind}, plural: many}}, versions: [{{name: v1, served: true, \
             storage: true, schema: {{openAPIV3Schema: {spec}}}}}]}}}}"
        )
    };
    Input { name: "crds".into(), bytes: kinds.iter().map(crd).collect::<String>().into() }
}
