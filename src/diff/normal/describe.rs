//! Clauses in words.

use std::fmt;

use rustc_hash::FxHashSet;

use super::facet::canonical;
use super::{Condition, Node, Part, type_names};
use crate::base::wording;
use crate::diff::phrase::{list, prose, quote, quote_value, quote_whole};
use crate::schema::{References, Schema, Style, Types};

/// A clause in words: statements that all hold or, after an opening, choices.
#[derive(PartialEq, Eq)]
pub(in crate::diff) struct Wording {
    opening: &'static str,
    parts: Vec<String>,
}

impl Wording {
    pub(crate) fn of(statement: String) -> Self {
        Self { opening: "", parts: vec![statement] }
    }

    fn is_choice(&self) -> bool {
        !self.opening.is_empty()
    }

    /// Without the parts that `other` has too. `None` if that leaves nothing.
    pub(crate) fn beyond(&self, other: &Self) -> Option<String> {
        let shared: FxHashSet<&String> = other.parts.iter().filter(|_| self.opening == other.opening).collect();
        let own: Vec<&str> = self.parts.iter().filter(|part| !shared.contains(part)).map(String::as_str).collect();
        let others = match self.parts.len() - own.len() {
            count if count > 0 && self.is_choice() => format!("; and {} as before", wording::count(count, "choice")),
            _ => String::new(),
        };
        (!own.is_empty()).then(|| format!("{}{}{others}", self.opening, own.join("; ")))
    }
}

impl fmt::Display for Wording {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.opening, self.parts.join("; "))
    }
}

impl Condition<'_> {
    /// For people. It may leave out a type that goes without saying.
    pub(crate) fn describe(&self) -> Wording {
        // The reasons in the arms of a repair's condition say when they apply.
        let mut reasons = Vec::new();
        if let Self::If { then, otherwise, .. } = self
            && (then.parts.iter().chain(&otherwise.parts))
                .all(|arm| explain(arm.schema, &Subject::new("it"), &mut reasons))
        {
            return Wording { opening: "", parts: reasons };
        }
        self.spell(conjunction)
    }

    /// With its schemas as JSON, so that clauses that differ read differently.
    pub(crate) fn describe_exactly(&self) -> Wording {
        self.spell(|schema, subject| format!("{} matches {}", subject.name(), quote_whole(&as_json(schema))))
    }

    fn spell(&self, say: impl Fn(&Schema, &Subject) -> String) -> Wording {
        let it = Subject::new("it");
        let choice = |opening, branches: &[Part<'_>]| {
            let mut parts: Vec<String> = branches.iter().map(|branch| say(branch.schema, &it)).collect();
            parts.sort();
            Wording { opening, parts }
        };
        Wording::of(match self {
            Self::AnyOf(branches) => return choice("at least one of: ", branches),
            Self::OneOf(branches) => return choice("exactly one of: ", branches),
            Self::If { test, then, otherwise } => {
                let arm = |word: &str, node: &Node<'_>| {
                    Some(format!("{word} {}, then {}", say(test.schema, &it), say(node.parts.first()?.schema, &it)))
                };
                let parts = arm("if", then).into_iter().chain(arm("unless", otherwise)).collect();
                return Wording { opening: "", parts };
            }
            Self::Not(part) => format!("refused if {}", say(part.schema, &it)),
            Self::Contains(part) => format!("for some item, {}", say(part.schema, &it)),
            Self::Names(part) => say(part.schema, &Subject::new("each key")),
            Self::Keys { pattern, values, .. } => {
                format!("under keys like {}, {}", quote(pattern), say(values.schema, &it))
            }
            Self::Foreign(keyword, value) => quote(format_args!("{keyword}: {}", canonical(value))),
            Self::Dangling(name) => format!("it is a {}, which is not defined", quote(name)),
        })
    }
}

/// What a statement is about: the node, or a path below it.
struct Subject {
    node: &'static str,
    path: String,
}

impl Subject {
    fn new(node: &'static str) -> Self {
        Self { node, path: String::new() }
    }

    fn below(&self, step: &str) -> Self {
        let dot = if self.path.is_empty() || step == "[*]" { "" } else { "." };
        Self { node: self.node, path: format!("{}{dot}{step}", self.path) }
    }

    fn name(&self) -> String {
        if self.path.is_empty() { self.node.to_owned() } else { quote(&self.path) }
    }
}

/// Collects its reasons, and tells whether they cover all that it asks.
fn explain(schema: &Schema, subject: &Subject, reasons: &mut Vec<String>) -> bool {
    if let Some(reason) = &schema.reason {
        reasons.push(format!("{} {}", subject.name(), prose(&reason.message)));
        return true;
    }
    let known = reasons.len();
    let fields = schema.properties.iter().map(|(field, inner)| (subject.below(field), inner));
    let items = schema.items.iter().map(|inner| (subject.below("[*]"), &**inner));
    let values = schema.additional_properties.iter().map(|inner| (subject.below("*"), &**inner));
    let mut in_place = schema.all_of.iter().chain(schema.then.as_deref()).chain(schema.otherwise.as_deref());
    fields.chain(items).chain(values).all(|(subject, inner)| explain(inner, &subject, reasons))
        && in_place.all(|inner| explain(inner, subject, reasons))
        && reasons.len() > known
}

