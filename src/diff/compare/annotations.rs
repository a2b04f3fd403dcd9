//! What a server reads beyond JSON Schema (formats, list types, defaults), and what changes no verdict.

use std::collections::BTreeSet;

use super::pair::{Difference, Shapes};
use super::{Context, rules};
use crate::diff::change::{Aspect, Effect};
use crate::diff::normal::{End, Facet, Shape};
use crate::diff::phrase::{differing, from_to, list, quote};
use crate::diff::witness::Target;
use crate::go::Format;
use crate::schema::Types;

/// Whether some server refuses one of the shape's values for it. That of Kubernetes 1.36 is the first to check `int32`.
fn is_checked(format: &str, shape: &Shape<'_>) -> bool {
    match format {
        "int32" => shape.facet(Types::INTEGER).is_some_and(|integers| !are_int32(integers)),
        "float" => shape.types().overlaps(Types::NUMBER),
        _ => format != "password" && Format::named(format).is_some() && shape.types().contains(Types::STRING),
    }
}

fn are_int32(integers: &Facet<'_>) -> bool {
    let fits = |number: Option<i128>| number.is_some_and(|number| i32::try_from(number).is_ok());
    let is_bounded = |end| fits(integers.limit(end).and_then(|limit| limit.last_integer(end)));
    End::BOTH.into_iter().all(is_bounded)
        || integers.values.as_ref().is_some_and(|values| values.keys().all(|value| fits(value.parse().ok())))
}

pub(super) fn compare<'a>(cx: &Context<'a>, shapes: &Shapes<'a>, found: &mut Vec<Difference<'a>>) {
    let Shapes { old, new } = shapes;
    found.extend(
        [format(shapes), kept_null(shapes), embedded_resource(shapes), list_type(shapes)].into_iter().flatten(),
    );
    rules::compare(cx, shapes, found);
    found.extend(default(cx, shapes));
    let extensions = [old, new].map(Shape::extensions);
    for keyword in extensions.iter().flat_map(|all| all.keys()).collect::<BTreeSet<_>>() {
        let values = extensions.each_ref().map(|all| all.get(keyword).map(ToString::to_string));
        if values[0] != values[1] {
            let [before, after] = values.map(|value| value.map(quote));
            found.push(Difference::new(Aspect::Extension, Effect::Neutral, from_to(&quote(keyword), before, after)));
        }
    }
    if cx.descriptions {
        found.extend(description(shapes));
    }
}

fn default<'a>(cx: &Context<'a>, shapes: &Shapes<'a>) -> Option<Difference<'a>> {
    let values = [&shapes.old, &shapes.new].map(|shape| shape.default().map(|value| value.to_string()));
    let [before, after] = (values[0] != values[1]).then(|| differing(values))?;
    let message = from_to("default", before, after);
    let Some((rule, witnesses)) = rules::broken_by_default(cx, shapes) else {
        return Some(Difference::new(Aspect::Default, Effect::Neutral, message));
    };
    let message = format!("{message}, so an object that leaves it out can break the CEL rule {rule}");
    Some(Difference { witnesses, ..Difference::new(Aspect::Default, Effect::Narrows, message) })
}

fn format<'a>(shapes: &Shapes<'a>) -> Option<Difference<'a>> {
    let (before, after) = (shapes.old.format(), shapes.new.format());
    let shared = shapes.old.types().intersection(shapes.new.types());
    if before == after || !shared.overlaps(Types::STRING | Types::NUMBER) {
        return None;
    }
    let [plain_before, plain_after] = [before, after].map(|format| format.unwrap_or_default().replace('-', ""));
    let differs = plain_before != plain_after;
    let effect =
        Effect::of(differs && is_checked(&plain_before, &shapes.new), differs && is_checked(&plain_after, &shapes.old));
    let difference = Difference::new(Aspect::Format, effect, from_to("format", before.map(quote), after.map(quote)));
    Some(difference.shown_by([Target::Examples(vec![(1_i64 << 31).into(), "a".into()])]))
}

