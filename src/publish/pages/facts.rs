//! The rules of a place, in words. Every value that they offer has been put to the place's schemas.

use indexmap::IndexSet;
use regex_syntax::hir::literal::Extractor;
use serde::Serialize;
use serde_json::Value;

use super::amounts::Unit;
use super::place::FieldView;
use crate::base::wording;
use crate::schema::{Bound, References, Scalar, Schema, Style, Types};

const LONGEST_JSON: usize = 600;

/// In the order in which a field's facts are told.
#[derive(Clone, Copy, Serialize, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[serde(rename_all = "lowercase")]
pub(super) enum Role {
    /// A default cluster drops the field.
    Dropped,
    Default,
    /// It offers all the values that there are.
    Choice,
    Rule,
}

#[derive(Clone, Serialize, PartialEq, Eq, Hash)]
pub(super) struct Fact {
    pub role: Role,
    /// Backticks quote.
    pub text: String,
    /// Values that are valid here, as JSON.
    pub offers: Vec<String>,
    pub code: Option<String>,
    /// The text is a CRD's own, and may start with a field's name.
    #[serde(skip)]
    is_authors: bool,
    /// It says no more than that the field defaults to its one offer.
    #[serde(skip)]
    pub is_plain_default: bool,
}

/// Gathers the facts of one field.
pub(super) struct Facts<'a> {
    /// The kind and the field's path: `Pod.spec.overhead`.
    path: String,
    pub found: IndexSet<Fact>,
    /// Values that the field's type lists, and that this place refuses.
    pub refused: Vec<&'a str>,
    /// The keys of a map that the facts name.
    pub keys: IndexSet<&'a str>,
}

impl<'a> Facts<'a> {
    pub(super) fn of(path: String) -> Self {
        Self { path, found: IndexSet::new(), refused: Vec::new(), keys: IndexSet::new() }
    }

    pub(super) fn sorted(self) -> Vec<Fact> {
        let mut facts = Vec::from_iter(self.found);
        facts.sort_by_key(|fact| fact.role);
        facts
    }

    /// `subject` is empty for the field itself, or like "each item".
    pub(super) fn add(&mut self, subject: &str, place: &FieldView<'a>) {
        let mut found = Vec::from_iter(self.choices(place));
        for part in &place.sure {
            match reason_of(part) {
                Some(_) if part.enumeration.is_some() => {}
                Some(reason) => found.push(with_valid_examples(reason, place, self.unit(subject))),
                None => found.extend(keywords(part).chain(branches(part))),
            }
            found.extend(annotations(part, place));
        }
        found.extend(place.conditional.iter().filter_map(|part| reason_of(part)).map(Fact::text));
        self.insert(subject, found);
        self.add_keys(subject, place);
    }

    /// What is asked of single keys of a map, such as a claim's `storage`.
    pub(super) fn add_named_keys(&mut self, map: &FieldView<'a>) {
        for key in map.sure.iter().flat_map(|part| &part.required) {
            self.insert("", vec![Fact::text(format!("must have the key `{key}`"))]);
            self.keys.insert(key);
        }
        let named = map.sure.iter().chain(&map.conditional).flat_map(|part| part.properties.keys());
        for key in IndexSet::<&String>::from_iter(named) {
            self.add(&format!("`{key}`"), &map.below(|part| part.properties.get(key)));
            self.keys.insert(key);
        }
        let values = map.below(|part| part.additional_properties.as_deref());
        let Some(message) = values.sure.iter().filter(|part| is_quantity(part)).find_map(|part| reason_of(part)) else {
            return;
        };
        for &key in Unit::usual_keys(&self.path) {
            self.insert(&format!("`{key}`"), vec![with_valid_examples(message, &values, Unit::of(key))]);
            self.keys.insert(key);
        }
    }

    fn unit(&self, subject: &str) -> Unit {
        match subject {
            "" => Unit::of(self.path.rsplit('.').next().unwrap_or_default()),
            "each value" => Unit::ByKey,
            key => Unit::of(key),
        }
    }

    /// Only its default and its CEL rules.
    pub(super) fn add_annotations(&mut self, subject: &str, schema: &Schema, place: &FieldView<'a>) {
        self.insert(subject, annotations(schema, place).collect());
    }

    fn insert(&mut self, subject: &str, facts: Vec<Fact>) {
        for mut fact in facts {
            if fact.is_plain_default && !subject.is_empty() {
                fact = Fact { text: fact.text.to_lowercase(), is_plain_default: false, ..fact };
            }
            let text = [subject, &fact.text].join(" ").trim().to_owned();
            fact.text = if fact.is_authors && subject.is_empty() { text } else { sentence(&text) };
            self.found.insert(fact);
        }
    }

