//! The value of an expression in one case: a constant, if what it reads is settled, and else a spelling.

use std::collections::BTreeSet;
use std::fmt;

use serde_json::{Value as Json, json};

use super::cases::{AtRoute, Cases};
use super::order::{Constant, Range};
use crate::base::{Route, Step};
use crate::cel::eval::{self, Evaluator};
use crate::cel::expr::{Expr, Form, Selection};
use crate::cel::place::unescape;
use crate::cel::types::Type;
use crate::cel::value::{Stop, Value};
use crate::cel::{Meter, Place, document};
use crate::schema::Schema;
use crate::yaml::{Node, Span};

pub(super) enum Term {
    Known(Constant),
    /// Equal spellings have equal values, on either side.
    Open(String, Range),
}

impl Term {
    pub(super) fn as_bool(&self) -> Option<bool> {
        if let Self::Known(Constant::Flag(flag)) = self { Some(*flag) } else { None }
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Known(constant) => write!(f, "{constant:?}"),
            Self::Open(spelling, _) => f.write_str(spelling),
        }
    }
}

/// One side's schema, and the route that each variable stands for.
pub(super) struct Scope<'s> {
    pub place: Place<'s>,
    /// `None` for an optional `oldSelf`.
    variables: Vec<Option<Route>>,
}

/// How an expression uses a field.
#[derive(PartialEq)]
enum Read {
    Presence(Route),
    Value(Route),
    OptionalOldSelf,
}

impl<'s> Scope<'s> {
    pub(super) fn of(place: Place<'s>, is_optional: bool) -> Self {
        let named = |name| Route::from_iter([Step::Field(name)]);
        Self { place, variables: vec![Some(named("self")), (!is_optional).then(|| named("oldSelf"))] }
    }

    pub(super) fn with(&self, item: Route) -> Self {
        Self { place: self.place, variables: [&self.variables[..], &[Some(item)]].concat() }
    }

    pub(super) fn binds(&self, route: &Route) -> bool {
        self.variables.iter().flatten().any(|bound| bound == route)
    }

    /// `None` unless the expression is a variable, or selects a struct's field from one.
    pub(super) fn route_of(&self, expr: &Expr) -> Option<Route> {
        match &expr.form {
            Form::Variable(slot) => self.variables.get(*slot)?.clone(),
            Form::Select(holder, name, Selection::Value | Selection::Optional) => self.route_of_field(holder, name),
            _ => None,
        }
    }

    fn route_of_field(&self, holder: &Expr, name: &str) -> Option<Route> {
        let is_struct = holder.gives == Type::OBJECT || holder.gives == Type::OBJECT.optional();
        let mut route = self.route_of(holder).filter(|_| is_struct)?;
        route.push(&unescape(name));
        Some(route)
    }

    fn place_at(&self, route: &Route) -> Option<Place<'s>> {
        route.steps().skip(1).try_fold(self.place, Place::below)
    }

    fn reads(&self, expr: &Expr) -> Vec<Read> {
        let read = match (&expr.form, expr.as_call()) {
            (Form::Select(holder, name, Selection::Presence), _) => {
                self.route_of_field(holder, name).map(Read::Presence)
            }
            (_, Some(("hasValue", [field]))) => self.route_of(field).map(Read::Presence),
            (Form::Variable(slot), _) if self.variables.get(*slot) == Some(&None) => Some(Read::OptionalOldSelf),
            _ => self.route_of(expr).map(Read::Value),
        };
        read.map_or_else(|| expr.children().into_iter().flat_map(|part| self.reads(part)).collect(), |read| vec![read])
    }

    /// The same for every layout, name of a variable and way of writing a field or a call.
    fn spell(&self, expr: &Expr) -> String {
        let head = match &expr.form {
            Form::Literal(literal) => format!("{:?}", eval::literal(literal)),
            Form::Pattern(pattern) => format!("{:?}", pattern.source),
            Form::TypeName(name) => (*name).to_owned(),
            Form::Variable(slot) => match self.variables.get(*slot) {
                Some(route) => format!("{route:?}"),
                None => format!("#{}", slot - self.variables.len()),
            },
            Form::Select(holder, name, how) if holder.gives == Type::OBJECT => format!("{how:?} {}", unescape(name)),
            Form::Select(_, name, how) => format!("{how:?} {name}"),
            Form::And(_) => "and".to_owned(),
            Form::Or(_) => "or".to_owned(),
            Form::Conditional(_) => "if".to_owned(),
            Form::OrElse { unwraps, .. } => format!("else {unwraps}"),
            Form::OptionalMap { wraps, .. } => format!("bind {wraps}"),
            Form::Call(overloads, _) => overloads[0].name.clone(),
            Form::List(items) => format!("list {:?}", Vec::from_iter(items.iter().map(|item| item.optional))),
            Form::Map(entries) => format!("map {:?}", Vec::from_iter(entries.iter().map(|entry| entry.1.optional))),
            Form::Loop(each) => format!("{:?} {}", each.kind, each.pairs),
        };
        format!("{head}({})", Vec::from_iter(expr.children().into_iter().map(|part| self.spell(part))).join(", "))
    }
}

