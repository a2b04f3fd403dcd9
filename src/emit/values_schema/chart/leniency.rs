//! A value's schema: that of the fields it lands in, and excuses for all that a template may turn into such a field.

use indexmap::IndexMap;
use serde_json::{Map, Value, json};

use super::ChartFacts;
use super::field::{Field, Types};
use crate::base::{Route, Step};
use crate::schema::{Style, Types as Of};
use crate::workspace::probe::{ChartValue, Landing, Manner, Marker, value_at};

pub(super) const TEMPLATED: &str = "kubemend.templated";
/// YAML could read such a string as a map or a list.
const STRUCTURE: &str = r"[:\[{]|^\s*-|^\s*$";
const NUMBER: &str = r"^\s*[-+]?[.0-9][-+._0-9A-Fa-foxX]*\s*$";
const BOOLEAN: &str = "^([Tt]rue|TRUE|[Ff]alse|FALSE|[Yy](es|ES)?|[Nn][oO]?|[Oo](n|ff)|ON|OFF)$";

pub(super) struct Found {
    pub schema: Value,
    pub landings: Vec<Landing>,
}

/// What has `{{` in it at any depth. Only a render shows what it becomes.
pub(super) fn templated() -> Value {
    let other = json!({"not": reference_to_templated()});
    let text = json!({"type": "string", "pattern": r"\{\{"});
    let keys = json!({"type": "object", "not": {"patternProperties": {r"\{\{": {"not": {}}}}});
    json!({"anyOf": [text, keys, {"type": "object", "not": {"additionalProperties": other}}, {"type": "array", "not": {"items": other}}]})
}

fn reference_to_templated() -> Value {
    json!({"$ref": format!("{}{TEMPLATED}", Style::INTERNAL_PREFIX)})
}

fn is_templated(value: &Value) -> bool {
    match value {
        Value::String(text) => text.contains("{{"),
        Value::Array(items) => items.iter().any(is_templated),
        Value::Object(fields) => fields.iter().any(|(key, field)| key.contains("{{") || is_templated(field)),
        _ => false,
    }
}

fn strings_like(pattern: &str) -> Value {
    json!({"type": "string", "pattern": pattern})
}

fn join(keyword: &str, mut schemas: Vec<Value>) -> Value {
    if schemas.len() == 1 { schemas.swap_remove(0) } else { json!({keyword: schemas}) }
}

/// The examples that are not of the form that `is_usual` asks for.
fn unusual(examples: &Examples, is_usual: fn(&Value) -> bool) -> Vec<Value> {
    examples.iter().filter(|(_, example)| !is_usual(example)).map(|(_, example)| (*example).clone()).collect()
}

fn add_once(all: &mut Vec<Value>, one: Value) {
    if !all.contains(&one) {
        all.push(one);
    }
}

/// `None` if the value stays open.
pub(super) fn schema_of(
    value: &ChartValue,
    facts: &ChartFacts,
    types: &mut Types,
    warnings: &mut Vec<String>,
) -> Option<Found> {
    // Where one marker has shown the field, the others only show how the template treats their types.
    let first = value.sightings.iter().find(|sighting| !sighting.landings.is_empty())?.marker;
    let mut by_scenario: IndexMap<usize, Vec<(Field, &Landing)>> = IndexMap::new();
    for sighting in value.sightings.iter().filter(|sighting| sighting.marker == first) {
        let fields = sighting.landings.iter().filter_map(|landing| Some((types.field_at(landing)?, landing)));
        let fields: Vec<_> = fields.filter(|(field, _)| suits(first, field)).collect();
        // Under these values nothing is asked of it, unless it is that its section is off.
        if fields.is_empty() && !sighting.despite.is_empty() {
            continue;
        }
        by_scenario.entry(sighting.scenario).or_default().extend(fields);
    }
    if by_scenario.is_empty() || by_scenario.values().any(Vec::is_empty) {
        return None;
    }
    let mut builder = Builder { value, marker: first, facts, warnings, excuses: Vec::new(), listed: Vec::new() };
    let mut options: Vec<Vec<Value>> = Vec::new();
    for fields in by_scenario.values() {
        let mut all = Vec::new();
        for (field, landing) in fields {
            add_once(&mut all, builder.at(field, landing.manner));
        }
        options.push(all);
    }
    // Where it lands in more places, it takes no value that it does not take where it lands in fewer.
    options.sort_by_key(Vec::len);
    let mut widest: Vec<Vec<Value>> = Vec::new();
    for option in options {
        if !widest.iter().any(|wider| wider.iter().all(|schema| option.contains(schema))) {
            widest.push(option);
        }
    }
    let wanted = join("anyOf", widest.into_iter().map(|all| join("allOf", all)).collect());
    let mut landings: Vec<Landing> = Vec::new();
    for (_, landing) in by_scenario.values().flatten() {
        if !landings.iter().any(|known| (&known.kind, &known.route) == (&landing.kind, &landing.route)) {
            landings.push((*landing).clone());
        }
    }
    Some(Found { schema: json!({"if": builder.into_excuses(), "else": wanted}), landings })
}