    fn add_keys(&mut self, subject: &str, place: &FieldView<'a>) {
        let owner = if subject.is_empty() { String::new() } else { format!(" of {subject}") };
        if place.sure.iter().chain(&place.conditional).any(|part| part.property_names.is_some()) {
            self.add(&format!("each key{owner}"), &place.below(|part| part.property_names.as_deref()));
        }
        for (pattern, values) in place.sure.iter().flat_map(|part| &part.pattern_properties) {
            self.add(&(keys_matching(pattern) + &owner), &FieldView::of(place.catalog, values));
        }
    }

    fn choices(&mut self, place: &FieldView<'a>) -> Option<Fact> {
        let listing = place.sure.iter().filter(|part| part.enumeration.is_some());
        // To the server, an empty string is a field that is not set.
        let hides_empty = listing.clone().any(|part| part.reason.is_some());
        let is_told = |value: &&Value| !(value.is_null() || (hides_empty && **value == ""));
        let (mut offers, is_alone) =
            (Vec::new(), place.sure.len() == 1 && listing.clone().all(|it| keywords(it).count() == 0));
        for value in listing.flat_map(|part| part.enumeration.iter().flatten()).filter(is_told) {
            if (is_alone && value.is_string() && place.sure[0].types.contains(Types::STRING)) || place.accepts(value) {
                offers.push(value.to_string());
            } else {
                self.refused.extend(value.as_str());
            }
        }
        let offers = Vec::from_iter(IndexSet::<String>::from_iter(offers));
        let text = if offers.len() == 1 { "must be" } else { "must be one of" };
        (!offers.is_empty()).then(|| Fact { role: Role::Choice, offers, ..Fact::text(text) })
    }
}

/// A message is written for a type, and a place may refuse its examples.
fn with_valid_examples(message: &str, place: &FieldView<'_>, unit: Unit) -> Fact {
    let Some((start, rest)) = message.split_once(" such as ") else { return Fact::text(message) };
    let (mut examples, mut words) = (Vec::new(), rest.split(' ').peekable());
    while let Some(word) = words.next() {
        examples.push(word.trim_end_matches([',', ';']).trim_matches('`'));
        if words.next_if_eq(&"or").is_none() && !word.ends_with(',') {
            break;
        }
    }
    let is_amount = place.sure.iter().any(|part| is_quantity(part));
    let is_valid = |example: &&str| place.accepts(&Value::from(*example)) && (!is_amount || unit.suits(example));
    let offers: Vec<String> = examples.iter().copied().filter(is_valid).map(|it| Value::from(it).to_string()).collect();
    match (words.peek(), offers.len()) {
        (Some(_), valid) if valid == examples.len() => Fact::text(message),
        (Some(_), _) | (_, 0) => Fact::text(start.trim_end_matches(',')),
        (None, _) => Fact { offers, ..Fact::text(format!("{start} such as")) },
    }
}

/// A schema that was read back from a bundle is known by its pattern.
fn is_quantity(part: &Schema) -> bool {
    part.scalar == Some(Scalar::Quantity) || part.pattern.as_deref() == Some(crate::go::quantity::PATTERN)
}

/// A schema that was read back from a bundle has its reason in the keywords that editors show.
fn reason_of(part: &Schema) -> Option<&str> {
    fn shown<'s>(schema: &'s Schema, keyword: &str) -> Option<&'s str> {
        schema.unknown.iter().find(|(name, _)| name == keyword)?.1.as_str()
    }
    (part.reason.as_ref().map(|reason| &*reason.message))
        .or_else(|| shown(part, "patternErrorMessage"))
        .or_else(|| shown(part.then.as_ref()?, "errorMessage"))
}

fn keywords(schema: &Schema) -> impl Iterator<Item = Fact> {
    // The limits of a machine integer go without saying.
    let is_telling = |bound: &&Bound| bound.value.as_f64().is_some_and(|value| value.abs() < f64::from(i32::MAX));
    let bound = |bound: &Option<Bound>, inclusive: &str, exclusive: &str| {
        let bound = bound.as_ref().filter(is_telling)?;
        Some(Fact::text(format!("must be {} {}", if bound.exclusive { exclusive } else { inclusive }, bound.value)))
    };
    let size = move |(side, count, noun): (&str, Option<u64>, &str)| {
        count.map(|count| Fact::text(format!("must have {side} {}", wording::count(count, noun))))
    };
    let sizes = [
        ("at least", schema.min_length, "character"),
        ("at most", schema.max_length, "character"),
        ("at least", schema.min_items, "item"),
        ("at most", schema.max_items, "item"),
        ("at least", schema.min_properties, "key"),
        ("at most", schema.max_properties, "key"),
    ];
    let others = [
        schema.pattern.as_ref().map(|pattern| Fact::code("must match", pattern)),
        bound(&schema.minimum, "at least", "more than"),
        bound(&schema.maximum, "at most", "less than"),
        schema.multiple_of.as_ref().map(|step| Fact::text(format!("must be a multiple of {step}"))),
        schema.unique_items.then(|| Fact::text("must not repeat an item")),
    ];
    others.into_iter().flatten().chain(sizes.into_iter().filter_map(size))
}