/// A custom resource's optional field takes null either way, but only a `nullable` one keeps it.
fn kept_null<'a>(shapes: &Shapes<'a>) -> Option<Difference<'a>> {
    shapes.facets(Types::NULL)?;
    let keeps = |shape: &Shape<'a>| shape.node.is_custom().then(|| shape.parts.iter().any(|part| part.schema.nullable));
    match (keeps(&shapes.old)?, keeps(&shapes.new)?) {
        (false, true) => Some(Difference::new(Aspect::Null, Effect::Widens, "now nullable: null is kept, not dropped")),
        (true, false) => Some(Difference::new(Aspect::Null, Effect::Narrows, "no longer nullable: null is dropped")),
        _ => None,
    }
}

fn embedded_resource<'a>(shapes: &Shapes<'a>) -> Option<Difference<'a>> {
    shapes.facets(Types::OBJECT)?;
    match [&shapes.old, &shapes.new].map(|shape| shape.parts.iter().any(|part| part.schema.embedded_resource)) {
        [false, true] => Some(Difference::new(Aspect::Constraint, Effect::Narrows, "now an embedded resource")),
        [true, false] => Some(Difference::new(Aspect::Constraint, Effect::Widens, "no longer an embedded resource")),
        _ => None,
    }
}

fn list_type<'a>(shapes: &Shapes<'a>) -> Option<Difference<'a>> {
    let (old, new) = shapes.facets(Types::ARRAY)?;
    let [before, after] = [(&shapes.old, old), (&shapes.new, new)].map(|(shape, facet)| Uniqueness {
        list_type: shape.list_type(),
        keys: shape.list_keys(),
        unique_items: facet.has_unique_items(),
    });
    (before != after).then(|| {
        let effect = Effect::of(!after.implies(&before), !before.implies(&after));
        let message = match (before.describe() == after.describe(), after.unique_items) {
            (true, true) => "items must now be distinct".to_owned(),
            (true, false) => "items need no longer be distinct".to_owned(),
            (false, _) => from_to("list type", before.describe(), after.describe()),
        };
        Difference::new(Aspect::ListType, effect, message).shown_by([Target::Repeats])
    })
}

#[derive(PartialEq)]
struct Uniqueness<'a> {
    list_type: Option<&'a str>,
    keys: Vec<&'a str>,
    unique_items: bool,
}

impl Uniqueness<'_> {
    fn implies(&self, other: &Self) -> bool {
        let is_map = self.list_type == Some("map");
        // Items that differ in a few keys differ in more keys, and as wholes.
        let has_distinct_items = is_map || self.list_type == Some("set") || self.unique_items;
        (self.unique_items || !other.unique_items)
            && match other.list_type {
                Some("map") => is_map && self.keys.iter().all(|key| other.keys.contains(key)),
                Some("set") => has_distinct_items,
                _ => true,
            }
    }

    fn describe(&self) -> Option<String> {
        let keys =
            if self.keys.is_empty() { String::new() } else { format!(" by {}", list(self.keys.iter().map(quote))) };
        self.list_type.map(|list_type| quote(list_type) + &keys)
    }
}

/// Quotes from the first word that differs, since a quotation is cut short.
fn description<'a>(shapes: &Shapes<'a>) -> Option<Difference<'a>> {
    const CONTEXT_WORDS: usize = 4;
    let [before, after]: [Vec<&str>; 2] = [&shapes.old, &shapes.new].map(|shape| {
        shape.first(|schema| schema.description.as_deref()).unwrap_or_default().split_whitespace().collect()
    });
    let skipped = before.iter().zip(&after).take_while(|(a, b)| a == b).count().saturating_sub(CONTEXT_WORDS);
    let shown = |words: &[&str]| {
        (!words.is_empty())
            .then(|| quote(format_args!("{}{}", if skipped > 0 { "…" } else { "" }, words[skipped..].join(" "))))
    };
    (before != after).then(|| {
        Difference::new(Aspect::Description, Effect::Neutral, from_to("description", shown(&before), shown(&after)))
    })
}
