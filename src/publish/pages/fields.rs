//! The tree of a kind's fields, flattened into rows.

use serde::Serialize;
use serde_json::Value;

use crate::catalog::{Catalog, type_name};
use crate::schema::{Bound, Scalar, Schema, Types};

/// Past these, a page names a type without opening it: references can multiply without end.
const MAX_PAGE_BYTES: usize = 4 << 20;
const MAX_DEPTH: usize = 40;
/// Lists of lists of maps, and so on.
const MAX_WRAPPERS: usize = 8;
/// The markup around a row, roughly.
const ROW_BYTES: usize = 150;

#[derive(Serialize)]
pub(super) struct Row<'a> {
    name: &'a str,
    /// `.spec.replicas`. It is the row's id, and the first dot keeps it apart from the page's own ids.
    path: String,
    label: String,
    required: bool,
    description: Option<&'a str>,
    facts: Vec<Fact>,
    /// The rows of its fields follow.
    opens: bool,
    /// How many open rows end after this one.
    closes: usize,
}

#[derive(Serialize, PartialEq)]
struct Fact {
    text: String,
    code: Option<String>,
}

pub(super) fn rows<'a>(catalog: &'a Catalog, definition: &'a str) -> Vec<Row<'a>> {
    let mut tree = Tree { catalog, rows: Vec::new(), open: vec![definition], bytes: 0 };
    tree.add_fields(catalog.resolve(&catalog.definitions[definition]), "", 0);
    tree.rows
}

struct Tree<'a> {
    catalog: &'a Catalog,
    rows: Vec<Row<'a>>,
    /// The definitions that the current row is inside of.
    open: Vec<&'a str>,
    bytes: usize,
}

/// A field's type, with its lists and maps peeled off.
struct Shape<'a> {
    label: String,
    element: &'a Schema,
    /// The last definition entered on the way.
    definition: Option<&'a str>,
    facts: Vec<Fact>,
}

impl<'a> Tree<'a> {
    fn add_fields(&mut self, parent: &'a Schema, prefix: &str, depth: usize) {
        for (name, field) in &parent.properties {
            let Shape { label, element, definition, mut facts } = self.shape(field);
            let mut opens = !element.properties.is_empty();
            if opens && definition.is_some_and(|definition| self.open.contains(&definition)) {
                opens = false;
                facts.push(Fact::text("Holds itself: its fields are those above"));
            } else if opens && definition.is_some() && (self.bytes > MAX_PAGE_BYTES || depth >= MAX_DEPTH) {
                opens = false;
                facts.push(Fact::text("Too large to show here: its fields are in the schema"));
            }
            let path = format!("{prefix}.{name}");
            let description = field.description.as_ref().or(self.catalog.resolve(field).description.as_ref());
            self.bytes += ROW_BYTES + path.len() + description.map_or(0, String::len);
            self.bytes +=
                facts.iter().map(|fact| fact.text.len() + fact.code.as_ref().map_or(0, String::len)).sum::<usize>();
            let (required, description) = (parent.requires(name), description.map(String::as_str));
            self.rows.push(Row { name, path: path.clone(), label, required, description, facts, opens, closes: 0 });
            if opens {
                let outside = self.open.len();
                self.open.extend(definition);
                self.add_fields(element, &path, depth + 1);
                self.open.truncate(outside);
                self.rows.last_mut().into_iter().for_each(|last| last.closes += 1);
            }
        }
    }