/// A map that stands where a list belongs shows a fault of the probe or of the chart, and no type.
fn suits(marker: Marker, field: &Field) -> bool {
    match marker {
        Marker::Map => field.types().overlaps(Of::OBJECT),
        Marker::ListOfMaps | Marker::ListOfTexts => field.types().overlaps(Of::ARRAY),
        Marker::Text | Marker::Number | Marker::Zero => true,
    }
}

struct Builder<'a> {
    value: &'a ChartValue,
    marker: Marker,
    facts: &'a ChartFacts<'a>,
    warnings: &'a mut Vec<String>,
    excuses: Vec<Value>,
    listed: Vec<Value>,
}

/// What the chart's own files have for a value, each with its file.
type Examples<'e> = Vec<(&'e str, &'e Value)>;

impl<'a> Builder<'a> {
    fn examples(&self) -> Examples<'a> {
        let mut of_files = Vec::new();
        for (file, values) in self.facts.examples {
            of_files.extend(all_at(values, &self.value.route).into_iter().map(|example| (file.as_str(), example)));
        }
        let defaults = self.facts.probe.values.iter().find(|top| top.route.0[..] == self.value.route.0[..1]);
        let within = Route(self.value.route.0[1..].to_vec());
        let declared = defaults.into_iter().flat_map(|top| all_at(&top.default, &within)).map(|it| ("values.yaml", it));
        declared.chain(of_files).filter(|(_, example)| !example.is_null() && !is_templated(example)).collect()
    }

    fn excuse(&mut self, schema: Value) {
        add_once(&mut self.excuses, schema);
    }

    fn into_excuses(mut self) -> Value {
        // A template takes each of these for no value at all.
        let mut listed = vec![Value::Null, json!(""), json!(false), json!([]), json!({})];
        if !self.has_landed(Marker::Zero, Manner::Whole) {
            listed.push(json!(0));
        }
        for more in self.value.mentions.literals.iter().cloned().chain(self.listed) {
            add_once(&mut listed, more);
        }
        self.excuses.splice(..0, [json!({"enum": listed}), reference_to_templated()]);
        json!({"anyOf": self.excuses})
    }

    fn has_landed(&self, marker: Marker, manner: Manner) -> bool {
        let sightings = self.value.sightings.iter().filter(|sighting| sighting.marker == marker);
        let mut own = sightings.flat_map(|sighting| &sighting.landings).peekable();
        own.peek().is_some() && own.all(|landing| landing.manner == manner)
    }

    fn at(&mut self, field: &Field, manner: Manner) -> Value {
        let types = field.types();
        let examples = self.examples();
        if !types.overlaps(Of::STRING | Of::NUMBER | Of::BOOLEAN) {
            self.excuse(if self.value.mentions.has_type_tested {
                json!({"type": "string"})
            } else {
                strings_like(STRUCTURE)
            });
            if self.value.mentions.has_type_tested || self.value.mentions.is_looped_over {
                self.excuse(json!({"type": if types.overlaps(Of::OBJECT) { "array" } else { "object" }}));
            }
            let route = self.value.route.clone();
            return match field.below(Step::Items).filter(|_| !types.overlaps(Of::OBJECT)) {
                Some(item) => self.list(&item, manner, &examples),
                None => self.map(field, manner, &route, &examples, self.marker == Marker::Map),
            };
        }
        self.excuse_conversions(field);
        for (file, example) in examples {
            let as_text = Value::from(example.to_string());
            let as_read = example.as_str().and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default();
            if ![example, &as_text, &as_read].iter().any(|form| !form.is_null() && field.accepts(form)) {
                self.tell(file, &self.value.route, example);
            }
            if !field.accepts(example) {
                self.listed.push(example.clone());
            }
        }
        field.to_json()
    }

    /// Between quotes a number is a string, and without them a string may be a number.
    fn excuse_conversions(&mut self, field: &Field) {
        let types = field.types();
        if types.overlaps(Of::NUMBER) {
            self.excuse(strings_like(NUMBER));
        }
        if types.overlaps(Of::BOOLEAN) {
            self.excuse(strings_like(BOOLEAN));
        }
        if types.overlaps(Of::STRING) && !field.lists_its_values() && !self.has_landed(Marker::Number, Manner::Whole) {
            self.excuse(json!({"type": if types.overlaps(Of::NUMBER) { json!("boolean") } else { json!(["number", "boolean"]) }}));
        }
        // `int` makes a number of anything.
        if self.marker == Marker::Number
            && !self.has_landed(Marker::Text, Manner::Whole)
            && !self.value.refused.contains(&Marker::Text)
        {
            self.excuse(json!({"not": {"type": "integer"}}));
        }
        if self.value.mentions.has_type_tested {
            self.excuse(json!({"type": ["object", "array", "boolean"]}));
        }
    }

    fn tell(&mut self, file: &str, route: &Route, example: &Value) {
        let is_meant = self.value.mentions.literals.contains(example)
            || [json!(""), json!(0), json!(false), json!([]), json!({})].contains(example);
        let warning = format!("{file}: {route} does not fit the field that it lands in; the schema lets it pass");
        if !is_meant && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    fn list(&mut self, item: &Field, manner: Manner, examples: &Examples<'a>) -> Value {
        let items: Examples = examples
            .iter()
            .flat_map(|(file, list)| list.as_array().into_iter().flatten().map(|it| (*file, it)))
            .collect();
        let route: Route = self.value.route.steps().chain([Step::Items]).collect();
        let is_of_maps = item.types().overlaps(Of::OBJECT);
        let mut excuses = Vec::new();
        if self.value.mentions.is_looped_over && is_of_maps {
            excuses.push(json!({"type": "string"}));
        } else if self.value.mentions.is_looped_over || manner == Manner::Quoted {
            excuses.push(json!({"not": {"type": "string"}}));
        }
        let each = if is_of_maps {
            self.map(item, manner, &route, &items, false)
        } else {
            for (file, example) in items.iter().filter(|(_, example)| example.is_string() && !item.accepts(example)) {
                self.tell(file, &route, example);
                excuses.push(json!({"enum": [example]}));
            }
            item.to_json()
        };
        self.listed.extend(unusual(examples, Value::is_array));
        json!({"type": "array", "items": if excuses.is_empty() { each } else { json!({"if": join("anyOf", excuses), "else": each}) }})
    }

    /// `is_merged`: Helm merges it with its default, and an editor sees only the part that a user has written.
    fn map(&mut self, field: &Field, manner: Manner, route: &Route, examples: &Examples<'a>, is_merged: bool) -> Value {
        let below = self.facts.probe.values.iter().find(|value| value.route == *route);
        let read_keys = below.map(|value| &value.mentions.keys[..]).unwrap_or_default();
        let default =
            below.map(|value| &value.default).and_then(Value::as_object).filter(|it| is_merged && !it.is_empty());
        let is_untouched = manner == Manner::Whole && read_keys.is_empty() && default.is_none();
        if is_untouched && examples.iter().all(|(_, example)| field.accepts(example) || **example == json!({})) {
            return field.to_json();
        }
        if *route == self.value.route {
            self.listed.extend(unusual(examples, Value::is_object));
        }
        let mut names: Vec<&String> = field.fields().into_iter().flatten().collect();
        names.extend(examples.iter().flat_map(|(_, map)| map.as_object()).flat_map(Map::keys).chain(read_keys));
        let mut properties = Map::new();
        for name in names {
            let Some(part) = field.below(Step::Field(name)) else {
                // The chart takes it out, or the server refuses it whatever its value is.
                properties.insert(name.clone(), json!({}));
                continue;
            };
            if !properties.contains_key(name) {
                let route = route.steps().chain([Step::Field(name.as_str())]).collect();
                let examples = examples
                    .iter()
                    .filter_map(|(file, map)| Some((*file, map.get(name).filter(|it| !it.is_null())?)))
                    .collect();
                let is_kept = default.is_some_and(|default| default.get(name).is_some_and(Value::is_object));
                let schema = self.part(&part, manner, &route, &examples, is_kept);
                if field.fields().is_some() || schema != converted(&part, manner) {
                    properties.insert(name.clone(), schema);
                }
            }
        }
        let mut schema = json!({"type": "object"});
        if !properties.is_empty() {
            schema["properties"] = properties.into();
        }
        let mut more = field.keys();
        match field.below(Step::Values) {
            Some(values) => schema["additionalProperties"] = converted(&values, manner),
            None if field.refuses_other_fields() => schema["additionalProperties"] = false.into(),
            None => {}
        }
        if field.fields().is_none() && schema.get("properties").is_none() {
            more.extend(field.by_pattern());
        }
        if manner == Manner::Whole && read_keys.is_empty() {
            let empty = json!({});
            more.extend(field.relations(&Vec::from_iter(examples.iter().map(|(_, it)| *it).chain([&empty]))));
            let is_needed =
                |name: &&String| default.is_none() && examples.iter().all(|(_, map)| map.get(name).is_some());
            let required = Vec::from_iter(indexmap::IndexSet::<&String>::from_iter(
                field.required().into_iter().filter(is_needed),
            ));
            more.extend((!required.is_empty()).then(|| json!({"required": required})));
        }
        if !more.is_empty() {
            schema["allOf"] = more.into();
        }
        schema
    }

    /// One field of a map.
    fn part(
        &mut self,
        field: &Field,
        manner: Manner,
        route: &Route,
        examples: &Examples<'a>,
        is_merged: bool,
    ) -> Value {
        let own = self.facts.probe.values.iter().find(|value| value.route == *route);
        let fits = examples.iter().all(|(_, example)| field.accepts(example));
        let mut listed = Vec::from_iter(
            own.into_iter().flat_map(|value| &value.mentions.literals).filter(|it| !field.accepts(it)).cloned(),
        );
        let schema = if (is_merged || !fits) && field.types().is(Of::OBJECT) {
            listed.extend(unusual(examples, Value::is_object));
            self.map(field, if manner == Manner::Mixed { Manner::Whole } else { manner }, route, examples, is_merged)
        } else {
            for (file, example) in examples.iter().filter(|(_, example)| !field.accepts(example)) {
                if matches!(manner, Manner::Whole | Manner::Mixed) && !listed.contains(example) {
                    self.tell(file, route, example);
                }
                add_once(&mut listed, (*example).clone());
            }
            converted(field, manner)
        };
        // A null takes a default out.
        if !field.accepts(&Value::Null) || schema["type"] == "object" {
            listed.push(Value::Null);
        }
        if listed.is_empty() { schema } else { json!({"if": {"enum": listed}, "else": schema}) }
    }
}

/// Of a map's value or field, which a template may print with or without quotes.
fn converted(field: &Field, manner: Manner) -> Value {
    match manner {
        Manner::Whole | Manner::Mixed => field.to_json(),
        Manner::Quoted => json!({"if": {"not": {"type": "string"}}, "else": field.to_json()}),
        Manner::Bare => json!({}),
    }
}

/// With each item of the lists on the way.
fn all_at<'v>(values: &'v Value, route: &Route) -> Vec<&'v Value> {
    let Some(at) = route.0.iter().position(|step| *step == Step::Items) else {
        return Vec::from_iter(value_at(values, route));
    };
    let items = value_at(values, &Route(route.0[..at].to_vec())).and_then(Value::as_array).into_iter().flatten();
    items.flat_map(|item| all_at(item, &Route(route.0[at + 1..].to_vec()))).collect()
}
