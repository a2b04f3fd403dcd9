//! The MutatingAdmissionPolicy that turns `1.5` into `"1.5"` before a stock CRD sees it.

use serde_json::Value as Json;

use crate::base::{Route, Step, pointer_token, wording};

pub(crate) const GROUP: &str = "admissionregistration.k8s.io";
pub(crate) const KIND: &str = "MutatingAdmissionPolicy";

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
                text += &pointer_token(name);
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
    let versions = Json::from(versions).to_string();
    format!("request.kind.version in {} ?\n{mutation}\n: []", wording::printable_json(&versions))
}
