//! The expressions of built-in kinds: admission's conditions and policies, and device selectors.

use serde_json::{Value, json};

use super::types::Type;
use super::{Environment, Place, Problem, check, check_untyped};
use crate::schema::Schema;

/// What an expression must give.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Gives {
    Bool,
    /// Or what is known only at run time.
    BoolOrDyn,
    Text,
    TextOrNull,
    Anything,
}

/// The variables that an expression sees, each with its schema.
#[derive(Clone)]
pub(crate) struct Scope {
    variables: Vec<(&'static str, Schema)>,
    environment: Environment,
    /// A policy's variable has a type that we cannot tell.
    is_vague: bool,
}

fn schema(json: Value) -> Schema {
    serde_json::from_value(json).unwrap_or_default()
}

fn any() -> Value {
    json!({"x-kubernetes-int-or-string": true})
}

fn map_of(values: &Value) -> Value {
    json!({"type": "object", "additionalProperties": values})
}

/// An object with these strings, and the `others`.
fn object(strings: &str, mut others: Value) -> Value {
    strings.split_whitespace().for_each(|name| others[name] = json!({"type": "string"}));
    json!({"type": "object", "properties": others})
}

impl Scope {
    /// `namespaceObject` is not looked into.
    pub(crate) fn of_admission(environment: Environment) -> Self {
        let (kind, resource) = (object("group version kind", json!({})), object("group version resource", json!({})));
        let strings = json!({"type": "array", "items": {"type": "string"}});
        let user = object("username uid", json!({"groups": strings, "extra": map_of(&strings)}));
        let request = object(
            "subResource requestSubResource name operation",
            json!({"kind": kind, "requestKind": kind, "resource": resource, "requestResource": resource,
                "userInfo": user, "dryRun": {"type": "boolean"}, "options": any()}),
        );
        let namespace = object("apiVersion kind", json!({"metadata": any(), "spec": any(), "status": any()}));
        let variables = [("object", any()), ("oldObject", any()), ("request", request), ("namespaceObject", namespace)];
        Self { variables: variables.map(|(name, json)| (name, schema(json))).into(), environment, is_vague: false }
    }

    pub(crate) fn of_devices() -> Self {
        let by_domain = map_of(&map_of(&any()));
        let device =
            json!({"attributes": by_domain, "capacity": by_domain, "allowMultipleAllocations": {"type": "boolean"}});
        Self {
            variables: vec![("device", schema(object("driver", device)))],
            environment: Environment::ANY,
            is_vague: false,
        }
    }

    /// With `params` or `authorizer`.
    pub(crate) fn with(mut self, name: &'static str) -> Self {
        self.variables.push((name, schema(any())));
        self
    }

    pub(crate) fn without(mut self, name: &str) -> Self {
        self.variables.retain(|(own, _)| *own != name);
        self
    }

    /// Checks one of a policy's `variables`, and lets later expressions see it.
    pub(crate) fn declare(&mut self, name: &str, source: &str) -> Option<String> {
        let outcome = self.type_of(source);
        let own = match outcome.as_ref().map(String::as_str) {
            Ok("bool") => json!({"type": "boolean"}),
            Ok("int") => json!({"type": "integer"}),
            Ok("string") => json!({"type": "string"}),
            _ => any(),
        };
        self.is_vague |= own == any() && outcome.as_deref().ok() != Some("dyn");
        let problem = self.problem(source, outcome, Gives::Anything);
        if !self.variables.iter().any(|(own, _)| *own == "variables") {
            self.variables.push(("variables", schema(object("", json!({})))));
        }
        let mut declared = self.variables.iter_mut().filter(|(own, _)| *own == "variables");
        declared.next()?.1.properties.insert(name.to_owned(), schema(own));
        problem
    }

    /// Why the server would refuse it.
    pub(crate) fn check(&self, source: &str, gives: Gives) -> Option<String> {
        self.problem(source, self.type_of(source), gives)
    }

    fn type_of(&self, source: &str) -> Result<String, Problem> {
        // The checker knows neither of these libraries, and a variable's name is not escaped as a field's is.
        if ["authorizer", "cel.bind", "__"].iter().any(|word| source.contains(word)) {
            return Err(Problem::Unsupported(String::new()));
        }
        // `request.namespace` needs no escape in any release.
        let source = &source.replace("request.namespace", "request.name");
        let variables =
            self.variables.iter().map(|(name, schema)| ((*name).to_owned(), Type::of(Place::inner(schema))));
        check::type_of(source, variables.collect(), self.environment).map(|found| found.to_string())
    }

    fn problem(&self, source: &str, outcome: Result<String, Problem>, gives: Gives) -> Option<String> {
        let found = match outcome {
            Ok(found) => found,
            Err(Problem::Refused(why)) => return Some(why),
            Err(Problem::Unsupported(_)) => {
                return check_untyped(source, &Vec::from_iter(self.variables.iter().map(|(name, _)| *name)));
            }
        };
        match (gives, &*found) {
            (Gives::Anything, _) | (Gives::Bool | Gives::BoolOrDyn, "bool") | (Gives::BoolOrDyn, "dyn") => None,
            (Gives::Text | Gives::TextOrNull, "string") | (Gives::TextOrNull, "null") => None,
            (_, "dyn") if self.is_vague && source.contains("variables") => None,
            (Gives::Bool | Gives::BoolOrDyn, _) => Some(format!("it must give a bool, and gives {found}")),
            _ => Some(format!("it must give a string, and gives {found}")),
        }
    }
}
