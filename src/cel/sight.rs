//! Which parts of an object a policy looks at.

use super::expr::{Expr, Form};

/// `object` and `oldObject` are the first two variables.
const OLD_OBJECT: usize = 1;

/// The fields of an object, to the second level, that expressions can read. No other needs to be right.
#[derive(Default, Clone)]
pub(crate) struct Sight {
    is_total: bool,
    /// `None` for all of the first.
    fields: Vec<(String, Option<String>)>,
}

impl Sight {
    pub(crate) const TOTAL: Self = Self { is_total: true, fields: Vec::new() };

    /// Any of the fields `seconds` in `first`. With none, any part of `first`.
    pub(crate) fn has(&self, first: &str, seconds: &[&str]) -> bool {
        let is_among =
            |second: &Option<String>| seconds.is_empty() || second.as_deref().is_none_or(|it| seconds.contains(&it));
        self.is_total || self.fields.iter().any(|(own, second)| own == first && is_among(second))
    }

    pub(crate) fn widen(&mut self, other: &Self) {
        self.is_total |= other.is_total;
        self.fields.extend_from_slice(&other.fields);
        self.fields.sort();
        self.fields.dedup();
    }

    pub(super) fn add(&mut self, expr: &Expr) {
        let is_object = |expr: &Expr| matches!(expr.form, Form::Variable(slot) if slot <= OLD_OBJECT);
        match &expr.form {
            Form::Select(holder, first, _) if is_object(holder) => self.fields.push((first.clone(), None)),
            Form::Select(holder, second, _)
                if let Form::Select(root, first, _) = &holder.form
                    && is_object(root) =>
            {
                self.fields.push((first.clone(), Some(second.clone())));
            }
            _ if is_object(expr) => self.is_total = true,
            _ => {
                for child in expr.children() {
                    self.add(child);
                }
            }
        }
    }
}