    fn shape(&self, mut site: &'a Schema) -> Shape<'a> {
        let (mut label, mut definition, mut facts) = (String::new(), None, Vec::new());
        let mut wrappers = 0;
        loop {
            let element = self.catalog.resolve(site);
            definition = site.reference.as_deref().or(definition);
            add_facts(site, &mut facts);
            add_facts(element, &mut facts);
            let values = element.additional_properties.as_deref().filter(|values| !values.is_never());
            let inner = match (element.items.as_deref(), values) {
                (Some(items), _) => Some(("list of ", items)),
                (None, Some(values)) if element.properties.is_empty() => Some(("map of ", values)),
                _ => None,
            };
            let Some((wrapper, inner)) = inner.filter(|_| wrappers < MAX_WRAPPERS) else {
                label +=
                    &site.reference.as_deref().map_or_else(|| plain_label(element), |name| type_name(name).to_owned());
                return Shape { label, element, definition, facts };
            };
            label += wrapper;
            (site, wrappers) = (inner, wrappers + 1);
        }
    }
}

fn plain_label(schema: &Schema) -> String {
    let types = schema.types.without(Types::NULL);
    match (schema.scalar, &schema.format) {
        (Some(Scalar::Quantity), _) => "Quantity".to_owned(),
        _ if types == Types::ANY.without(Types::NULL) => "any".to_owned(),
        _ if types == Types::NONE => "not allowed".to_owned(),
        (_, format) => {
            let names = types.names().collect::<Vec<_>>().join(" or ");
            format.as_ref().map_or_else(|| names.clone(), |format| format!("{names} ({format})"))
        }
    }
}

fn add_facts(schema: &Schema, facts: &mut Vec<Fact>) {
    let mut found = Vec::new();
    // Where a repair gives the reason, that says it better than its keywords.
    match &schema.reason {
        Some(reason) => found.push(Fact::text(sentence(&reason.message))),
        None => found.extend(keyword_facts(schema)),
    }
    let reasons = schema.all_of.iter().filter_map(|branch| branch.reason.as_ref());
    found.extend(reasons.map(|reason| Fact::text(sentence(&reason.message))));
    found.extend(schema.default.iter().map(|value| Fact::code("Default", value)));
    if !schema.list_map_keys.is_empty() {
        found.push(Fact::code("Unique by", schema.list_map_keys.join(", ")));
    }
    if schema.preserve_unknown_fields && schema.types.is(Types::OBJECT) {
        found.push(Fact::text("Takes any field"));
    }
    found.extend(
        schema.validations.iter().map(|rule| Fact::code(rule.message.as_deref().unwrap_or("Rule"), &rule.rule)),
    );
    found.retain(|fact| !facts.contains(fact));
    facts.extend(found);
}

fn keyword_facts(schema: &Schema) -> impl Iterator<Item = Fact> {
    let values = schema.enumeration.as_ref().map(|values| {
        let listed: Vec<String> = values.iter().filter(|value| !value.is_null()).map(Value::to_string).collect();
        Fact::code(if listed.len() == 1 { "Always" } else { "One of" }, listed.join(", "))
    });
    // The limits of a machine integer go without saying.
    let is_telling = |bound: &&Bound| bound.value.as_f64().is_some_and(|value| value.abs() < f64::from(i32::MAX));
    let bound = |bound: &Option<Bound>, inclusive: &str, exclusive: &str| {
        let bound = bound.as_ref().filter(is_telling)?;
        Some(Fact::text(format!("{} {}", if bound.exclusive { exclusive } else { inclusive }, bound.value)))
    };
    let count = |what: &str, count: Option<u64>| count.map(|count| Fact::text(format!("{what} {count}")));
    [
        values,
        schema.pattern.as_ref().map(|pattern| Fact::code("Pattern", pattern)),
        bound(&schema.minimum, "At least", "More than"),
        bound(&schema.maximum, "At most", "Less than"),
        count("Length at least", schema.min_length),
        count("Length at most", schema.max_length),
        count("Entries at least", schema.min_items.or(schema.min_properties)),
        count("Entries at most", schema.max_items.or(schema.max_properties)),
    ]
    .into_iter()
    .flatten()
}

fn sentence(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

impl Fact {
    fn text(text: impl Into<String>) -> Self {
        Self { text: text.into(), code: None }
    }

    fn code(text: &str, code: impl ToString) -> Self {
        Self { text: text.to_owned(), code: Some(code.to_string()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn references_that_multiply_give_a_bounded_page() {
        let mut catalog = Catalog::default();
        for level in 0..1000 {
            let next = Schema::reference_to(format!("Level{}", level + 1));
            let fields = Schema::with_properties([("left", next.clone()), ("right", next)]);
            catalog.definitions.insert(format!("Level{level}"), fields);
        }
        let rows = rows(&catalog, "Level0");
        assert!(rows.len() < MAX_PAGE_BYTES / ROW_BYTES);
        assert!(rows.iter().any(|row| row.facts.iter().any(|fact| fact.text.starts_with("Too large"))));
        assert_eq!(rows.iter().filter(|row| row.opens).count(), rows.iter().map(|row| row.closes).sum::<usize>());
    }

    #[test]
    fn a_list_of_itself_ends() {
        let mut catalog = Catalog::default();
        catalog.definitions.insert("Nest".into(), Schema::array_of(Schema::reference_to("Nest")));
        catalog.definitions.insert("Kind".into(), Schema::with_properties([("nest", Schema::reference_to("Nest"))]));
        assert_eq!(rows(&catalog, "Kind")[0].label, "list of ".repeat(MAX_WRAPPERS) + "Nest");
    }
}
