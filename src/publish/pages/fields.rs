//! The tree of a kind's fields, flattened into rows.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::facts::{Fact, Facts, Role};
use super::place::FieldView;
use super::remarks::{self, Remarks};
use crate::base::{Gvk, wording};
use crate::catalog::{Catalog, type_name};
use crate::embedded;
use crate::schema::{Scalar, Schema, Types};

/// Past these, a page names a type without opening it: references can multiply without end.
const MAX_PAGE_BYTES: usize = 4 << 20;
const MAX_DEPTH: usize = 40;
/// Lists of lists of maps, and so on.
const MAX_WRAPPERS: usize = 8;
/// The markup around a row, roughly.
const ROW_BYTES: usize = 150;

/// The label of a field that its place rules out.
pub(super) const FORBIDDEN: &str = "not allowed here";

#[derive(Serialize)]
pub(super) struct Row<'a> {
    pub name: &'a str,
    /// `.spec.replicas`. It is the row's id, and the first dot keeps it apart from the page's own ids.
    pub path: String,
    /// How many rows it is inside of.
    #[serde(skip)]
    pub depth: usize,
    pub label: String,
    pub required: bool,
    /// A manifest cannot do without it. [`super::sample::mark_needed`] tells.
    pub needed: bool,
    pub description: Option<Cow<'a, str>>,
    pub facts: Vec<Fact>,
    /// For a map, the keys that its facts name.
    pub keys: Vec<&'a str>,
    /// The rows of its fields follow.
    pub opens: bool,
    /// How many open rows end after this one.
    closes: usize,
}

impl Row<'_> {
    pub(super) fn is_map(&self) -> bool {
        self.label.contains("map of ")
    }

    /// Empty for a field of the kind itself.
    pub(super) fn parent(&self) -> &str {
        &self.path[..self.path.len() - self.name.len() - 1]
    }
}

pub(super) fn rows<'a>(catalog: &'a Catalog, gvk: &'a Gvk) -> Vec<Row<'a>> {
    Tree::rows(catalog, gvk, None)
}

/// Kubernetes' types, and a CRD's copies of them, are named and not opened.
pub(super) fn rows_naming_copies<'a>(catalog: &'a Catalog, gvk: &'a Gvk) -> Vec<Row<'a>> {
    let root = &catalog.definitions[&catalog.kinds[gvk].definition];
    let mut copies = FxHashMap::default();
    for copy in embedded::copies_in(root) {
        copies.extend(copy.route.steps().try_fold(root, Schema::below).map(|it| (std::ptr::from_ref(it), copy.of)));
    }
    Tree::rows(catalog, gvk, Some(copies))
}

/// The rules on the object as a whole.
pub(super) fn own_facts(catalog: &Catalog, gvk: &Gvk) -> Vec<Fact> {
    let mut facts = Facts::of(gvk.kind.clone());
    facts.add("", &FieldView::of(catalog, &catalog.definitions[&catalog.kinds[gvk].definition]));
    facts.found.extend(remarks::on_version(catalog, gvk));
    facts.sorted()
}

struct Tree<'a> {
    catalog: &'a Catalog,
    kind: &'a str,
    remarks: Remarks,
    rows: Vec<Row<'a>>,
    /// The definitions that the current row is inside of.
    open: Vec<&'a str>,
    bytes: usize,
    /// The name of each copy of a Kubernetes type, if those stay closed.
    copies: Option<FxHashMap<*const Schema, &'static str>>,
}

/// A field's type, with its lists and maps peeled off.
struct Shape<'a> {
    label: String,
    element: &'a Schema,
    place: FieldView<'a>,
    /// The last definition entered on the way.
    definition: Option<&'a str>,
}

