//! Says a demand in CEL, exactly or not at all.

use serde_json::{Number, Value};

use super::merge;
use super::residue::known_item;
use super::shape::NOT_NULL;
use crate::cel::escape;
use crate::schema::{Schema, Types};

/// `known` is the skeleton at the rule's place. Whether the rule compiles there is for the caller to try.
pub(super) fn write(demand: &Schema, known: &Schema) -> Option<Rule> {
    let condition = condition(demand, &Subject { text: "self".to_owned(), known, depth: 0 })?;
    Some(Rule { whole: condition.text(), parts: condition.parts().iter().map(Condition::text).collect() })
}

pub(super) struct Rule {
    pub whole: String,
    /// Together they say the same. The server has a budget for each rule.
    pub parts: Vec<String>,
}

#[derive(Clone, PartialEq)]
enum Condition {
    Always(bool),
    /// It binds tighter than `&&`.
    Test(String),
    All(Vec<Self>),
    Any(Vec<Self>),
}

use Condition::{All, Always, Any, Test};

impl Condition {
    fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(parts, true, All)
    }

    fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(parts, false, Any)
    }

    fn joined(parts: impl IntoIterator<Item = Self>, neutral: bool, join: fn(Vec<Self>) -> Self) -> Self {
        let mut parts: Vec<Self> = parts.into_iter().filter(|part| *part != Always(neutral)).collect();
        match parts.len() {
            _ if parts.contains(&Always(!neutral)) => Always(!neutral),
            0 | 1 => parts.pop().unwrap_or(Always(neutral)),
            _ => join(parts),
        }
    }

    fn negated(self) -> Self {
        match self {
            Always(holds) => Always(!holds),
            Test(test) if !test.contains(' ') => Test(format!("!{test}")),
            other => Test(format!("!({})", other.text())),
        }
    }

    fn parts(&self) -> Vec<Self> {
        match self {
            All(parts) => parts.iter().flat_map(Self::parts).collect(),
            Any(options) if let [Test(excuse), rest] = &options[..] => {
                rest.parts().into_iter().map(|part| Self::any([Test(excuse.clone()), part])).collect()
            }
            _ => vec![self.clone()],
        }
    }

    fn text(&self) -> String {
        let enclosed = |part: &Self| if let Any(_) = part { format!("({})", part.text()) } else { part.text() };
        match self {
            Always(holds) => holds.to_string(),
            Test(test) => test.clone(),
            All(parts) => Vec::from_iter(parts.iter().map(enclosed)).join(" && "),
            Any(parts) => Vec::from_iter(parts.iter().map(Self::text)).join(" || "),
        }
    }
}

/// A value that the rule can name.
struct Subject<'s> {
    text: String,
    known: &'s Schema,
    /// How many loops are around it.
    depth: usize,
}

impl Subject<'_> {
    fn variable(&self, letter: char) -> String {
        if self.depth == 0 { letter.to_string() } else { format!("{letter}{}", self.depth + 1) }
    }

    fn part<'k>(&self, text: String, known: &'k Schema) -> Subject<'k> {
        Subject { text, known, depth: self.depth + 1 }
    }

    fn for_each(&self, variable: &str, body: Condition) -> Condition {
        if body == Always(true) { body } else { Test(format!("{}.all({variable}, {})", self.text, body.text())) }
    }
}

/// Of a value that is not null.
fn condition(demand: &Schema, subject: &Subject) -> Option<Condition> {
    let known = subject.known.types.intersection(NOT_NULL);
    if demand.types.contains(known) && !demand.has_demands() {
        return Some(Always(true));
    }
    if demand.uncommon().unsaid.is_some() || demand.embedded_resource || !demand.list_map_keys.is_empty() {
        return None;
    }
    let mut parts = vec![of_types(demand, subject, known)?];
    let each = |branches: &[Schema]| branches.iter().map(|it| condition(it, subject)).collect::<Option<Vec<_>>>();
    parts.extend(each(&demand.all_of)?);
    if !demand.any_of.is_empty() {
        parts.push(Condition::any(each(&demand.any_of)?));
    }
    if !demand.one_of.is_empty() {
        let options = Vec::from_iter(each(&demand.one_of)?.iter().map(Condition::text)).join(", ");
        parts.push(Test(format!("[{options}].exists_one(holds, holds)")));
    }
    if let Some(refused) = &demand.not {
        parts.push(condition(refused, subject)?.negated());
    }
    for own in &demand.validations {
        // With `oldSelf`, the whole rule would wait for an update.
        if own.rule.contains("oldSelf") {
            return None;
        }
        let rule = own.rule.trim();
        parts.push(Test(match subject.text.as_str() {
            "self" => format!("({rule})"),
            text => format!("[{text}].all(self, {rule})"),
        }));
    }
    Some(Condition::all(parts))
}