pub(super) fn selected_names(expr: &Expr) -> BTreeSet<String> {
    let own = if let Form::Select(_, name, _) = &expr.form { Some(unescape(name).into_owned()) } else { None };
    expr.children().into_iter().flat_map(selected_names).chain(own).collect()
}

/// The defaults of the fields with these names, anywhere in `schema`.
fn defaults_within(schema: &Schema, names: &BTreeSet<String>, at: &str, found: &mut BTreeSet<String>) {
    for (step, below) in schema.skeleton() {
        let at = step.after(at);
        if let Some(default) =
            below.default.as_ref().filter(|_| !matches!(step, Step::Field(name) if !names.contains(name)))
        {
            found.insert(format!("{at}={default}"));
        }
        defaults_within(below, names, &at, found);
    }
}

impl<'s> Cases<'s> {
    /// `None` if evaluation fails.
    pub(super) fn term(&mut self, expr: &Expr, scope: &Scope<'s>) -> Option<Term> {
        if let Some(term) = self.evaluate(expr, scope) {
            return term;
        }
        let (field, is_size) = match (&expr.form, expr.as_call()) {
            (Form::OrElse { operands, unwraps: true }, _) => (&operands[0], false),
            (_, Some(("size", [measured]))) if !measured.gives.is_open() => (measured, true),
            _ => (expr, false),
        };
        if is_size && self.keeps_nothing(field, scope) {
            return Some(Term::Known(Constant::Number(0.0)));
        }
        let is_plain = matches!(expr.gives, Type::Simple(_) | Type::Dyn) && expr.gives != Type::OBJECT;
        if let Some(route) = scope.route_of(field).filter(|_| is_plain)
            && let AtRoute::Written(place) = self.content(&route, scope.place)
        {
            // What the given schema says holds only for a value that is read as the same type.
            let is_alike =
                |it: &Place<'_>| scope.place_at(&route).is_some_and(|own| own.schema.types == it.schema.types);
            return Some(match place.filter(is_alike) {
                place if is_size => Term::Open(format!("size of {route}"), Range::of_size(place)),
                place => Term::Open(route.to_string(), place.map(Range::of_value).unwrap_or_default()),
            });
        }
        let spelling = self.spelling(expr, scope);
        let succeeds = self.choose(format!("{spelling} succeeds"), &[true, false]);
        succeeds.then(|| Term::Open(spelling, Range::of_type(&expr.gives)))
    }

    /// With what this side finds in each field that it reads.
    pub(super) fn spelling(&mut self, expr: &Expr, scope: &Scope<'s>) -> String {
        let (names, mut found) = (selected_names(expr), BTreeSet::new());
        for read in scope.reads(expr) {
            let (route, is_value) = match read {
                Read::Presence(route) => (route, false),
                Read::Value(route) => (route, true),
                Read::OptionalOldSelf => (Route::default(), true),
            };
            found.insert(match self.content(&route, scope.place) {
                AtRoute::Written(_) => route.to_string(),
                AtRoute::Defaulted(default) => format!("{route}={default}"),
                AtRoute::Absent => format!("no {route}"),
            });
            if let Some(place) = scope.place_at(&route).filter(|_| is_value) {
                defaults_within(place.schema, &names, &route.to_string(), &mut found);
            }
        }
        format!("{} with {found:?}", scope.spell(expr))
    }

    /// Runs an expression that reads no written value. The inner `None` is a failure.
    pub(super) fn evaluate(&mut self, expr: &Expr, scope: &Scope<'s>) -> Option<Option<Term>> {
        let mut values = vec![json!({}); scope.variables.len()];
        for read in scope.reads(expr) {
            let (Read::Presence(route) | Read::Value(route)) = &read else { return None };
            let is_bound = |slot: &usize| scope.variables[*slot].as_ref().is_some_and(|it| route.0.starts_with(&it.0));
            let slot = (0..values.len()).rfind(is_bound)?;
            let mut value = &mut values[slot];
            for depth in scope.variables[slot].as_ref()?.0.len()..=route.0.len() {
                let is_used = depth == route.0.len() && matches!(read, Read::Value(_));
                let own = match self.content(&Route(route.0[..depth].to_vec()), scope.place) {
                    AtRoute::Absent => Json::Null,
                    AtRoute::Defaulted(default) if !default.is_object() && default.get(0).is_none() => default.clone(),
                    _ if is_used => return None,
                    _ if value.is_null() => json!({}),
                    _ => value.take(),
                };
                *value = own;
                match route.0.get(depth) {
                    Some(Step::Field(name)) if value.is_object() => value = &mut value[name],
                    _ => break,
                }
            }
        }
        let (nodes, meter) =
            (Vec::from_iter(values.iter().map(|it| Node::from_json(it, Span::default()))), &mut Meter::default());
        let variables = nodes.iter().zip(&scope.variables).map(|(node, route)| {
            let place = route.as_ref().and_then(|route| scope.place_at(route));
            place.and_then(|place| document::read(node, place, meter).ok()).unwrap_or(Value::Null)
        });
        match (Evaluator { policy: None, variables: variables.collect(), meter }).eval(expr) {
            Ok(value) => Some(Some(Term::Known(Constant::of(&value)?))),
            Err(Stop::Unchecked(_)) => None,
            Err(_) => Some(None),
        }
    }
}