impl<'a> Tree<'a> {
    fn rows(
        catalog: &'a Catalog,
        gvk: &'a Gvk,
        copies: Option<FxHashMap<*const Schema, &'static str>>,
    ) -> Vec<Row<'a>> {
        let definition = catalog.kinds[gvk].definition.as_str();
        let root = &catalog.definitions[definition];
        let remarks = Remarks::of(catalog, gvk);
        let mut tree =
            Self { catalog, kind: &gvk.kind, remarks, rows: Vec::new(), open: vec![definition], bytes: 0, copies };
        tree.add_fields(catalog.resolve(root), &FieldView::of(catalog, root), "", 0);
        tree.rows
    }

    fn copy_at(&self, schema: &Schema) -> Option<&'static str> {
        self.copies.as_ref()?.get(&std::ptr::from_ref(schema)).copied()
    }

    fn add_fields(&mut self, parent: &'a Schema, around: &FieldView<'a>, prefix: &str, depth: usize) {
        let required = around.required();
        for (name, field) in &parent.properties {
            let path = format!("{prefix}.{name}");
            let place = around.below(|part| part.properties.get(name));
            let mut facts = Facts::of([self.kind, &path].concat());
            // A schema serves objects in a List too, which may leave both out.
            let required = required.contains(name) || (depth == 0 && ["apiVersion", "kind"].contains(&name.as_str()));
            let is_forbidden = place.is_forbidden();
            let Shape { label, element, place, definition } = self.shape(field, place, &mut facts);
            let label = if is_forbidden { FORBIDDEN.to_owned() } else { label };
            let description = field.description.as_ref().or(self.catalog.resolve(field).description.as_ref());
            let description = description.map(|text| true_of_place(text, &mut facts));
            let mut remarks = self.remarks.take(&path);
            remarks.retain(|remark| !(is_forbidden || (required && remark.role == Role::Default)));
            facts.found.extend(remarks);
            let keys = Vec::from_iter(facts.keys.iter().copied());
            let mut facts = facts.sorted();
            facts.retain(|fact| !(required && fact.text == "Must be set"));
            let is_named = self.copy_at(element).is_some() || (self.copies.is_some() && definition.is_some());
            let mut opens = !element.properties.is_empty() && !is_forbidden && !is_named;
            if opens && definition.is_some_and(|definition| self.open.contains(&definition)) {
                opens = false;
                facts.push(Fact::text("Holds itself: its fields are those above"));
            } else if opens && definition.is_some() && (self.bytes > MAX_PAGE_BYTES || depth >= MAX_DEPTH) {
                opens = false;
                facts.push(Fact::text("Too large to show here: its fields are in the schema"));
            }
            self.bytes += ROW_BYTES + path.len() + description.as_ref().map_or(0, |text| text.len());
            let texts = facts.iter().flat_map(|fact| fact.offers.iter().chain(&fact.code).chain([&fact.text]));
            self.bytes += texts.map(String::len).sum::<usize>();
            self.rows.push(Row {
                name,
                path: path.clone(),
                depth,
                label,
                required,
                needed: false,
                description,
                facts,
                keys,
                opens,
                closes: 0,
            });
            if opens {
                let outside = self.open.len();
                self.open.extend(definition);
                if let Some(definition) = definition {
                    self.remarks.enter(definition, &path);
                }
                self.add_fields(element, &place, &path, depth + 1);
                self.open.truncate(outside);
                self.rows.last_mut().into_iter().for_each(|last| last.closes += 1);
            }
        }
    }

    fn shape(&self, mut site: &'a Schema, mut place: FieldView<'a>, facts: &mut Facts<'a>) -> Shape<'a> {
        let (mut label, mut definition, mut subject) = (String::new(), None, "");
        if place.is_forbidden() {
            return Shape { label, element: site, place, definition };
        }
        for wrappers in 0.. {
            // A bundle puts a `$ref` into `allOf` where anything stands beside it.
            let wrapped = site.all_of.first().filter(|it| it.reference.is_some() && site.properties.is_empty());
            site = wrapped.filter(|_| site.reference.is_none()).unwrap_or(site);
            definition = site.reference.as_deref().or(definition);
            if let Some(name) = self.copy_at(site) {
                facts.add_annotations(subject, site, &place);
                return Shape { label: label + name, element: site, place, definition };
            }
            facts.add(subject, &place);
            let element = self.catalog.resolve(site);
            if is_bytes(element) {
                break;
            }
            let values =
                element.additional_properties.as_deref().filter(|it| !it.is_never() && element.properties.is_empty());
            let Some(inner) = element.items.as_deref().or(values).filter(|_| wrappers < MAX_WRAPPERS) else { break };
            let (wrapper, each, below) = match element.items {
                Some(_) => ("list of ", "each item", place.below(|part| part.items.as_deref())),
                None => ("map of ", "each value", place.below(|part| part.additional_properties.as_deref())),
            };
            if element.items.is_none() && subject.is_empty() {
                facts.add_named_keys(&place);
            }
            label += wrapper;
            (site, subject, place) = (inner, each, below);
        }
        let element = self.catalog.resolve(site);
        label += &site.reference.as_deref().map_or_else(|| plain_label(element), |name| type_name(name).to_owned());
        Shape { label, element, place, definition }
    }
}

