//! Turns a version's `openAPIV3Schema` into what JSON Schema must say to agree with the server.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::{Purpose, branches, quantity};
use crate::base::Gvk;
use crate::go::{Format, regexp};
use crate::rule::Rule;
use crate::schema::{Scalar, Schema, Types};

pub(super) struct Translator<'a> {
    object_meta: Option<&'a str>,
    /// The whole CRD turns pruning off.
    preserves_all: bool,
    purpose: Purpose,
    pub notes: BTreeSet<String>,
}

/// What the server does with a null where a schema does not say `nullable`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Null {
    Dropped,
    /// Dropped, and then missed.
    Missed,
    /// Checked against the type, as a list's item is.
    Kept,
}

impl<'a> Translator<'a> {
    pub(super) fn new(object_meta: Option<&'a str>, preserves_all: bool, purpose: Purpose) -> Self {
        Self { object_meta, preserves_all, purpose, notes: BTreeSet::new() }
    }

    /// `drops_status`: the server discards `status` before it validates.
    pub(super) fn resource(&mut self, mut root: Schema, gvk: &Gvk, drops_status: bool) -> Schema {
        (root.types, root.nullable, root.embedded_resource, root.default) = (Types::OBJECT, false, false, None);
        self.node(&mut root, Null::Missed);
        self.add_object_fields(&mut root);
        for (field, value) in [("apiVersion", gvk.api_version()), ("kind", gvk.kind.clone())] {
            let description = root.properties[field].description.take();
            root.properties[field] =
                Schema { description, enumeration: Some(vec![value.into()]), ..Schema::of(Types::STRING) };
            require(&mut root, field);
        }
        if self.purpose == Purpose::Checking {
            require_name(&mut root);
        }
        if let Some(status) = root.properties.get_mut("status").filter(|_| drops_status) {
            // Generated manifests end in `status: {}`, or in a status of zero values.
            status.min_properties = None;
            status.visit_skeleton_mut(&mut |node| {
                for name in std::mem::take(&mut node.required) {
                    node.properties.get_mut(&name).into_iter().for_each(Schema::allow_null);
                }
            });
        }
        root.kind_markers = vec![gvk.clone()];
        root
    }

    fn node(&mut self, schema: &mut Schema, null: Null) {
        let is_untyped = schema.types == Types::ANY && !schema.int_or_string;
        Self::special_scalar(schema);
        self.own_keywords(schema);
        // Branches look at the fields as they were written.
        branches::translate(self, schema);
        self.children(schema);
        if schema.embedded_resource {
            self.add_object_fields(schema);
        }

        let is_replaced = schema.default.is_some() || null == Null::Dropped;
        if schema.nullable {
            schema.nullable = self.purpose == Purpose::Comparing;
            // The enum still applies.
            schema.types = schema.types | Types::NULL;
        } else if is_replaced {
            schema.allow_null();
        } else if null == Null::Kept && is_untyped {
            schema.types = schema.types | Types::NULL;
        } else {
            schema.types = schema.types.without(Types::NULL);
        }
        if schema.types.contains(Types::NULL) {
            branches::pass_null(schema, schema.types);
        }
    }

    fn special_scalar(schema: &mut Schema) {
        if schema.int_or_string {
            let spells_types =
                |branches: &[Schema]| branches == [Schema::of(Types::INTEGER), Schema::of(Types::STRING)];
            schema.types = Types::INTEGER | Types::STRING;
            schema.all_of.retain(|branch| !spells_types(&branch.any_of) || branch.pattern.is_some());
            if spells_types(&schema.any_of) {
                schema.any_of.clear();
            }
            let patterns = schema.all_of.iter().chain([&*schema]).map(|part| part.pattern.as_deref());
            let is_quantity = patterns.flatten().any(quantity::is_generated_pattern);
            schema.scalar = Some(if is_quantity { Scalar::Quantity } else { Scalar::IntOrString });
        } else if schema.types == Types::ANY && quantity::remove_fence(schema) {
            schema.types = Types::NUMBER | Types::STRING;
            schema.scalar = Some(Scalar::Quantity);
        }
        if schema.pattern.as_deref().is_some_and(quantity::is_generated_pattern) {
            *schema = std::mem::take(schema).because(Rule::Quantity, "must be a quantity such as 250m or 2Gi");
        }
    }

