//! A checked expression, ready to run: names are resolved, and macros are loops.

use ::cel::common::ast::LiteralValue;

use super::Pattern;
use super::library::Implementation;

pub(super) enum Expr {
    Literal(LiteralValue),
    /// A literal regular expression, compiled once.
    Pattern(Pattern),
    TypeName(&'static str),
    /// By position among the variables in scope: `self`, `oldSelf`, then those of the enclosing loops.
    Variable(usize),
    Select(Box<Self>, String, Selection),
    And(Box<[Self; 2]>),
    Or(Box<[Self; 2]>),
    Conditional(Box<[Self; 3]>),
    /// `or`, and with `unwraps` `orValue`: the second is evaluated only if the first is empty.
    OrElse {
        operands: Box<[Self; 2]>,
        unwraps: bool,
    },
    /// `optFlatMap`, and with `wraps` `optMap`.
    OptionalMap {
        operands: Box<[Self; 2]>,
        wraps: bool,
    },
    /// The first implementation that takes the arguments answers.
    Call(Vec<Implementation>, Vec<Self>),
    List(Vec<Element>),
    Map(Vec<(Self, Element)>),
    Loop(Box<Loop>),
}

#[derive(Clone, Copy, PartialEq)]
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

#[derive(Clone, Copy, PartialEq)]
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
