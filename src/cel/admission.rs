//! The expressions of built-in kinds: admission's conditions and policies, and device selectors.

use super::check::{Extras, JSON_PATCH, OBJECT};
use super::expr::Expr;
use super::library::ORDERED;
use super::types::Type::{self, Dyn, Simple};
use super::{Environment, Problem, check, check_untyped};

/// What an expression must give.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Gives {
    Bool,
    /// Or what is known only at run time.
    BoolOrDyn,
    Text,
    TextOrNull,
    Object,
    JsonPatches,
    Anything,
}

/// The variables that an expression sees, and the fields of their types.
#[derive(Clone)]
pub(crate) struct Scope {
    variables: Vec<(String, Type<'static>)>,
    environment: Environment,
    extras: Extras,
    /// A policy's variable has a type that we cannot tell.
    is_vague: bool,
}

impl Scope {
    /// A row has the type whose fields it names, or `""` for variables; the names; and the type of each.
    fn new<const N: usize>(rows: [(&str, &str, Type<'static>); N], environment: Environment) -> Self {
        let mut variables = Vec::new();
        for (holder, names, declared) in rows {
            let dot = if holder.is_empty() { "" } else { "." };
            variables.extend(names.split(' ').map(|name| ([holder, dot, name].concat(), declared.clone())));
        }
        Self { variables, environment, extras: Extras::None, is_vague: false }
    }

    pub(crate) fn of_admission(environment: Environment) -> Self {
        let rows = [
            ("", "object oldObject", Dyn),
            ("", "request", Simple("Request")),
            ("", "namespaceObject", Simple("Namespace")),
            ("Authorizer", "requestResource", Simple("ResourceCheck")),
            ("Request", "name namespace operation subResource requestSubResource", Type::STRING),
            ("Request", "kind requestKind", Simple("GroupVersionKind")),
            ("Request", "resource requestResource", Simple("GroupVersionResource")),
            ("Request", "userInfo", Simple("UserInfo")),
            ("Request", "dryRun", Type::BOOL),
            ("Request", "options", Dyn),
            ("GroupVersionKind", "group version kind", Type::STRING),
            ("GroupVersionResource", "group version resource", Type::STRING),
            ("UserInfo", "username uid", Type::STRING),
            ("UserInfo", "groups", Type::STRING.list()),
            ("UserInfo", "extra", by_name(Type::STRING.list())),
            ("Namespace", "metadata", Simple("NamespaceMetadata")),
            ("Namespace", "spec", Simple("NamespaceSpec")),
            ("Namespace", "status", Simple("NamespaceStatus")),
            ("NamespaceMetadata", "name generateName namespace UID resourceVersion", Type::STRING),
            ("NamespaceMetadata", "labels annotations", by_name(Type::STRING)),
            ("NamespaceMetadata", "creationTimestamp deletionTimestamp", Simple("timestamp")),
            ("NamespaceMetadata", "generation deletionGracePeriodSeconds", Type::INT),
            ("NamespaceMetadata", "finalizers", Type::STRING.list()),
            ("NamespaceSpec", "finalizers", Type::STRING.list()),
            ("NamespaceStatus", "phase", Type::STRING),
            ("NamespaceStatus", "conditions", Simple("NamespaceCondition").list()),
            ("NamespaceCondition", "type status reason message", Type::STRING),
            ("NamespaceCondition", "lastTransitionTime", Simple("timestamp")),
        ];
        Self::new(rows, environment)
    }

    /// For a policy that the server has taken. `Session` has the variables in this order.
    pub(super) fn of_policy() -> Self {
        let mut scope = Self::of_admission(Environment::ANY).with("params").with("authorizer").mutating();
        scope.variables.push(("variables".to_owned(), Simple("Variables")));
        scope
    }

    pub(crate) fn mutating(self) -> Self {
        Self { extras: Extras::Mutations, ..self }
    }

    pub(crate) fn of_devices() -> Self {
        let rows = [
            ("", "device", Simple("Device")),
            ("Device", "driver", Type::STRING),
            ("Device", "attributes", by_name(by_name(Dyn))),
            ("Device", "capacity", by_name(by_name(Simple("Quantity")))),
            ("Device", "allowMultipleAllocations", Type::BOOL),
        ];
        Self { extras: Extras::Bindings, ..Self::new(rows, Environment::ANY) }
    }

    /// With `params` or `authorizer`.
    pub(crate) fn with(mut self, name: &str) -> Self {
        self.variables.push((name.to_owned(), if name == "authorizer" { Simple("Authorizer") } else { Dyn }));
        self
    }

    pub(crate) fn without(mut self, name: &str) -> Self {
        self.variables.retain(|(own, _)| own != name);
        self
    }

    /// Checks one of a policy's `variables`, and lets later expressions see it.
    pub(crate) fn declare(&mut self, name: &str, source: &str) -> Option<String> {
        let outcome = self.type_of(source);
        let own = outcome.as_ref().map_or(Dyn, as_variable);
        self.is_vague |= outcome.is_err();
        let problem = self.problem(source, outcome, Gives::Anything);
        if !self.variables.iter().any(|(known, _)| known == "variables") {
            self.variables.push(("variables".to_owned(), Simple("Variables")));
        }
        self.variables.push((format!("Variables.{name}"), own));
        problem
    }

    /// Why the server would refuse it.
    pub(crate) fn check(&self, source: &str, gives: Gives) -> Option<String> {
        self.problem(source, self.type_of(source), gives)
    }

    fn type_of(&self, source: &str) -> Result<Type<'static>, Problem> {
        Ok(check::compile_in(source, self.variables.clone(), self.environment, self.extras)?.1)
    }

    pub(super) fn lower(&self, source: &str) -> Result<Expr, Problem> {
        Ok(check::compile_in(source, self.variables.clone(), self.environment, self.extras)?.0)
    }

    fn problem(&self, source: &str, outcome: Result<Type<'_>, Problem>, gives: Gives) -> Option<String> {
        let found = match outcome {
            Ok(found) => found,
            Err(Problem::Refused(why)) => return Some(why),
            Err(Problem::Unsupported(_)) => {
                return check_untyped(source, &Vec::from_iter(self.variables.iter().map(|(name, _)| &**name)));
            }
        };
        match (gives, &found) {
            (Gives::Anything, _) | (Gives::Bool | Gives::BoolOrDyn, Simple("bool")) => None,
            (Gives::Text | Gives::TextOrNull, Simple("string")) | (Gives::TextOrNull, Simple("null")) => None,
            (Gives::Object, Simple(OBJECT)) => None,
            (Gives::JsonPatches, Type::List(items)) if **items == Simple(JSON_PATCH) => None,
            _ if found.is_open() && (gives == Gives::BoolOrDyn || (self.is_vague && source.contains("variables"))) => {
                None
            }
            (Gives::Bool | Gives::BoolOrDyn, _) => Some(format!("it must give a bool, and gives {found}")),
            (Gives::Object, _) => Some(format!("it must give an `{OBJECT}`, and gives {found}")),
            (Gives::JsonPatches, _) => Some(format!("it must give a list of `{JSON_PATCH}`, and gives {found}")),
            _ => Some(format!("it must give a string, and gives {found}")),
        }
    }
}

fn by_name(values: Type<'_>) -> Type<'_> {
    Type::map(Type::STRING, values)
}

/// Of a variable's type, the server keeps only the scalars, lists and maps.
fn as_variable(found: &Type<'_>) -> Type<'static> {
    match found {
        Simple(name) if ORDERED.contains(name) || *name == "null" => Simple(name),
        Type::List(items) => as_variable(items).list(),
        Type::Map(keys, values) => Type::map(as_variable(keys), as_variable(values)),
        _ => Dyn,
    }
}
