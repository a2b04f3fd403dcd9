//! A checked expression, ready to run: names are resolved, and macros are loops.

use ::cel::common::ast::LiteralValue;

use super::library::Overload;
use super::types::Type;
use super::{Pattern, cost};

pub(super) struct Expr {
    pub form: Form,
    pub gives: Type<'static>,
    /// The part of its cost at run time that does not depend on any value.
    pub toll: i64,
}

pub(super) enum Form {
    Literal(LiteralValue),
    /// A literal regular expression, compiled once.
    Pattern(Pattern),
    TypeName(&'static str),
    /// By position among the variables in scope: `self`, `oldSelf`, then those of the enclosing loops.
    Variable(usize),
    Select(Box<Expr>, String, Selection),
    And(Box<[Expr; 2]>),
    Or(Box<[Expr; 2]>),
    Conditional(Box<[Expr; 3]>),
    /// `or`, and with `unwraps` `orValue`: the second is evaluated only if the first is empty.
    OrElse {
        operands: Box<[Expr; 2]>,
        unwraps: bool,
    },
    /// `optFlatMap`, and with `wraps` `optMap`.
    OptionalMap {
        operands: Box<[Expr; 2]>,
        wraps: bool,
    },
    /// The first overload that takes the arguments answers. A receiver is the first argument.
    Call(Vec<&'static Overload>, Vec<Expr>),
    List(Vec<Element>),
    Map(Vec<(Expr, Element)>),
    Loop(Box<Loop>),
}

impl Expr {
    pub(super) fn new(mut form: Form, gives: &Type<'_>) -> Self {
        Self { toll: cost::toll(&mut form), form, gives: gives.without_places() }
    }

    pub(super) fn as_call(&self) -> Option<(&'static str, &[Self])> {
        let Form::Call(overloads, arguments) = &self.form else { return None };
        Some((&overloads[0].name, arguments))
    }

    pub(super) fn children(&self) -> Vec<&Self> {
        match &self.form {
            Form::Literal(_) | Form::Pattern(_) | Form::TypeName(_) | Form::Variable(_) => Vec::new(),
            Form::Select(operand, ..) => vec![operand],
            Form::And(operands) | Form::Or(operands) => operands.iter().collect(),
            Form::OrElse { operands, .. } | Form::OptionalMap { operands, .. } => operands.iter().collect(),
            Form::Conditional(parts) => parts.iter().collect(),
            Form::Call(_, arguments) => arguments.iter().collect(),
            Form::List(items) => items.iter().map(|item| &item.value).collect(),
            Form::Map(entries) => entries.iter().flat_map(|(key, element)| [key, &element.value]).collect(),
            Form::Loop(each) => [&each.range].into_iter().chain(&each.filter).chain([&each.body]).collect(),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Selection {
    /// `a.b`
    Value,
    /// `a.?b`
    Optional,
    /// `has(a.b)`
    Presence,
}

/// An item or a value in a literal. An optional one (`[?a]`) is left out when it is empty.
pub(super) struct Element {
    pub value: Expr,
    pub optional: bool,
}

pub(super) struct Loop {
    pub kind: LoopKind,
    pub range: Expr,
    /// Two variables, for the index or key and for the value.
    pub pairs: bool,
    pub filter: Option<Expr>,
    pub body: Expr,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum LoopKind {
    All,
    Exists,
    ExistsOne,
    /// `map`, `filter` and `transformList`.
    ToList,
    /// `transformMap`.
    ToMap,
    /// `transformMapEntry`.
    ToEntries,
    SortBy,
}
