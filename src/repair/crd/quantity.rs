//! Lets a Quantity take `1.5`.

use serde_json::{Value as Json, json};

use super::{Context, Proposal, Repair};
use crate::base::{Step, Topic};
use crate::crd::quantity::{FENCED_PATTERN, fence, is_generated_pattern};
use crate::crd::{Field, INT_OR_STRING, PRESERVES, RULES};
use crate::yaml::Node;
use crate::yaml::splice::Edit;

pub(crate) const ID: &str = "quantity";

pub(super) const REPAIR: Repair = Repair {
    topic: Topic {
        id: ID,
        summary: "A Quantity in a CRD takes decimals such as `cpu: 1.5`",
        details: "controller-gen writes a Quantity as an integer or a string, so a custom resource refuses the `1.5` \
            that a Pod takes. A CRD cannot say \"number or string\", so the field loses its type and is fenced: \
            `minProperties: 1` with `maxProperties: 0` shuts out objects, the same counts of items shut out lists, \
            and `not` shuts out booleans. The pattern stays, with an integer exponent.\n\n\
            CEL cannot see an untyped field, so one that a rule needs is left alone; users can quote the value \
            there. Other generators' quantities look like any IntOrString or string: they are listed as candidates, \
            and patched when named with `--quantity`.",
    },
    propose,
};

const COST_WARNING: &str = "is required in a list or map without a size limit, so once it is untyped the server \
    estimates a higher cost for the CEL rules above it; if it refuses the CRD for that, set a limit or use --leave";

fn propose(field: &Field, context: &mut Context) -> Option<Proposal> {
    let is_named = context.named_for == Some(ID);
    let declared = field.non_zero("type").and_then(Node::as_str);
    if !is_named && !matches!(declared, None | Some("string")) {
        return None;
    }
    let mut patterns = field.list("allOf").iter().chain([field.node]).filter_map(|part| part.get("pattern")?.as_str());
    let has_generated_pattern = patterns.any(is_generated_pattern);
    let is_union = field.is_set(INT_OR_STRING) || field.find("anyOf").is_some_and(lists_types);
    if declared.is_none() && !is_union && field.is_set(PRESERVES) && field.text("pattern") == FENCED_PATTERN {
        return None;
    }
    let is_generated = declared.is_none() && is_union && has_generated_pattern;
    if !is_named && !is_generated {
        return candidate(field, is_union).map(Proposal::Candidate);
    }
    if matches!(declared, Some("object" | "array" | "boolean")) || field.is_set("properties") {
        return Some(Proposal::Mistaken("is not a number or a string; a map's values end in `.*`, a list's in `[*]`"));
    }
    Some(match context.needs.rule_for(field) {
        Some(rule) => Proposal::Leave(format!(
            "is left as it is, because the CEL rule `{rule}` needs its type; users can quote a decimal there: \"1.5\""
        )),
        None => Proposal::Edit { edits: edits(field), warning: raises_rule_cost(field).then_some(COST_WARNING) },
    })
}

/// Whether an `anyOf` only lists numeric and string types.
fn lists_types(any_of: &Node) -> bool {
    let is_type = |branch: &Node| {
        let name = branch.get("type").and_then(Node::as_str);
        branch.entries().len() == 1 && matches!(name, Some("integer" | "number" | "string"))
    };
    any_of.items().len() > 1 && any_of.items().iter().all(is_type)
}

fn candidate(field: &Field, is_union: bool) -> Option<&'static str> {
    // The nearest key: `limits` for `limits.*`.
    let name = field.lineage().find_map(Field::key).unwrap_or_default();
    if is_union {
        // Kubernetes' own IntOrStrings are ports and counts of pods.
        let is_known =
            matches!(name, "port" | "ports" | "maxSurge" | "maxUnavailable" | "minAvailable") || name.ends_with("Port");
        return (!is_known).then_some("is an integer or a string, which may be a Quantity or an IntOrString");
    }
    let is_resource_list = field.step == Some(Step::Values) && matches!(name, "limits" | "requests");
    let has_suffixes = field.text("pattern").contains("KMGT");
    (field.text("type") == "string" && (is_resource_list || has_suffixes))
        .then_some("is a string that looks like a Quantity, though its controller may not decode a number")
}

fn edits(field: &Field) -> Vec<Edit> {
    let lists_types_itself = field.find("anyOf").is_some_and(lists_types);
    // The server would hold a number to a `format` that is meant for strings.
    let typing = ["anyOf", "type", "format", INT_OR_STRING].into_iter();
    let typing = typing.filter(|key| field.find(key).is_some() && (*key != "anyOf" || lists_types_itself));
    let mut edits: Vec<Edit> = typing.map(Edit::remove).collect();

    // The field's own constraints stay, in `allOf` where the fence takes their keyword.
    let old_branches: Vec<Json> = field.list("allOf").iter().map(Node::to_json).collect();
    let mut branches: Vec<Json> = field.list("allOf").iter().filter_map(own_constraints).collect();
    let own_pattern = field.find("pattern").and_then(Node::as_str).filter(|pattern| !is_generated_pattern(pattern));
    branches.extend(own_pattern.map(|pattern| json!({"pattern": pattern})));
    branches.extend(field.find("not").map(|not| json!({"not": not.to_json()})));
    if branches != old_branches {
        edits.push(Edit { key: "allOf".to_owned(), value: (!branches.is_empty()).then(|| branches.into()) });
    }

    edits.push(Edit::set("pattern", FENCED_PATTERN));
    edits.extend(fence().map(|(key, value)| Edit::set(key, value)));
    edits
}

/// A branch of `allOf` without what the generator put there, if anything else is in it.
fn own_constraints(branch: &Node) -> Option<Json> {
    let is_generated = |key: &str, value: &Node| match key {
        "anyOf" => lists_types(value),
        "pattern" => value.as_str().is_some_and(is_generated_pattern),
        _ => key == INT_OR_STRING,
    };
    let own = branch.entries().iter().filter(|entry| !is_generated(&entry.key, &entry.value));
    let own: serde_json::Map<_, _> = own.map(|entry| (entry.key.to_string(), entry.value.to_json())).collect();
    (!own.is_empty()).then(|| own.into())
}

/// The server bounds a list by how many of its smallest items fit in a request, and an untyped field adds nothing to
/// an item's smallest size.
fn raises_rule_cost(field: &Field) -> bool {
    let is_required = |field: &Field| {
        let required = field.parent.map_or(&[][..], |parent| parent.list("required"));
        required.iter().any(|name| name.as_str().map(Step::Field) == field.step)
    };
    let is_unbounded = |field: &Field| match (field.step, field.parent) {
        (Some(Step::Items), Some(list)) => list.find("maxItems").is_none(),
        (Some(Step::Values), Some(map)) => map.find("maxProperties").is_none(),
        _ => false,
    };
    field.lineage().any(|field| field.is_set(RULES)) && field.lineage().any(is_unbounded) && is_required(field)
}
