//! Operators and functions: which overloads fit, and what they give.

use ::cel::IdedExpr;
use ::cel::common::ast::{self, CallExpr, LiteralValue, operators};

use super::{Checker, Extras, Typed, dotted_name, refuse};
use crate::cel::expr::{Element, Expr, Form, Selection};
use crate::cel::library::{self, CONVERSIONS, Overload};
use crate::cel::types::Type;
use crate::cel::value::Stop;
use crate::cel::{Meter, Pattern, Problem, eval};
use crate::go::regexp;
use crate::releases::Gate;

impl<'s> Checker<'s> {
    pub(super) fn call(&mut self, call: &CallExpr) -> Typed<'s> {
        let name = call.func_name.trim_start_matches('.');
        match (name, call.target.as_deref(), call.args.as_slice()) {
            (operators::LOGICAL_AND, _, [left, right]) => Ok((Form::And(self.conditions(left, right)?), Type::BOOL)),
            (operators::LOGICAL_OR, _, [left, right]) => Ok((Form::Or(self.conditions(left, right)?), Type::BOOL)),
            (operators::CONDITIONAL, _, [condition, then, otherwise]) => self.conditional(condition, then, otherwise),
            (
                operators::OPT_SELECT,
                _,
                [operand, IdedExpr { expr: ast::Expr::Literal(LiteralValue::String(field)), .. }],
            ) => self.select(operand, field, Selection::Optional),
            ("or" | "orValue", Some(first), [fallback]) => self.or_else(first, fallback, name == "orValue"),
            (_, Some(target), arguments) => self.method(name, target, arguments),
            (_, None, arguments) => self.function(name, None, arguments),
        }
    }

    fn conditions(&mut self, left: &IdedExpr, right: &IdedExpr) -> Result<Box<[Expr; 2]>, Problem> {
        Ok(Box::new([self.condition(left)?, self.condition(right)?]))
    }

    fn conditional(&mut self, condition: &IdedExpr, then: &IdedExpr, otherwise: &IdedExpr) -> Typed<'s> {
        let condition = self.condition(condition)?;
        let ((then, first), (otherwise, second)) = (self.check(then)?, self.check(otherwise)?);
        match first.join(&second) {
            Some(both) => Ok((Form::Conditional(Box::new([condition, then, otherwise])), both)),
            None => refuse(format!("the branches of `?:` differ in type: {first} and {second}")),
        }
    }

    fn or_else(&mut self, first: &IdedExpr, fallback: &IdedExpr, unwraps: bool) -> Typed<'s> {
        let ((first, optional), (fallback, other)) = (self.check(first)?, self.check(fallback)?);
        let inner = Type::Parameter(0);
        let (name, result) = if unwraps { ("orValue", inner.clone()) } else { ("or", inner.clone().optional()) };
        let mut bindings = [Type::Unbound, Type::Unbound];
        if !(inner.optional().accepts(&optional, &mut bindings) && result.accepts(&other, &mut bindings)) {
            return refuse(no_overload(name, &[optional, other]));
        }
        Ok((Form::OrElse { operands: Box::new([first, fallback]), unwraps }, result.bound(&bindings)))
    }

    fn method(&mut self, name: &str, target: &IdedExpr, arguments: &[IdedExpr]) -> Typed<'s> {
        if let Some(typed) = self.extension_macro(name, target, arguments) {
            return typed;
        }
        if let (
            "format",
            ast::Expr::Literal(template @ LiteralValue::String(text)),
            [IdedExpr { expr: ast::Expr::List(list), .. }],
        ) = (name, &target.expr, arguments)
            && list.optional_indices.is_empty()
            && self.environment.server_has(Gate::CelTemplateCheck)
        {
            let (values, types) = self.arguments(name, &list.elements)?;
            let (candidates, result) = self.resolve(name, true, &[Type::STRING, Type::Dyn])?;
            library::check_template(text, &types).map_err(Problem::Refused)?;
            let values = Form::List(values.into_iter().map(|value| Element { value, optional: false }).collect());
            let template = Expr::new(Form::Literal(template.clone()), &Type::STRING);
            return Ok((Form::Call(candidates, vec![template, Expr::new(values, &Type::Dyn.list())]), result));
        }
        match dotted_name(target).map(|prefix| format!("{prefix}.{name}")) {
            Some(qualified) if !library::overloads(&qualified).is_empty() => self.function(&qualified, None, arguments),
            _ => self.function(name, Some(target), arguments),
        }
    }

    fn function(&mut self, name: &str, target: Option<&IdedExpr>, arguments: &[IdedExpr]) -> Typed<'s> {
        if library::overloads(name).is_empty() || (name == library::ESCAPE_KEY && self.extras != Extras::Mutations) {
            return Err(self.environment.unknown_function(name));
        }
        let (mut arguments, types) = self.arguments(name, target.into_iter().chain(arguments))?;
        let (candidates, result) = self.resolve(name, target.is_some(), &types)?;
        self.uses.unknown_fields |= name == "dyn";
        prepare_literals(name, &candidates, &mut arguments)?;
        Ok((Form::Call(candidates, arguments), result))
    }

    fn arguments<'e>(
        &mut self,
        function: &str,
        written: impl IntoIterator<Item = &'e IdedExpr>,
    ) -> Result<(Vec<Expr>, Vec<Type<'s>>), Problem> {
        let was_in_format = self.in_format;
        self.in_format |= function == "format";
        let typed = written.into_iter().map(|argument| self.check(argument)).collect();
        self.in_format = was_in_format;
        typed
    }

    fn resolve(
        &self,
        name: &str,
        is_method: bool,
        types: &[Type<'s>],
    ) -> Result<(Vec<&'static Overload>, Type<'s>), Problem> {
        let (mut candidates, mut result, mut too_new) = (Vec::new(), None, None);
        for overload in library::overloads(name) {
            let mut bindings = [Type::Unbound, Type::Unbound];
            let fits = overload.is_method == is_method
                && overload.parameters.len() == types.len()
                && overload.parameters.iter().zip(types).all(|(wanted, given)| wanted.accepts(given, &mut bindings));
            if !fits {
                continue;
            }
            if let Some(Err(problem)) =
                overload.gate.map(|gate| self.environment.require(format_args!("`{name}`"), gate))
            {
                too_new = Some(problem);
                continue;
            }
            let found = overload.result.bound(&bindings);
            let is_open = if types.contains(&Type::Dyn) { Type::Dyn } else { Type::Unbound };
            // To the server, no two overloads leave the same thing unbound.
            let is_same = |earlier| earlier == found && found != Type::Unbound.optional();
            result = Some(if result.is_none_or(is_same) { found } else { is_open });
            candidates.push(overload);
        }
        match result {
            Some(result) => Ok((candidates, result)),
            None => Err(too_new.unwrap_or_else(|| Problem::Refused(no_overload(name, types)))),
        }
    }
}

fn no_overload(name: &str, types: &[Type<'_>]) -> String {
    let types: Vec<String> = types.iter().map(Type::to_string).collect();
    format!("`{}` does not take ({})", name.replace(['_', '@'], ""), types.join(", "))
}

/// Refuses the literal arguments that can only fail, and has a literal pattern compiled once.
fn prepare_literals(name: &str, candidates: &[&Overload], arguments: &mut [Expr]) -> Result<(), Problem> {
    match (name, arguments) {
        ("matches" | "find" | "findAll", [_, argument, ..]) => {
            if let Form::Literal(LiteralValue::String(source)) = &argument.form {
                regexp::check(source).or_else(|why| refuse(format!("Go cannot compile its pattern: {why}")))?;
                argument.form = Form::Pattern(Pattern::new(source));
            }
        }
        (_, [Expr { form: Form::Literal(literal), .. }]) if CONVERSIONS.contains(&name) => {
            if let Err(Stop::Error(why)) = (candidates[0].run)(&[eval::literal(literal)], &mut Meter::default()) {
                return refuse(why.into_owned());
            }
        }
        _ => {}
    }
    Ok(())
}