fn of_types(demand: &Schema, subject: &Subject, known: Types) -> Option<Condition> {
    if known != Types::INTEGER | Types::STRING {
        return of_one_type(demand, subject, known);
    }
    let mut options = Vec::new();
    for (types, name) in [(Types::INTEGER, "int"), (Types::STRING, "string")] {
        options.push((name, of_one_type(demand, subject, types)?));
    }
    if options.iter().all(|(_, holds)| *holds == Always(true)) {
        return Some(Always(true));
    }
    let guarded = |(name, holds)| Condition::all([Test(format!("type({}) == {name}", subject.text)), holds]);
    Some(Condition::any(options.into_iter().map(guarded)))
}

fn of_one_type(demand: &Schema, subject: &Subject, types: Types) -> Option<Condition> {
    if !demand.types.overlaps(types) {
        return Some(Always(false));
    }
    let mut parts = match types {
        _ if !demand.types.contains(types) => return None,
        Types::STRING => of_string(demand, &subject.text)?,
        Types::INTEGER | Types::NUMBER => of_number(demand, &subject.text, types)?,
        Types::BOOLEAN => Vec::new(),
        Types::ARRAY if demand.enumeration.is_none() => of_list(demand, subject)?,
        Types::OBJECT if demand.enumeration.is_none() => of_object(demand, subject)?,
        // CEL cannot see a value without a type.
        _ => return None,
    };
    if let Some(values) = &demand.enumeration {
        let listed = values.iter().filter(|value| types.contains(Types::of(value)));
        parts.push(match &Vec::from_iter(listed.map(|value| literal(value, types)))[..] {
            [] => Always(false),
            [only] => Test(format!("{} == {only}", subject.text)),
            several => Test(format!("{} in [{}]", subject.text, several.join(", "))),
        });
    }
    Some(Condition::all(parts))
}

fn literal(value: &Value, types: Types) -> String {
    match value {
        Value::String(text) => quoted(text),
        Value::Number(number) if types == Types::NUMBER || !number.is_i64() => double(number),
        _ => value.to_string(),
    }
}

fn double(number: &Number) -> String {
    format!("{:?}", number.as_f64().unwrap_or_default())
}

fn quoted(text: &str) -> String {
    match text.contains(|c: char| c == '\'' || c.is_control()) {
        true => Value::from(text).to_string(),
        false if text.contains('\\') => format!("r'{text}'"),
        false => format!("'{text}'"),
    }
}

fn sizes(text: &str, least: Option<u64>, most: Option<u64>) -> Vec<Condition> {
    let limits = [(">=", least), ("<=", most)];
    limits
        .into_iter()
        .filter_map(|(operator, limit)| Some(Test(format!("size({text}) {operator} {}", limit?))))
        .collect()
}

fn matching(text: &str, pattern: &str) -> Condition {
    Test(format!("{text}.matches({})", quoted(pattern)))
}

fn of_string(demand: &Schema, text: &str) -> Option<Vec<Condition>> {
    let mut parts = sizes(text, demand.min_length, demand.max_length);
    parts.extend(demand.pattern.as_deref().map(|pattern| matching(text, pattern)));
    demand.format.as_deref().and_then(crate::go::Format::named).is_none().then_some(parts)
}

fn of_number(demand: &Schema, text: &str, types: Types) -> Option<Vec<Condition>> {
    let mut parts = Vec::new();
    for (operator, bound) in [('>', &demand.minimum), ('<', &demand.maximum)] {
        if let Some(bound) = bound {
            let or_equal = if bound.exclusive { "" } else { "=" };
            parts.push(Test(format!("{text} {operator}{or_equal} {}", literal(&bound.value.clone().into(), types))));
        }
    }
    if let Some(step) = &demand.multiple_of {
        parts.push(Test(match types {
            Types::INTEGER => format!("{text} % {} == 0", step.as_i64()?),
            // A quotient is whole to a millionth, or too large for a double to tell.
            _ => format!(
                "[{text} / {}].all(n, n * n > 1e18 || int(n * 1e6 + (n < 0.0 ? -0.5 : 0.5)) % 1000000 == 0)",
                double(step)
            ),
        }));
    }
    Some(parts)
}

/// Of an item or a map's value, which may be null.
fn of_value(demand: &Schema, subject: &Subject) -> Option<Condition> {
    let holds = condition(demand, subject)?;
    let is_null = Test(format!("type({}) == null_type", subject.text));
    Some(match (subject.known.is_nullable(), demand.is_nullable()) {
        (false, _) => holds,
        (true, true) => Condition::any([is_null, holds]),
        (true, false) => Condition::all([is_null.negated(), holds]),
    })
}