/// A description is written for a type, and may name values that this place refuses.
fn true_of_place<'a>(description: &'a str, facts: &mut Facts<'_>) -> Cow<'a, str> {
    facts.refused.sort_unstable();
    facts.refused.dedup();
    facts.refused.retain(|value| description.contains(value));
    if facts.refused.is_empty() {
        return description.into();
    }
    // A cluster's spec ends with a line for each value.
    let is_offer = |line: &&str| facts.refused.iter().any(|value| line.trim().starts_with(&format!("- `\"{value}\"`")));
    let text = Vec::from_iter(description.lines().filter(|line| !is_offer(line))).join("\n");
    let refused = wording::alternatives(facts.refused.iter().map(|value| format!("`{value}`")));
    facts.found.insert(Fact::text(format!("Cannot be {refused} in this place")));
    text.into()
}

/// Go's decoder takes a list of numbers for them too, which nobody writes.
fn is_bytes(schema: &Schema) -> bool {
    schema.format.as_deref() == Some("byte") && schema.types.contains(Types::STRING)
}

fn plain_label(schema: &Schema) -> String {
    let types = schema.types.without(Types::NULL);
    match (schema.scalar, &schema.format) {
        (Some(Scalar::Quantity), _) => "Quantity".to_owned(),
        _ if is_bytes(schema) => "string (base64)".to_owned(),
        _ if types == Types::ANY.without(Types::NULL) => "any".to_owned(),
        _ if types == Types::NONE => "not allowed".to_owned(),
        (_, format) => {
            let names = types.names().collect::<Vec<_>>().join(" or ");
            format.as_ref().map_or_else(|| names.clone(), |format| format!("{names} ({format})"))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalog::Kind;

    fn add_kind(catalog: &mut Catalog, definition: &str) -> Gvk {
        let gvk = Gvk::new("example.com", "v1", definition);
        catalog.kinds.insert(gvk.clone(), Kind::defined_by(definition));
        gvk
    }

    #[test]
    fn references_that_multiply_give_a_bounded_page() {
        let mut catalog = Catalog::default();
        for level in 0..1000 {
            let next = Schema::reference_to(format!("Level{}", level + 1));
            let fields = Schema::with_properties([("left", next.clone()), ("right", next)]);
            catalog.definitions.insert(format!("Level{level}"), fields);
        }
        let gvk = add_kind(&mut catalog, "Level0");
        let rows = rows(&catalog, &gvk);
        assert!(rows.len() < MAX_PAGE_BYTES / ROW_BYTES);
        assert!(rows.iter().any(|row| row.facts.iter().any(|fact| fact.text.starts_with("Too large"))));
        assert_eq!(rows.iter().filter(|row| row.opens).count(), rows.iter().map(|row| row.closes).sum::<usize>());
    }

    #[test]
    fn a_list_of_itself_ends() {
        let mut catalog = Catalog::default();
        catalog.definitions.insert("Nest".into(), Schema::array_of(Schema::reference_to("Nest")));
        catalog.definitions.insert("Kind".into(), Schema::with_properties([("nest", Schema::reference_to("Nest"))]));
        let gvk = add_kind(&mut catalog, "Kind");
        assert_eq!(rows(&catalog, &gvk)[0].label, "list of ".repeat(MAX_WRAPPERS) + "Nest");
    }
}
