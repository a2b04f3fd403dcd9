//! A small value that the schema refuses and its CRD accepts. Candidates are guesses, and both sides are asked.

use serde_json::{Value, json};

use crate::diff::examples;
use crate::releases::Gates;
use crate::schema::{Schema, Types, Unsaid};
use crate::server::{CustomKind, Fault, Request, Resource, Server};
use crate::structural::{self, Definitions, Loss};
use crate::yaml::{Node, Span};

const MAX_CANDIDATES: usize = 400;
const MAX_ITEMS: usize = 12;
/// Look-arounds are mostly about these.
const TELLING_CHARACTERS: [&str; 9] = ["a", "b", "A", "0", "-", ".", "_", "/", " "];

pub(super) struct Witnesses<'a> {
    pub kind: &'a CustomKind,
    pub version: &'a str,
    pub definitions: &'a Definitions,
    /// From the root.
    pub wanted: &'a Schema,
}

impl Witnesses<'_> {
    pub(super) fn find(&self, loss: &Loss) -> Option<Value> {
        let mut rest = loss.route.steps().try_fold(self.wanted, Schema::below)?.clone();
        rest.all_of.retain(|clause| *clause != loss.demand);
        rest.unique_items &= !loss.demand.unique_items;
        rest.multiple_of.take_if(|step| loss.demand.multiple_of.as_ref() == Some(step));
        let candidates = match &loss.demand.uncommon().unsaid {
            Some(Unsaid::Pattern(pattern)) => mismatches(&rest, pattern),
            Some(Unsaid::Format(format)) => Vec::from_iter(structural::example_against(format).map(Value::from)),
            _ if loss.cut().is_some() => breaking(&rest, &self.one_level_deeper(&loss.demand)?),
            _ => breaking(&rest, &loss.demand),
        };
        candidates.into_iter().take(MAX_CANDIDATES).find(|value| {
            let request = Request::create(Resource::Within(self.kind, self.version, &loss.route));
            let judgement = Server::without_specs().judge(&mut Node::from_json(value, Span::default()), request);
            !judgement.is_cut_short && !judgement.faults.iter().any(Fault::is_refusal)
        })
    }

    fn one_level_deeper(&self, demand: &Schema) -> Option<Schema> {
        let mut demand = demand.clone();
        demand.visit_mut(&mut |part| {
            if let Some(Unsaid::Deeper(name)) = &part.uncommon().unsaid {
                *part = Schema::reference_to(name);
            }
        });
        Some(structural::convert(self.definitions.inline(&demand, 1).ok()?.schema, Gates::DEFAULT).wanted)
    }
}

fn breaking(rest: &Schema, demand: &Schema) -> Vec<Value> {
    let mut candidates = examples::breaking(rest, demand);
    candidates.extend(examples::fitting(rest));
    if rest.types.overlaps(Types::ARRAY) {
        candidates.extend(lists(rest, demand));
    }
    let values = rest.additional_properties.as_deref().map(examples::fitting).unwrap_or_default();
    candidates.extend(values.iter().flat_map(|one| values.iter().map(move |other| json!({"a": one, "b": other}))));
    for limit in [&demand.minimum, &demand.maximum].into_iter().flatten().filter_map(|bound| bound.value.as_f64()) {
        candidates.push(json!(limit * 2.0));
    }
    candidates.extend(demand.multiple_of.as_ref().and_then(|step| step.as_f64()).map(|step| json!(step * 1.5)));
    candidates.retain(|value| structural::is_surely_refused(demand, value));
    candidates
}

/// Lists that fit each position of a tuple, with one item changed, or two swapped.
fn lists(rest: &Schema, demand: &Schema) -> Vec<Value> {
    let anything = Schema::default();
    let each = rest.items.as_deref().unwrap_or(&anything);
    let mut items = examples::fitting(each);
    let wanted = demand.prefix_items().last().or(demand.items.as_deref()).or(demand.contains.as_deref());
    items.extend(
        wanted.into_iter().flat_map(|wanted| [examples::breaking(each, wanted), examples::fitting(wanted)].concat()),
    );
    items.push(Value::Null);
    let fitting_at = |index: usize| {
        let mut clauses = rest.all_of.iter().chain([demand]);
        let own = clauses.find(|clause| clause.prefix_items().len() == index + 1 && clause.items.is_none());
        let both = Schema {
            all_of: Vec::from_iter([each].into_iter().chain(own.and_then(|it| it.item(index))).cloned()),
            ..Schema::default()
        };
        examples::fitting(&both).into_iter().next().unwrap_or_default()
    };
    let least = usize::try_from(rest.min_items.unwrap_or(0)).unwrap_or(0).max(demand.prefix_items().len()).max(1);
    let mut lists = Vec::new();
    for length in (least..least + 3).filter(|length| *length <= MAX_ITEMS) {
        let base: Vec<Value> = (0..length).map(fitting_at).collect();
        for index in 0..length {
            let mut swapped = base.clone();
            swapped.swap(index, (index + 1) % length);
            lists.push(swapped.into());
            for item in &items {
                let mut changed = base.clone();
                changed[index] = item.clone();
                lists.push(changed.into());
            }
        }
        lists.extend(items.iter().map(|item| Value::from(vec![item.clone(); length])));
    }
    lists
}

/// Strings that the rest of the schema takes, and those with a character or two put in.
fn mismatches(rest: &Schema, pattern: &str) -> Vec<Value> {
    let Ok(whole) = fancy_regex::Regex::new(pattern) else { return Vec::new() };
    let mut texts = Vec::new();
    for length in [1, 2, 4, 8] {
        let longer = Schema { min_length: rest.min_length.max(Some(length)), ..rest.clone() };
        texts.extend(examples::fitting(&longer).iter().filter_map(Value::as_str).map(str::to_owned));
    }
    for text in texts.clone() {
        for (at, _) in text.char_indices().chain([(text.len(), ' ')]).take(MAX_ITEMS) {
            for (added, times) in TELLING_CHARACTERS.iter().flat_map(|added| [(added, 1), (added, 2)]) {
                texts.push(format!("{}{}{}", &text[..at], added.repeat(times), &text[at..]));
            }
        }
    }
    texts.retain(|text| whole.is_match(text).is_ok_and(|matches| !matches));
    texts.into_iter().map(Value::from).filter(|text| !structural::is_surely_refused(rest, text)).collect()
}
