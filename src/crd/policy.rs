//! The MutatingAdmissionPolicy that turns `1.5` into `"1.5"` before a stock CRD sees it: its CEL, and what that does.

use serde_json::Value as Json;

use crate::base::{Gvk, Route, Step, wording};
use crate::schema::{Schema, Types};
use crate::yaml::{Node, Value};

pub(crate) const GROUP: &str = "admissionregistration.k8s.io";
pub(crate) const KIND: &str = "MutatingAdmissionPolicy";

/// A mutation that is only for some versions is this, their list, [`THEN`], the mutation and [`ELSE`].
const IF_VERSION: &str = "request.kind.version in ";
const THEN: &str = " ?\n";
const ELSE: &str = "\n: []";

/// The fields at one route of a custom resource.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Target {
    pub route: Route,
    /// A list or map on the way may be null.
    pub meets_null: bool,
}

/// A list or map on the way to a target, as CEL.
struct Leg {
    range: String,
    /// What a turn of the loop over it calls the index or key, and the value.
    variables: String,
}

/// JSON's `2.0` is a double too, and is left to the server.
fn is_decimal(value: &str) -> String {
    format!("type({value}) == double && {value} != double(int({value}))")
}

impl Target {
    /// The lists and maps on the way, then a field's JSON Pointer and its value.
    fn way(&self) -> (Vec<Leg>, String, String) {
        let (mut legs, mut pointer, mut value) = (Vec::new(), Vec::new(), "object".to_owned());
        let mut text = String::new();
        let or = |value: String, empty: &str| match (value.contains('?'), value.contains("[?")) {
            // After an index, the server would take the fallback's type for the field's.
            (_, true) => format!("{value}.orValue(dyn({empty}))"),
            (true, _) => format!("{value}.orValue({empty})"),
            _ => value,
        };
        for step in self.route.steps() {
            text.push('/');
            if let Step::Field(name) = step {
                text += &name.replace('~', "~0").replace('/', "~1");
                value += &crate::cel::optional_selection(name);
                continue;
            }
            let depth = legs.len() + 1;
            let (empty, key, spell) = match step {
                Step::Values => ("{}", format!("k{depth}"), "jsonpatch.escapeKey"),
                _ => ("[]", format!("i{depth}"), "string"),
            };
            pointer.extend([Json::from(std::mem::take(&mut text)).to_string(), format!("{spell}({key})")]);
            let range = or(std::mem::replace(&mut value, format!("v{depth}")), empty);
            let range = if self.meets_null { format!("({range} == null ? {empty} : {range})") } else { range };
            legs.push(Leg { range, variables: format!("{key}, {value}") });
        }
        pointer.extend((!text.is_empty()).then(|| Json::from(text).to_string()));
        (legs, pointer.join(" + "), or(value, "0"))
    }

    /// True if any of the fields holds a number that is not written as an integer.
    pub(crate) fn condition(&self) -> String {
        let (legs, _, value) = self.way();
        let exists = |inner, Leg { range, variables }: &Leg| format!("{range}.exists({variables}, {inner})");
        legs.iter().rfold(format!("type({value}) == double"), exists)
    }

    /// It gathers the fields by their pointers, since a list of lists cannot be flattened, and replaces each decimal.
    pub(crate) fn mutation(&self) -> String {
        let (legs, pointer, value) = self.way();
        let mut text = String::new();
        for (depth, Leg { range, variables }) in legs.iter().enumerate() {
            text += &format!("{range}.transformMapEntry({variables},\n{}", "  ".repeat(depth + 1));
        }
        text += &format!("{{{pointer}: {value}}}{}\n", ")".repeat(legs.len()));
        text += &format!(".transformList(path, v, {},\n", is_decimal("v"));
        text + r#"  JSONPatch{op: "replace", path: path, value: string(v)})"#
    }
}

pub(crate) fn only_for_versions(mutation: &str, versions: &[String]) -> String {
    format!("{IF_VERSION}{}{THEN}{mutation}{ELSE}", wording::printable_json(&Json::from(versions).to_string()))
}

