//! Macros that bind variables.

use ::cel::IdedExpr;
use ::cel::common::ast::{self, ComprehensionExpr, LiteralValue, operators};

use super::{Checker, Extras, Typed, dotted_name, refuse};
use crate::cel::Problem;
use crate::cel::expr::{Form, Loop, LoopKind};
use crate::cel::library::ORDERED;
use crate::cel::types::Type;
use crate::releases::Gate;

/// A loop as written.
struct Macro<'e> {
    kind: LoopKind,
    range: &'e IdedExpr,
    first: &'e str,
    second: Option<&'e str>,
    filter: Option<&'e IdedExpr>,
    body: &'e IdedExpr,
}

impl<'e> Macro<'e> {
    /// Undoes the parser's expansion of a standard macro, which would copy the result list at every turn.
    fn recover(expansion: &'e ComprehensionExpr) -> Option<Self> {
        let call = |expr: &'e IdedExpr| match &expr.expr {
            ast::Expr::Call(call) => Some((call.func_name.as_str(), call.args.as_slice())),
            _ => None,
        };
        let appended = |addition: &'e IdedExpr| match &call(addition)?.1.last()?.expr {
            ast::Expr::List(list) => list.elements.first(),
            _ => None,
        };
        let counts = matches!(expansion.accu_init.expr, ast::Expr::Literal(LiteralValue::Int(_)));
        let (kind, filter, body) = match call(&expansion.loop_step)? {
            (operators::LOGICAL_AND, [_, body]) => (LoopKind::All, None, body),
            (operators::LOGICAL_OR, [_, body]) => (LoopKind::Exists, None, body),
            (operators::CONDITIONAL, [body, ..]) if counts => (LoopKind::ExistsOne, None, body),
            (operators::CONDITIONAL, [filter, step, _]) => (LoopKind::ToList, Some(filter), appended(step)?),
            _ => (LoopKind::ToList, None, appended(&expansion.loop_step)?),
        };
        Some(Self { kind, range: &expansion.iter_range, first: &expansion.iter_var, second: None, filter, body })
    }
}

fn variable_name(expr: &IdedExpr) -> Result<&str, Problem> {
    if let ast::Expr::Ident(name) = &expr.expr {
        Ok(name)
    } else {
        refuse("a macro's variable must be a plain name".into())
    }
}

fn extension_kind(name: &str, arguments: usize) -> Option<LoopKind> {
    Some(match (name, arguments) {
        ("sortBy", 2) => LoopKind::SortBy,
        ("all", 3) => LoopKind::All,
        ("exists", 3) => LoopKind::Exists,
        ("exists_one" | "existsOne", 3) => LoopKind::ExistsOne,
        ("transformList", 3 | 4) => LoopKind::ToList,
        ("transformMap", 3 | 4) => LoopKind::ToMap,
        ("transformMapEntry", 3 | 4) => LoopKind::ToEntries,
        _ => return None,
    })
}

/// Empty unless the call is one of the macros that the parser leaves alone.
pub(in crate::cel) fn variables_bound_by(call: &ast::CallExpr) -> Vec<&str> {
    let count = match extension_kind(&call.func_name, call.args.len()) {
        Some(LoopKind::SortBy) => 1,
        Some(_) => 2,
        None => usize::from(matches!(call.func_name.as_str(), "optMap" | "optFlatMap" | "bind")),
    };
    call.args.iter().take(count).filter_map(|argument| variable_name(argument).ok()).collect()
}

