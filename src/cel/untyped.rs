//! What can be said of an expression without a schema, as in a webhook's match conditions.

use ::cel::IdedExpr;
use ::cel::common::ast::{EntryExpr, Expr};

use super::{Problem, check, syntax};

/// The first words of dotted function and type names.
const NAMESPACES: &str = "format google ip jsonpatch lists net optional sets strings cel Object JSONPatch";

/// Why `source` surely does not compile: its syntax, or a name that is none of `variables`. Functions are not checked.
pub(crate) fn check_untyped(source: &str, variables: &[&str]) -> Option<String> {
    match syntax::parse(source) {
        Ok(expr) => undeclared(&expr, variables).map(|name| format!("`{name}` is not a variable")),
        Err(Problem::Refused(why)) => Some(why),
        Err(Problem::Unsupported(_)) => None,
    }
}

fn undeclared<'e>(expr: &'e IdedExpr, known: &[&'e str]) -> Option<&'e str> {
    match &expr.expr {
        Expr::Ident(name) => {
            let name = name.trim_start_matches('.');
            let built_in = NAMESPACES.split(' ').chain(check::TYPE_NAMES.split(' '));
            (!known.iter().copied().chain(built_in).any(|known| known == name)).then_some(name)
        }
        Expr::Select(select) => undeclared(&select.operand, known),
        Expr::Call(call) => {
            let bound = check::variables_bound_by(call);
            first(call.target.as_deref(), known).or_else(|| first(&call.args, &[known, &bound].concat()))
        }
        Expr::Comprehension(each) => undeclared(&each.iter_range, known)
            .or_else(|| undeclared(&each.loop_step, &[known, &[&each.iter_var, &each.accu_var]].concat())),
        Expr::List(list) => first(&list.elements, known),
        Expr::Map(map) => map.entries.iter().find_map(|entry| match &entry.expr {
            EntryExpr::MapEntry(entry) => first([&entry.key, &entry.value], known),
            EntryExpr::StructField(_) => None,
        }),
        Expr::Literal(_) | Expr::Struct(_) | Expr::Unspecified => None,
    }
}

fn first<'e>(parts: impl IntoIterator<Item = &'e IdedExpr>, known: &[&'e str]) -> Option<&'e str> {
    parts.into_iter().find_map(|part| undeclared(part, known))
}
