//! The CEL expressions that built-in objects hold.

use crate::cel::{Gives, Scope};
use crate::rule::Rule;
use crate::server::Faults;
use crate::yaml::Node;

pub(in crate::server) fn compile_all(holder: &Node, path: &str, scope: &Scope, gives: Gives, faults: &mut Faults) {
    holder.each(path, &mut |expression| {
        let source = expression.text("").trim();
        if !source.is_empty()
            && let Some(problem) = scope.check(source, gives)
        {
            report(expression, &problem, faults);
        }
    });
}

pub(in crate::server) fn report(expression: &Node, problem: &str, faults: &mut Faults) {
    faults.error(Rule::CelExpression, expression, format!("{} does not compile: {problem}", faults.name(expression)));
}
