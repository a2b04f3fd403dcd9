//! The messages that a mutation builds. Each is lowered to a map that also holds its type's name.

use ::cel::common::ast::{EntryExpr, LiteralValue, StructExpr};

use super::{Checker, Typed, no_field, refuse};
use crate::cel::TYPE_OF_MESSAGE;
use crate::cel::expr::{Element, Expr, Form};
use crate::cel::types::Type;

pub(in crate::cel) const OBJECT: &str = "Object";
pub(in crate::cel) const JSON_PATCH: &str = "JSONPatch";
/// Such as `Object.spec`. The server looks at their fields only when it applies them.
pub(super) const PART_OF_OBJECT: &str = "Object.*";

const FIELDS_OF_PATCH: [&str; 4] = ["op", "path", "from", "value"];

fn text(text: &str) -> Expr {
    Expr::new(Form::Literal(LiteralValue::String(text.to_owned().into())), &Type::STRING)
}

impl<'s> Checker<'s> {
    pub(super) fn message(&mut self, message: &StructExpr) -> Typed<'s> {
        let name = message.type_name.trim_start_matches('.');
        let own = match name {
            OBJECT => OBJECT,
            JSON_PATCH => JSON_PATCH,
            _ if name.starts_with("Object.") => PART_OF_OBJECT,
            _ => return refuse(format!("there is no type `{name}`")),
        };
        let mut entries = vec![(text(TYPE_OF_MESSAGE), Element { value: text(name), optional: false })];
        for entry in &message.entries {
            let EntryExpr::StructField(field) = &entry.expr else { continue };
            if own == JSON_PATCH && !FIELDS_OF_PATCH.contains(&field.field.as_str()) {
                return no_field(&field.field, FIELDS_OF_PATCH.into_iter());
            }
            let mut found = Type::Unbound;
            let element = self.element(&field.value, field.optional, &mut found)?;
            if own == JSON_PATCH && field.field != "value" && found.join(&Type::STRING).is_none() {
                return refuse(format!("`{}` must be a string, and is {found}", field.field));
            }
            entries.push((text(&field.field), element));
        }
        Ok((Form::Map(entries), Type::Simple(own)))
    }
}