impl<'s> Checker<'s> {
    pub(super) fn comprehension(&mut self, expansion: &ComprehensionExpr) -> Typed<'s> {
        self.each(&Macro::recover(expansion).ok_or_else(|| Problem::Unsupported("it uses an unknown macro".into()))?)
    }

    /// The macros that the parser leaves as calls; `None` if this call is not one.
    pub(super) fn extension_macro(
        &mut self,
        name: &str,
        target: &IdedExpr,
        arguments: &[IdedExpr],
    ) -> Option<Typed<'s>> {
        if let ("optMap" | "optFlatMap", [variable, body]) = (name, arguments) {
            return Some(self.optional_map(target, variable, body, name == "optMap"));
        }
        if let ("bind", [variable, value, body]) = (name, arguments)
            && self.extras == Extras::Bindings
            && dotted_name(target).is_some_and(|namespace| namespace == "cel")
        {
            return Some(self.bind(variable, value, body));
        }
        let kind = extension_kind(name, arguments.len())?;
        Some(self.extension_loop(name, kind, target, arguments))
    }

    fn extension_loop(&mut self, name: &str, kind: LoopKind, range: &IdedExpr, arguments: &[IdedExpr]) -> Typed<'s> {
        let first = variable_name(&arguments[0])?;
        let second = (kind != LoopKind::SortBy).then(|| variable_name(&arguments[1])).transpose()?;
        match second {
            Some(second) if second == first => {
                return refuse(format!("both variables of `{name}` are called `{first}`"));
            }
            Some(_) => {
                self.environment.require(format_args!("`{name}` with two variables"), Gate::CelTwoVariableLoops)?
            }
            None => self.environment.require("`sortBy`", Gate::CelListExtensions)?,
        }
        let (filter, body) = ((arguments.len() == 4).then(|| &arguments[2]), &arguments[arguments.len() - 1]);
        self.each(&Macro { kind, range, first, second, filter, body })
    }

    fn each(&mut self, written: &Macro<'_>) -> Typed<'s> {
        let (range, range_type) = self.check(written.range)?;
        let (first, second) = match range_type {
            Type::List(items) if written.second.is_some() => (Type::INT, *items),
            Type::List(items) => (*items, Type::Unbound),
            Type::Map(keys, values) => (*keys, *values),
            Type::Dyn | Type::Unbound => (Type::Dyn, Type::Dyn),
            other => return refuse(format!("cannot loop over a value of type {other}")),
        };
        let scope = self.variables.len();
        self.variables.push((written.first.to_owned(), first.clone()));
        self.variables.extend(written.second.map(|name| (name.to_owned(), second)));
        let filter = written.filter.map(|filter| self.condition(filter)).transpose()?;
        let (body, found) = self.check(written.body)?;
        self.variables.truncate(scope);
        let result = loop_type(written.kind, first, found)?;
        let each = Loop { kind: written.kind, range, pairs: written.second.is_some(), filter, body };
        Ok((Form::Loop(Box::new(each)), result))
    }

    /// No expression that is run can bind, so the body stands for the whole.
    fn bind(&mut self, variable: &IdedExpr, value: &IdedExpr, body: &IdedExpr) -> Typed<'s> {
        let (_, bound) = self.check(value)?;
        self.variables.push((variable_name(variable)?.to_owned(), bound));
        let (body, found) = self.check(body)?;
        self.variables.pop();
        Ok((body.form, found))
    }

    fn optional_map(&mut self, target: &IdedExpr, variable: &IdedExpr, body: &IdedExpr, wraps: bool) -> Typed<'s> {
        let (optional, inner) = match self.check(target)? {
            (optional, Type::Optional(inner)) => (optional, *inner),
            (optional, open) if open.is_open() => (optional, open),
            (_, other) => return refuse(format!("expected an optional, found {other}")),
        };
        self.variables.push((variable_name(variable)?.to_owned(), inner));
        let (body, found) = self.check(body)?;
        self.variables.pop();
        let result = if wraps { Some(found.clone().optional()) } else { found.join(&Type::Unbound.optional()) };
        let result = result.ok_or_else(|| Problem::Refused(format!("expected an optional, found {found}")))?;
        Ok((Form::OptionalMap { operands: Box::new([optional, body]), wraps }, result))
    }
}

fn loop_type<'s>(kind: LoopKind, first: Type<'s>, body: Type<'s>) -> Result<Type<'s>, Problem> {
    let expected = |what: &str| Problem::Refused(format!("expected {what}, found {body}"));
    match kind {
        LoopKind::All | LoopKind::Exists | LoopKind::ExistsOne => {
            body.join(&Type::BOOL).map(|_| Type::BOOL).ok_or_else(|| expected("a bool"))
        }
        LoopKind::ToList => Ok(body.list()),
        LoopKind::ToMap => Ok(Type::map(first, body)),
        LoopKind::ToEntries => body.join(&Type::map(Type::Unbound, Type::Unbound)).ok_or_else(|| expected("a map")),
        LoopKind::SortBy => {
            let is_ordered = ORDERED.into_iter().any(|name| body.join(&Type::Simple(name)).is_some());
            is_ordered.then(|| first.list()).ok_or_else(|| expected("a key that has an order"))
        }
    }
}
