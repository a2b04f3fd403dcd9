//! Puts the settings and the converted schemas together.

use serde_json::{Value, json};

use super::schemas::VersionSchemas;
use super::settings::{CrdSettings, Scope, VersionSettings};
use crate::base::{Error, Result, Route, Step, wording};
use crate::catalog::Catalog;
use crate::crd::made::{Names, NewCrd, NewVersion};
use crate::schema::{Schema, Types};
use crate::server::rules::apply_size;
use crate::structural::{self, Conversion};
use crate::yaml::{Node, Span};

pub(super) struct Draft {
    pub crd: Value,
    /// For each version.
    pub conversions: Vec<Conversion>,
    pub depth: usize,
    pub is_cut: bool,
}

impl Draft {
    pub(super) fn size(&self) -> usize {
        apply_size::when_applied(&Node::from_json(&self.crd, Span::default()))
    }
}

/// What the server could not tell in the settings' own words.
pub(super) fn check(settings: &CrdSettings) -> Result<()> {
    let versions = &settings.versions;
    let lacking = [
        ("`kind`", settings.kind.is_empty()),
        ("`group`", settings.group.is_empty()),
        ("`versions`", versions.is_empty()),
        ("a version's `name`", versions.iter().any(|version| version.name.is_empty())),
        ("a version's `schema`", versions.iter().any(|version| version.schema.is_empty())),
    ];
    if let Some((name, _)) = lacking.iter().find(|(_, is_lacking)| *is_lacking) {
        return Err(Error::new(format_args!("{name} is missing")));
    }
    if versions.len() > 1 && versions.iter().filter(|version| version.storage).count() != 1 {
        return Err(Error::new("of several versions, exactly one must have `storage: true`"));
    }
    if settings.depth == Some(0) {
        return Err(Error::new("the depth must be at least 1"));
    }
    Ok(())
}

pub(super) fn assemble(
    settings: &CrdSettings,
    schemas: &[VersionSchemas],
    depth: usize,
    catalog: &Catalog,
) -> Result<Draft> {
    let mut draft = Draft { crd: Value::Null, conversions: Vec::new(), depth, is_cut: false };
    let mut versions = Vec::new();
    for (version, VersionSchemas { definitions, spec, status }) in settings.versions.iter().zip(schemas) {
        let parts = [("spec", spec.clone())].into_iter().chain(status.clone().map(|status| ("status", status)));
        let inlined = definitions.inline(&Schema { types: Types::OBJECT, ..Schema::with_properties(parts) }, depth)?;
        let mut conversion = structural::convert(inlined.schema, catalog.gates());
        complete_root(&mut conversion);
        versions.push(new_version(version, settings.versions.len() == 1, &conversion)?);
        draft.is_cut |= inlined.is_cut;
        draft.conversions.push(conversion);
    }
    let usual = Names::of(&settings.kind);
    let names = Names {
        plural: settings.plural.clone().unwrap_or(usual.plural),
        singular: settings.singular.clone().or_else(|| Some(settings.kind.to_lowercase())),
        short_names: settings.short_names.clone(),
        categories: settings.categories.clone(),
        ..usual
    };
    let is_namespaced = settings.scope == Scope::Namespaced;
    draft.crd = NewCrd { group: settings.group.clone(), names, is_namespaced, versions }.into_json();
    for (key, map) in [("labels", &settings.labels), ("annotations", &settings.annotations)] {
        if !map.is_empty() {
            draft.crd["metadata"][key] = json!(map);
        }
    }
    if let Some(service) = &settings.conversion_webhook {
        let webhook = json!({"conversionReviewVersions": ["v1"], "clientConfig": {"service": service}});
        draft.crd["spec"]["conversion"] = json!({"strategy": "Webhook", "webhook": webhook});
    }
    Ok(draft)
}

