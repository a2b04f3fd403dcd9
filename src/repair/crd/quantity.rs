//! Lets a Quantity take `1.5`.

use serde_json::{Value as Json, json};

use super::int_or_string::is_so_by_format;
use super::{Context, Proposal, Repair};
use crate::base::{Step, Topic};
use crate::crd::quantity::{FENCED_PATTERN, are_described_by, fence, is_described_by, is_generated_pattern};
use crate::crd::{Field, INT_OR_STRING, PRESERVES};
use crate::go::regexp;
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
            CEL cannot see an untyped field, so one that a rule needs is left alone; `--emit admission-policy` \
            serves it instead. A field whose author's own pattern takes no decimal is left alone too. Other \
            generators write a Quantity as they write an IntOrString. One is patched if it has Kubernetes' own \
            description, or stands in a copy of a Kubernetes type. The rest are listed as candidates, and patched when \
            named with `--quantity`, or under `--candidates`.",
    },
    propose,
};

/// What is left to users of a Quantity that cannot lose its type.
pub(crate) const WAYS_ROUND: &str =
    "users can quote a decimal there, as \"1.5\", and `--emit admission-policy` has the server do that for them";

/// The last words of the names of IntOrStrings: ports, counts of things and shares of them.
const COUNTS: &str = "port ports surge unavailable available unhealthy healthy generation version revision replicas \
    count pods nodes percent percentage partition disrupted code";

fn propose(field: &Field, context: &mut Context) -> Option<Proposal> {
    let is_named = context.named_for == Some(ID);
    let declared = field.non_zero("type").and_then(Node::as_str);
    if !is_named && !matches!(declared, None | Some("string")) {
        return None;
    }
    let is_union =
        field.is_set(INT_OR_STRING) || field.find("anyOf").is_some_and(lists_types) || is_so_by_format(field);
    if declared.is_none() && !is_union && field.is_set(PRESERVES) && field.text("pattern") == FENCED_PATTERN {
        return None;
    }
    let is_generated = declared.is_none() && is_union && patterns(field).any(is_generated_pattern);
    let is_copied = || {
        let map = field.parent.filter(|_| field.step == Some(Step::Values));
        is_described_by(field.text("description"))
            || map.is_some_and(|map| are_described_by(map.text("description")))
            || (context.is_copied_quantity)(field)
    };
    let is_certain = is_named || is_generated || (is_union && is_copied());
    if !is_certain {
        let why = candidate(field, is_union).filter(|_| whole_number_pattern(field).is_none())?;
        if !context.takes_candidates {
            return Some(Proposal::Candidate(why));
        }
    }
    if matches!(declared, Some("object" | "array" | "boolean")) || field.is_set("properties") {
        return Some(Proposal::Mistaken("is not a number or a string; a map's values end in `.*`, a list's in `[*]`"));
    }
    if let Some(pattern) = whole_number_pattern(field).filter(|_| !is_named) {
        return Some(Proposal::Leave(format!(
            "is left as it is, because its own pattern `{pattern}` takes no decimal"
        )));
    }
    Some(match context.needs.as_mut().and_then(|needs| needs.rule_for(field)) {
        Some(rule) => {
            Proposal::Leave(format!("is left as it is, because the CEL rule `{rule}` needs its type; {WAYS_ROUND}"))
        }
        None => Proposal::Retype(edits(field)),
    })
}

fn patterns<'f>(field: &'f Field) -> impl Iterator<Item = &'f str> {
    field.list("allOf").iter().chain([field.node]).filter_map(|part| part.get("pattern")?.as_str())
}

/// A pattern of the author's own that refuses every decimal, which a number would get past.
fn whole_number_pattern<'f>(field: &'f Field) -> Option<&'f str> {
    let units = ["", "m", "k", "M", "G", "T", "P", "E", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
    let decimals =
        || ["0.5", "1.5", "1.25", "0.125", "100.5"].into_iter().flat_map(|n| units.map(|it| [n, it].concat()));
    let refuses_all =
        |pattern: &&str| regexp::compile(pattern).is_ok_and(|it| !decimals().any(|text| it.is_match(&text)));
    patterns(field).filter(|pattern| !is_generated_pattern(pattern)).find(refuses_all)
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
        let last_word = &name[name.rfind(|c: char| c.is_uppercase() || c == '-' || c == '_').unwrap_or(0)..];
        let is_count =
            COUNTS.split(' ').any(|word| last_word.trim_start_matches(['-', '_']).eq_ignore_ascii_case(word));
        let description = field.text("description").to_lowercase();
        let is_share =
            ["percentage", "%"].iter().any(|sign| description.contains(sign)) && !description.contains("quantit");
        return (!is_count && !is_share)
            .then_some("is an integer or a string, which may be a Quantity or an IntOrString");
    }
    let is_resource_list = field.step == Some(Step::Values) && matches!(name, "limits" | "requests");
    let has_suffixes = field.text("pattern").contains("KMGT") || is_described_by(field.text("description"));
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