fn conjunction(schema: &Schema, subject: &Subject) -> String {
    let mut all = statements(schema, subject, false);
    all.dedup();
    if all.is_empty() { format!("{} is anything", subject.name()) } else { all.join(" and ") }
}

/// `is_required`: "is set" has been said, which is enough of its type.
fn statements(schema: &Schema, subject: &Subject, is_required: bool) -> Vec<String> {
    let name = subject.name();
    if let Some(reason) = &schema.reason {
        return vec![format!("{name} {}", prose(&reason.message))];
    }
    if schema.is_never() {
        return vec![format!("{name} is left out")];
    }
    let mut all: Vec<String> = predicates(schema).iter().map(|predicate| format!("{name} {predicate}")).collect();
    let required: FxHashSet<&String> = schema.all_of.iter().chain([schema]).flat_map(|it| &it.required).collect();
    for (field, inner) in &schema.properties {
        all.extend(statements(inner, &subject.below(field), required.contains(field)));
    }
    // A field that has to be something is set, as a reader takes it.
    let is_described = |field: &&String| schema.properties.get(*field).is_some_and(|inner| inner.enumeration.is_some());
    let required = schema.required.iter().filter(|field| !is_described(field));
    all.extend(required.map(|field| format!("{} is set", subject.below(field).name())));
    for (step, inner) in [("[*]", &schema.items), ("*", &schema.additional_properties)] {
        all.extend(inner.iter().flat_map(|inner| statements(inner, &subject.below(step), false)));
    }
    all.extend(schema.all_of.iter().flat_map(|member| statements(member, subject, true)));
    for (how_many, branches) in [("at least one", &schema.any_of), ("exactly one", &schema.one_of)] {
        let choices: Vec<String> = branches.iter().map(|branch| conjunction(branch, subject)).collect();
        all.extend((!choices.is_empty()).then(|| format!("({how_many} of: {})", choices.join("; "))));
    }
    all.extend(schema.not.iter().map(|inner| format!("not ({})", conjunction(inner, subject))));
    all.extend(
        schema.contains.iter().map(|item| format!("(for some item, {})", conjunction(item, &subject.below("[*]")))),
    );
    all.extend(
        schema
            .property_names
            .iter()
            .map(|names| format!("(in {name}, {})", conjunction(names, &Subject::new("each key")))),
    );
    for (word, arm) in [("if", &schema.then), ("unless", &schema.otherwise)] {
        let both = schema.condition.as_deref().zip(arm.as_deref());
        all.extend(
            both.map(|(test, arm)| {
                format!("({word} {}, then {})", conjunction(test, subject), conjunction(arm, subject))
            }),
        );
    }
    if all.is_empty() && !is_required && schema.types != Types::ANY {
        let types =
            if schema.types | Types::NULL == Types::ANY { "not null".to_owned() } else { type_names(schema.types) };
        all.push(format!("{name} is {types}"));
    }
    all
}

/// For the keywords that hold no schema.
fn predicates(schema: &Schema) -> Vec<String> {
    if [schema.max_length, schema.max_items, schema.max_properties] == [Some(0); 3] {
        return vec!["is empty".to_owned()];
    }
    let mut all = Vec::from_iter(schema.reference.iter().map(|name| format!("is a {}", quote(name))));
    all.extend(schema.enumeration.iter().map(|values| {
        format!("is {}{}", if values.len() > 1 { "one of " } else { "" }, list(values.iter().map(quote_value)))
    }));
    all.extend(schema.pattern.iter().map(|pattern| format!("matches {}", quote(pattern))));
    let counts = [
        (schema.min_length, schema.max_length, "character"),
        (schema.min_items, schema.max_items, "item"),
        (schema.min_properties, schema.max_properties, "field"),
    ];
    for (least, most, noun) in counts {
        let counted = |count: u64| wording::count(count, noun);
        all.extend(least.map(|count| {
            if count == 1 { "is not empty".to_owned() } else { format!("has at least {}", counted(count)) }
        }));
        all.extend(most.map(|count| format!("has at most {}", counted(count))));
    }
    for (bound, inclusive, exclusive) in [(&schema.minimum, "at least", "above"), (&schema.maximum, "at most", "below")]
    {
        all.extend(
            bound.iter().map(|it| format!("is {} {}", if it.exclusive { exclusive } else { inclusive }, it.value)),
        );
    }
    all.extend(schema.multiple_of.iter().map(|divisor| format!("is a multiple of {divisor}")));
    all.extend(schema.unique_items.then(|| "has distinct items".to_owned()));
    all
}

fn as_json(schema: &Schema) -> String {
    let mut plain = schema.clone();
    plain.visit_mut(&mut |node| (node.description, node.reason) = (None, None));
    let style = Style::draft7(References::Prefixed(""), false);
    canonical(&serde_json::to_value(style.view(&plain)).unwrap_or_default()).to_string()
}