/// A CRD gives no reason for its branches. Those that only ask for fields are put in words.
fn branches(schema: &Schema) -> impl Iterator<Item = Fact> {
    let not = schema.not.as_deref().map_or(&[][..], std::slice::from_ref);
    let all = [("at least one of", &schema.any_of[..]), ("exactly one of", &schema.one_of), ("none of", not)];
    all.into_iter().filter_map(|(amount, branches)| {
        let branches: Vec<&Schema> = branches.iter().filter(|branch| branch.types != Types::NULL).collect();
        if branches.iter().all(|branch| **branch == Schema::of(branch.types)) {
            return None;
        }
        let names = |branch: &&Schema| wording::series(branch.required.iter().map(|name| format!("`{name}`")), "with");
        if branches.iter().all(|branch| only_requires(branch)) {
            return Some(Fact::text(format!(
                "must have {amount} {}",
                wording::series(branches.iter().map(names), "and")
            )));
        }
        let style = Style::draft7(References::Prefixed(""), false);
        let mut json = serde_json::to_string(&Vec::from_iter(branches.iter().map(|it| style.view(it)))).ok()?;
        if json.len() > LONGEST_JSON {
            json.replace_range(json.floor_char_boundary(LONGEST_JSON).., "…");
        }
        Some(Fact::code(&format!("must fit {amount}"), json))
    })
}

fn only_requires(branch: &Schema) -> bool {
    let rest = Schema { required: Vec::new(), properties: Default::default(), ..branch.clone() };
    !branch.required.is_empty() && rest == Schema::of(branch.types) && branch.properties.values().all(asks_for_presence)
}

fn asks_for_presence(field: &Schema) -> bool {
    let one = |least: Option<u64>| least.filter(|least| *least == 1);
    *field == Schema { min_length: one(field.min_length), min_items: one(field.min_items), ..Schema::of(field.types) }
}

fn annotations<'a>(part: &'a Schema, place: &FieldView<'_>) -> impl Iterator<Item = Fact> + use<'a> {
    let default = part.default.as_deref().filter(|value| place.accepts(value));
    let keys = wording::series(part.list_map_keys.iter().map(|key| format!("`{key}`")), "and");
    let is_open = part.preserve_unknown_fields && part.types.is(Types::OBJECT);
    let facts = [
        default.map(Fact::plain_default),
        (!keys.is_empty()).then(|| Fact::text(format!("has items that are told apart by {keys}"))),
        is_open.then(|| Fact::text("takes any field")),
    ];
    let rules = part.validations.iter().map(|rule| Fact {
        is_authors: rule.message.is_some(),
        ..Fact::code(rule.message.as_deref().unwrap_or("rule"), &rule.rule)
    });
    facts.into_iter().flatten().chain(rules)
}

/// "`a` or `b`", if the pattern matches nothing else.
fn keys_matching(pattern: &str) -> String {
    let inner = pattern.strip_prefix('^').and_then(|rest| rest.strip_suffix('$'));
    let literals = inner.and_then(|inner| regex_syntax::parse(inner).ok()).map(|hir| Extractor::new().extract(&hir));
    match literals.as_ref().filter(|found| found.is_exact()).and_then(|found| found.literals()) {
        Some(keys) => {
            wording::alternatives(keys.iter().map(|key| format!("`{}`", String::from_utf8_lossy(key.as_bytes()))))
        }
        None => format!("a key that matches `{pattern}`"),
    }
}

pub(super) fn sentence(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

impl Fact {
    pub(super) fn text(text: impl Into<String>) -> Self {
        Self {
            role: Role::Rule,
            text: text.into(),
            offers: Vec::new(),
            code: None,
            is_authors: false,
            is_plain_default: false,
        }
    }

    pub(super) fn in_role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    pub(super) fn default_value(text: impl Into<String>, value: &Value) -> Self {
        Self { role: Role::Default, offers: vec![value.to_string()], ..Self::text(text) }
    }

    pub(super) fn plain_default(value: &Value) -> Self {
        Self { is_plain_default: true, ..Self::default_value("Defaults to", value) }
    }

    /// All of it on one line. Backticks quote.
    pub(super) fn in_words(&self) -> String {
        let mut words = wording::on_one_line(&self.text);
        if !self.offers.is_empty() {
            words = format!("{words} {}", self.offers.join(", "));
        }
        if let Some(code) = &self.code {
            words = format!("{words}: `{}`", wording::on_one_line(code));
        }
        words
    }

    fn code(text: &str, code: impl ToString) -> Self {
        Self { code: Some(code.to_string()), ..Self::text(text) }
    }
}