fn complete_root(conversion: &mut Conversion) {
    let root = &mut conversion.schema;
    // Nothing can be forbidden at the root of a version that has `status`.
    root.not = None;
    for clause in std::mem::take(&mut conversion.wanted.all_of) {
        for name in clause.properties.into_keys() {
            let refuses_all = Schema { not: Some(Box::default()), preserve_unknown_fields: true, ..Schema::default() };
            root.properties.insert(name.clone(), refuses_all);
            conversion.wanted.properties.insert(name.clone(), Schema::never());
            conversion.notes.push((Route(vec![Step::Field(name)]), "its schema accepts no value at all".to_owned()));
        }
    }
    let spec = &conversion.wanted.properties["spec"];
    // Without this, an object could get past all that the schema asks by having no `spec`.
    if structural::is_surely_refused(spec, &json!({})) || !spec.validations.is_empty() {
        root.required = vec!["spec".to_owned()];
    }
    root.description.clone_from(&spec.description);
    for (index, (name, types)) in
        [("apiVersion", Types::STRING), ("kind", Types::STRING), ("metadata", Types::OBJECT)].into_iter().enumerate()
    {
        root.properties.shift_insert(index, name.to_owned(), Schema::of(types));
    }
}

fn new_version(settings: &VersionSettings, is_only: bool, conversion: &Conversion) -> Result<NewVersion> {
    let root = &conversion.schema;
    let mut more = serde_json::Map::new();
    if settings.deprecated || settings.deprecation_warning.is_some() {
        more.insert("deprecated".to_owned(), true.into());
    }
    more.extend(settings.deprecation_warning.clone().map(|text| ("deprecationWarning".to_owned(), text.into())));
    let mut columns = settings.printer_columns.clone();
    for column in &mut columns {
        let field = field_at(root, &column.json_path)?;
        column.r#type.get_or_insert_with(|| column_type(field, &column.json_path).to_owned());
    }
    if !columns.is_empty() {
        more.insert("additionalPrinterColumns".to_owned(), json!(columns));
    }
    if !settings.selectable_fields.is_empty() {
        let fields = settings.selectable_fields.iter().map(|path| json!({"jsonPath": path}));
        more.insert("selectableFields".to_owned(), fields.collect());
    }
    if let Some(scale) = &settings.scale {
        for path in
            [&scale.spec_replicas_path, &scale.status_replicas_path].into_iter().chain(&scale.label_selector_path)
        {
            field_at(root, path)?;
        }
    }
    Ok(NewVersion {
        name: settings.name.clone(),
        served: settings.served.unwrap_or(true),
        storage: settings.storage || is_only,
        has_status: settings.status.is_some(),
        more,
        scale: settings.scale.as_ref().map(|scale| json!(scale)),
        schema: conversion.to_json(),
    })
}

/// The server takes a path to a field that it prunes, and shows nothing. `None` where the schema does not say.
fn field_at<'s>(root: &'s Schema, path: &str) -> Result<Option<&'s Schema>> {
    let plain = path.split(['[', '\\']).next().unwrap_or_default();
    let mut field = root;
    for step in Route::pattern(plain).steps() {
        let Step::Field(name) = step else { return Ok(None) };
        field = match field.field(name) {
            Some(_) if name == "metadata" && std::ptr::eq(field, root) => return Ok(None),
            Some(below) => below,
            None if field.preserve_unknown_fields || path.contains('\\') => return Ok(None),
            None => {
                let hint = wording::did_you_mean(name, field.properties.keys().map(String::as_str));
                let hint = hint.map(|hint| format!("; {hint}")).unwrap_or_default();
                return Err(Error::at(path, format_args!("the schema has no field `{name}` there{hint}")));
            }
        };
    }
    Ok(Some(field).filter(|_| plain == path))
}

fn column_type(field: Option<&Schema>, path: &str) -> &'static str {
    match field {
        _ if path == ".metadata.creationTimestamp" => "date",
        Some(field) if field.format.as_deref() == Some("date-time") => "date",
        Some(field) if [Types::INTEGER, Types::NUMBER, Types::BOOLEAN].contains(&field.types) => {
            field.types.names().next().unwrap_or_default()
        }
        _ => "string",
    }
}
