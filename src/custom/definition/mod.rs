//! What the server would refuse in a CRD. It reads the document itself, since a bad schema may not deserialize.

mod written;

use super::checks::{crd_default, crd_list, crd_names, crd_rule, crd_schema, crd_structure, crd_versions};
use super::resource::{Compiled, is_implicit_field};
use crate::catalog::Catalog;
use crate::cel::Place;
use crate::schema::Schema;
use crate::validate::{Context, Faults, Severity};
use crate::yaml::{Node, Span};
pub(super) use written::{Step, Written};

/// Something that the server would refuse. The message holds no line numbers.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct DefinitionFault {
    pub path: String,
    pub span: Span,
    pub rule: &'static str,
    pub message: String,
}

/// The errors that [`check_definition`] finds, for no server version in particular.
pub(crate) fn definition_faults(crd: &Node) -> Vec<DefinitionFault> {
    let catalog = Catalog::default();
    let mut faults = Faults::new(crd);
    let cx = Context {
        catalog: &catalog,
        group: "",
        version: "",
        kind: "",
        openshift_is_old: false,
        refuses_millibytes: false,
    };
    check_definition(crd, &cx, &mut faults);
    let errors = faults.finish(|fault| fault.severity == Severity::Error).into_iter();
    errors
        .map(|fault| DefinitionFault { path: fault.path, span: fault.span, rule: fault.rule, message: fault.message })
        .collect()
}

/// Checks a `v1` or `v1beta1` CRD, beyond the fields and types that its own schema describes.
pub(crate) fn check_definition(crd: &Node, cx: &Context, faults: &mut Faults) {
    let Some(spec) = crd.get("spec") else { return };
    let is_beta = crd.text("apiVersion").ends_with("/v1beta1");
    crd_names::check(crd, spec, is_beta, faults);
    crd_versions::check(spec, is_beta, cx, faults);
    let must_be_structural = !is_beta || spec.get("preserveUnknownFields").and_then(Node::as_bool) == Some(false);
    let versions = spec.list("versions").iter().map(|version| (version, "schema"));
    for (holder, field) in versions.chain(is_beta.then_some((spec, "validation"))) {
        let Some(root) = holder.at(&[field, "openAPIV3Schema"]).filter(|root| root.is_map()) else { continue };
        let errors_before = count_errors(faults);
        crd_schema::check_root(root, holder.at(&["subresources", "status"]).is_some_and(Node::is_map), faults);
        check_keywords(root, faults);
        if must_be_structural {
            crd_structure::check(root, faults);
            // Defaults and rules mean nothing until the schema around them is sound.
            if count_errors(faults) == errors_before {
                find_typed_parts(root, Site { is_root: true, ..Site::default() }, cx, faults);
            }
        }
    }
}

fn count_errors(faults: &Faults) -> usize {
    faults.iter().filter(|fault| fault.severity == Severity::Error).count()
}

fn check_keywords(schema: &Node, faults: &mut Faults) {
    crd_schema::check(schema, faults);
    crd_list::check(schema, faults);
    schema.skeleton().map(|(_, child)| child).chain(schema.branches()).for_each(|child| check_keywords(child, faults));
}

/// Where a node stands in a version's schema.
#[derive(Clone, Copy, Default)]
pub(super) struct Site {
    pub is_root: bool,
    /// Below a resource's `apiVersion`, `kind` or `metadata`.
    pub in_metadata: bool,
    /// Below a map's values, where the server does not look at defaults.
    pub in_map: bool,
    /// Below the items of a list that has no keys, so that an item has no earlier self.
    pub in_plain_list: bool,
}

impl Site {
    fn below(self, parent: &Node, step: Step) -> Self {
        let is_resource = self.is_root || parent.has("x-kubernetes-embedded-resource");
        let inner = Self { is_root: false, ..self };
        match step {
            Step::Field(name) => {
                Self { in_metadata: self.in_metadata || (is_resource && is_implicit_field(name)), ..inner }
            }
            Step::Values => Self { in_map: true, ..inner },
            Step::Items => {
                Self { in_plain_list: self.in_plain_list || parent.text("x-kubernetes-list-type") != "map", ..inner }
            }
        }
    }
}

/// Deserializes only the parts that have a default or a rule.
fn find_typed_parts(written: &Node, site: Site, cx: &Context, faults: &mut Faults) {
    if written.present("default").is_none() && !written.has("x-kubernetes-validations") {
        return written
            .skeleton()
            .for_each(|(step, child)| find_typed_parts(child, site.below(written, step), cx, faults));
    }
    // What does not deserialize has a finding from the CRD's own schema.
    if let Ok(schema) = serde_json::from_value::<Schema>(super::without_descriptions(written)) {
        check_typed(written, &schema, site, &Compiled::new(&schema), cx, faults);
    }
}

fn check_typed(written: &Node, schema: &Schema, site: Site, compiled: &Compiled, cx: &Context, faults: &mut Faults) {
    let place = if site.is_root { Place::root(schema) } else { Place::inner(schema) };
    crd_default::check(written, place, site, compiled, cx, faults);
    crd_rule::check(written, place, site, cx, faults);
    for (step, child) in written.skeleton() {
        let typed = match step {
            Step::Field(name) => schema.properties.get(name),
            Step::Values => schema.additional_properties.as_deref(),
            Step::Items => schema.items.as_deref(),
        };
        typed.into_iter().for_each(|typed| check_typed(child, typed, site.below(written, step), compiled, cx, faults));
    }
}