/// A policy as it was read. Its mutations count if they are ours, word for word.
pub(crate) struct DecimalPolicy {
    /// Each rule's groups, versions and resources.
    rules: Vec<[Vec<String>; 3]>,
    /// Each on one line, with the versions that it is limited to.
    mutations: Vec<(String, Option<Vec<String>>)>,
}

impl DecimalPolicy {
    /// Those in a document, which may be a List.
    pub(crate) fn all_in(root: &Node) -> Vec<Self> {
        let members = crate::manifest::members(root).into_iter();
        let policies = members.filter(|member| member.kind == KIND && Gvk::group_of(member.api_version) == GROUP);
        policies.map(|member| Self::read(member.node)).collect()
    }

    fn read(policy: &Node) -> Self {
        let words = |rule: &Node, key| rule.list(key).iter().map(|word| word.text("").to_owned()).collect();
        let rules = policy.list("spec.matchConstraints.resourceRules").iter();
        let mutations = policy.list("spec.mutations").iter().map(|mutation| {
            let text = mutation.text("jsonPatch.expression").trim();
            let limited = text.strip_prefix(IF_VERSION).and_then(|rest| rest.strip_suffix(ELSE)?.split_once(THEN));
            let (versions, text) = limited.unwrap_or(("", text));
            (wording::on_one_line(text), serde_json::from_str(versions).ok())
        });
        Self {
            rules: rules.map(|rule| ["apiGroups", "apiVersions", "resources"].map(|key| words(rule, key))).collect(),
            mutations: mutations.collect(),
        }
    }

    pub(crate) fn quotes(&self, gvk: &Gvk, plural: &str, route: &Route) -> bool {
        let names = |words: &[String], word: &str| words.iter().any(|it| it == word || it == "*");
        let matches = |[groups, versions, resources]: &[Vec<String>; 3]| {
            names(groups, &gvk.group) && names(versions, &gvk.version) && names(resources, plural)
        };
        let is_among_mutations = |meets_null| {
            let wanted = wording::on_one_line(&Target { route: route.clone(), meets_null }.mutation());
            let mut same = self.mutations.iter().filter(|(text, _)| *text == wanted);
            same.any(|(_, versions)| versions.as_ref().is_none_or(|versions| names(versions, &gvk.version)))
        };
        self.rules.iter().any(matches) && [false, true].into_iter().any(is_among_mutations)
    }
}

/// Only such an object can be changed by a policy of ours.
pub(crate) fn holds_decimal(node: &Node) -> bool {
    matches!(node.value, Value::Float(_)) || node.children().any(holds_decimal)
}

/// Puts decimals in quotes wherever `is_quoted` says so. It is asked only about those that the schema would refuse.
pub(crate) fn admit(object: &mut Node, schema: &Schema, is_quoted: &dyn Fn(&Route) -> bool) {
    quote(object, schema, &mut Route::default(), is_quoted);
}

fn quote(node: &mut Node, schema: &Schema, route: &mut Route, is_quoted: &dyn Fn(&Route) -> bool) {
    let mut descend = |step: Step<&str>, node: &mut Node| {
        if let Some(schema) = schema.below(step) {
            route.0.push(step.owned());
            quote(node, schema, route, is_quoted);
            route.0.pop();
        }
    };
    match &mut node.value {
        Value::List(items) => {
            for item in items {
                descend(Step::Items, item);
            }
        }
        Value::Map(entries) => {
            for entry in entries {
                let is_field = schema.properties.contains_key(&*entry.key);
                descend(if is_field { Step::Field(&*entry.key) } else { Step::Values }, &mut entry.value);
            }
        }
        Value::Float(number)
            if number.fract() != 0.0 && (schema.int_or_string || schema.types == Types::STRING) && is_quoted(route) =>
        {
            node.value = Value::String(crate::go::spell_float(*number).into());
        }
        _ => {}
    }
}