fn of_list(demand: &Schema, list: &Subject) -> Option<Vec<Condition>> {
    let text = &list.text;
    let known = known_item(list.known);
    let variable = list.variable('x');
    let mut parts = sizes(text, demand.min_items, demand.max_items);
    let at = |index: u64, item: &Schema| {
        let is_absent = match demand.min_items.max(list.known.min_items) > Some(index) {
            true => Always(false),
            false => Test(format!("size({text}) <= {index}")),
        };
        Some(Condition::any([is_absent, of_value(item, &list.part(format!("{text}[{index}]"), known))?]))
    };
    for (index, item) in (0..).zip(demand.prefix_items()) {
        parts.push(at(index, item)?);
    }
    if let Some(items) = &demand.items {
        let each = of_value(items, &list.part(variable.clone(), known))?;
        let length = demand.prefix_items().len();
        parts.push(if length == 0 || each == Always(true) {
            list.for_each(&variable, each)
        } else {
            // No loop knows an item's index. So all that fail must be among the first.
            let fails = |index| Some(format!("({} ? 0 : 1)", at(index, items)?.text()));
            let among_first = (0..length as u64).map(fails).collect::<Option<Vec<_>>>()?.join(" + ");
            Test(format!("size({text}.filter({variable}, {})) == {among_first}", each.negated().text()))
        });
    }
    if let Some(wanted) = &demand.contains {
        let fits = of_value(wanted, &list.part(variable.clone(), known))?.text();
        let counts = demand.uncommon();
        let least = Some(counts.min_contains.unwrap_or(1)).filter(|least| *least > 0);
        parts.extend(sizes(&format!("{text}.filter({variable}, {fits})"), least, counts.max_contains));
    }
    if demand.unique_items {
        let other = list.variable('y');
        parts.push(list.for_each(&variable, Test(format!("{text}.exists_one({other}, {variable} == {other})"))));
    }
    Some(parts)
}

fn of_object(demand: &Schema, object: &Subject) -> Option<Vec<Condition>> {
    match &object.known.additional_properties {
        Some(values) => of_map(demand, object, values),
        None => of_struct(demand, object),
    }
}

fn of_map(demand: &Schema, map: &Subject, values: &Schema) -> Option<Vec<Condition>> {
    let text = &map.text;
    let has = |name: &str| Test(format!("{} in {text}", quoted(name)));
    let mut parts = sizes(text, demand.min_properties, demand.max_properties);
    parts.extend(demand.required.iter().map(|name| has(name)));
    for (name, field) in &demand.properties {
        let value = of_value(field, &map.part(format!("{text}[{}]", quoted(name)), values))?;
        parts.push(Condition::any([has(name).negated(), value]));
    }
    let key = map.variable('k');
    let value = map.part(format!("{text}[{key}]"), values);
    let mut of_each_key = Vec::new();
    if let Some(names) = &demand.property_names {
        of_each_key.push(condition(names, &map.part(key.clone(), &Schema::of(Types::STRING)))?);
    }
    let mut excuses = Vec::from_iter(demand.properties.keys().map(|name| Test(format!("{key} == {}", quoted(name)))));
    for (pattern, values) in &demand.pattern_properties {
        of_each_key.push(Condition::any([matching(&key, pattern).negated(), of_value(values, &value)?]));
        excuses.push(matching(&key, pattern));
    }
    if let Some(others) = &demand.additional_properties {
        excuses.push(if others.is_never() { Always(false) } else { of_value(others, &value)? });
        of_each_key.push(Condition::any(excuses));
    }
    parts.push(map.for_each(&key, Condition::all(of_each_key)));
    Some(parts)
}

fn of_struct(demand: &Schema, object: &Subject) -> Option<Vec<Condition>> {
    let known = object.known;
    let asks_of_unseen_fields = (known.keeps_other_fields()
        && demand.other_values().any(|values| !values.takes_anything()))
        || demand.required.iter().chain(demand.properties.keys()).any(|name| !known.properties.contains_key(name))
        || (demand.property_names.is_some() || demand.min_properties.is_some() || demand.max_properties.is_some());
    if asks_of_unseen_fields {
        return None;
    }
    let mut parts = Vec::new();
    for (name, known_field) in &known.properties {
        let field = merge::field_of(demand, name).unwrap_or_default();
        let is_required = demand.requires(name);
        // `has()` takes null for absent.
        let tells_null_from_absent = is_required == field.is_nullable();
        if known_field.is_nullable() && tells_null_from_absent {
            return None;
        }
        let selection = format!("{}.{}", object.text, escape(name));
        let has = if known.requires(name) && !known_field.is_nullable() {
            Always(true)
        } else {
            Test(format!("has({selection})"))
        };
        let holds = condition(&field, &Subject { text: selection, known: known_field, depth: object.depth })?;
        parts.push(if is_required { Condition::all([has, holds]) } else { Condition::any([has.negated(), holds]) });
    }
    Some(parts)
}
