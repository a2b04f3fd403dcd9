//! A shape as lines of text, the same for every spelling of one meaning.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{End, Facet, Shape};
use crate::base::wording::printable;
use crate::diff::phrase::bare;
use crate::schema::Types;

impl<'a> Shape<'a> {
    /// Its own keywords, and the names of its fields.
    pub(crate) fn listing(&self, descriptions: bool) -> String {
        let mut lines = Lines::default();
        lines.value("description", self.first(|schema| schema.description.as_ref()).filter(|_| descriptions));
        lines.value("type", Some(format!("[{}]", self.types().names().collect::<Vec<_>>().join(", "))));
        lines.value("format", self.format());
        lines.value("default", self.default());
        lines.list(
            "enum",
            self.facets.iter().filter_map(|facet| facet.values.as_ref()).flat_map(|values| values.keys()),
        );
        // Integers and fractions mostly share their keywords.
        let mut seen = BTreeSet::new();
        for (keyword, value) in self.facets.iter().flat_map(plain_keywords) {
            lines.value(keyword, seen.insert((keyword, value.clone())).then_some(value));
        }
        if let Some(object) = self.facet(Types::OBJECT) {
            lines.list("required", object.required().keys());
            lines.list("properties", object.field_names().filter(|name| object.field(name).is_ok()));
            lines.value("additionalProperties", object.other_fields().is_none().then_some(false));
        }
        let clauses = self.facets.iter().flat_map(|facet| &facet.clauses);
        lines.list("constraints", clauses.map(|clause| bare(&clause.condition.describe_exactly().to_string())));
        lines.value("x-kubernetes-embedded-resource", self.first(|schema| schema.embedded_resource.then_some(true)));
        lines.value("x-kubernetes-list-type", self.list_type());
        lines.list("x-kubernetes-list-map-keys", self.list_keys());
        lines.list("x-kubernetes-validations", self.rules().filter_map(|rule| serde_json::to_string(rule).ok()));
        self.extensions().iter().for_each(|(keyword, value)| lines.value(keyword, Some(value)));
        lines.0
    }
}

fn plain_keywords(facet: &Facet<'_>) -> Vec<(&'static str, String)> {
    let limits = End::BOTH.iter().filter_map(|end| Some((end.keyword(facet.of), facet.limit(*end)?.to_string())));
    (limits.chain(facet.multiples().iter().map(|divisor| ("multipleOf", divisor.to_string()))))
        .chain(facet.patterns().keys().map(|pattern| ("pattern", (*pattern).to_owned())))
        .chain(facet.has_unique_items().then(|| ("uniqueItems", Value::Bool(true).to_string())))
        .collect()
}

#[derive(Default)]
struct Lines(String);

impl Lines {
    fn value(&mut self, keyword: &str, value: Option<impl ToString>) {
        if let Some(value) = value {
            self.0 += &printable(&format!("{keyword}: {}", value.to_string()));
            self.0.push('\n');
        }
    }

    fn list(&mut self, keyword: &str, items: impl IntoIterator<Item = impl ToString>) {
        let items: BTreeSet<String> = items.into_iter().map(|item| printable(&item.to_string()).into_owned()).collect();
        if !items.is_empty() {
            self.0 += &format!("{keyword}:\n");
            self.0.extend(items.iter().map(|item| format!("  - {item}\n")));
        }
    }
}