    /// Translates the keywords that hold no schema. False if the result accepts more than the server does.
    pub(super) fn own_keywords(&mut self, schema: &mut Schema) -> bool {
        let mut is_exact = true;
        let only_integers = !schema.types.overlaps(Types::FRACTION);
        if let Some(pattern) = schema.pattern.take() {
            schema.pattern = regexp::portable(&pattern).map(Into::into);
            if schema.pattern.is_none() && self.purpose == Purpose::Comparing {
                schema.pattern = Some(pattern);
            } else if schema.pattern.is_none() {
                let why = regexp::check(&pattern).err().unwrap_or_else(|| "JavaScript has no equivalent".to_owned());
                self.notes.insert(format!("dropped the pattern `{pattern}`: {why}"));
                is_exact = false;
            }
        }
        if let Some(format) = &schema.format {
            is_exact = false;
            let applies = schema.pattern.is_none() && schema.types.overlaps(Types::STRING);
            if let Some((pattern, message)) =
                Format::named(format).and_then(|format| format.stand_in).filter(|_| applies)
            {
                schema.pattern = Some(pattern.into());
                *schema = std::mem::take(schema).because(Rule::InvalidValue, message);
            }
        }
        if let Some(target) = schema.reference.take() {
            self.notes.insert(format!("dropped the `$ref` to `{target}`, which a CRD may not have"));
            schema.preserve_unknown_fields = true;
        }
        // What follows would make a validator refuse the whole schema, or is forbidden in a CRD.
        if let Some(values) = &mut schema.enumeration {
            let mut seen = FxHashSet::default();
            values.retain(|value| seen.insert(value.to_string()));
        }
        let mut seen = FxHashSet::default();
        schema.required.retain(|name| seen.insert(name.clone()));
        schema.multiple_of.take_if(|factor| factor.as_f64().is_none_or(|factor| factor <= 0.0));
        schema.unknown.retain(|(keyword, value)| match keyword.as_str() {
            "title" => value.is_string(),
            other => other.starts_with("x-") || other == "example" || other == "externalDocs",
        });
        // The server cuts the fraction off a limit before it compares an integer with it.
        for bound in [&mut schema.minimum, &mut schema.maximum].into_iter().flatten() {
            if let Some(limit) = bound.value.as_f64().filter(|limit| limit.fract() != 0.0 && only_integers) {
                bound.value = (limit as i64).into();
            }
        }
        is_exact
    }

    fn children(&mut self, schema: &mut Schema) {
        let Schema { properties, required, .. } = schema;
        required.retain(|name| properties.get(name).is_none_or(|field| field.default.is_none()));
        let required = FxHashSet::from_iter(required.iter());
        for (name, field) in properties.iter_mut() {
            self.node(field, if required.contains(name) { Null::Missed } else { Null::Dropped });
        }
        schema.min_properties = branches::properties_left_to_write(schema.min_properties, schema);
        if let Some(values) = schema.additional_properties.as_deref_mut().filter(|values| !values.is_never()) {
            self.node(values, Null::Dropped);
        }
        if let Some(items) = schema.items.as_deref_mut() {
            // Pruning skips the items of a list that preserves unknown fields, too.
            items.preserve_unknown_fields |= schema.preserve_unknown_fields && items.types != Types::STRING;
            self.node(items, Null::Kept);
        }
        let is_object = schema.types.is(Types::OBJECT) || !schema.properties.is_empty();
        schema.preserve_unknown_fields |= is_object && self.preserves_all;
        schema.empty_struct = is_object
            && schema.properties.is_empty()
            && schema.additional_properties.is_none()
            && !schema.preserve_unknown_fields;
    }

    /// A resource, at the root or embedded, has these three whatever its schema says.
    fn add_object_fields(&self, schema: &mut Schema) {
        schema.empty_struct = false;
        for (index, name) in ["apiVersion", "kind"].into_iter().enumerate() {
            if !schema.properties.contains_key(name) {
                schema.properties.shift_insert(index, name.to_owned(), Schema::of(Types::STRING));
            }
            let field = &mut schema.properties[name];
            if field.default.is_none() {
                field.forbid_null();
                field.min_length = field.min_length.max(Some(1));
                require(schema, name);
            }
        }
        let types = if schema.requires("metadata") { Types::OBJECT } else { Types::OBJECT | Types::NULL };
        if !schema.properties.contains_key("metadata") {
            schema.properties.shift_insert(2, "metadata".to_owned(), Schema::default());
        }
        let mut own = std::mem::take(&mut schema.properties["metadata"]);
        let mut metadata = Schema {
            reference: self.object_meta.map(str::to_owned),
            description: own.description.take(),
            default: own.default.take(),
            validations: std::mem::take(&mut own.validations),
            preserve_unknown_fields: self.object_meta.is_none(),
            ..Schema::of(types)
        };
        if !own.properties.is_empty() || !own.required.is_empty() {
            metadata.constrain(Schema { properties: own.properties, required: own.required, ..Schema::default() });
        }
        schema.properties["metadata"] = metadata;
    }
}

fn require_name(root: &mut Schema) {
    let has = |field: &str| {
        let text = Schema { min_length: Some(1), ..Schema::of(Types::STRING) };
        Schema { required: vec![field.to_owned()], ..Schema::with_properties([(field, text)]) }
    };
    let named = Schema { any_of: vec![has("name"), has("generateName")], ..Schema::default() };
    root.properties["metadata"].forbid_null();
    root.properties["metadata"].constrain(named.because(Rule::MissingField, "must have `name` or `generateName`"));
    require(root, "metadata");
}

fn require(schema: &mut Schema, field: &str) {
    if !schema.requires(field) {
        schema.required.push(field.to_owned());
    }
}
