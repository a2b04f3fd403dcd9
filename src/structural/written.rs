//! A demand as a branch says it. Where that falls short, it is bounded from both sides, so that it can be negated.

use std::mem::take;

use crate::schema::Schema;

#[derive(Clone)]
pub(super) struct Written {
    /// It takes every value that meets the demand.
    pub wide: Schema,
    /// It takes no other.
    narrow: Schema,
    /// There is nothing to tell the author.
    pub is_enough: bool,
}

impl Written {
    pub(super) fn exact(schema: Schema) -> Self {
        Self { narrow: schema.clone(), wide: schema, is_enough: true }
    }

    /// As the server's formats are.
    pub(super) fn a_little_wide(wide: Schema) -> Self {
        Self { wide, narrow: Schema::never(), is_enough: true }
    }

    pub(super) fn lost() -> Self {
        Self { is_enough: false, ..Self::a_little_wide(Schema::default()) }
    }

    pub(super) fn always_holds(&self) -> bool {
        self.narrow == Schema::default()
    }

    fn is_exact(&self) -> bool {
        self.wide == self.narrow
    }

    pub(super) fn map(self, change: impl Fn(Schema) -> Schema) -> Self {
        Self { wide: change(self.wide), narrow: change(self.narrow), ..self }
    }

    pub(super) fn negated(self) -> Self {
        Self { is_enough: self.is_exact(), wide: negation(self.narrow), narrow: negation(self.wide) }
    }

    pub(super) fn all_of(parts: Vec<Self>) -> Self {
        Self::joined(parts, |parts| {
            let mut all = Schema::default();
            for part in parts {
                conjoin(&mut all, part);
            }
            all
        })
    }

    pub(super) fn any_of(options: Vec<Self>) -> Self {
        Self::joined(options, disjunction)
    }

    pub(super) fn one_of(options: Vec<Self>) -> Self {
        if !options.iter().all(Self::is_exact) {
            return Self::all_of(vec![Self::any_of(options), Self::lost()]);
        }
        let mut one_of: Vec<Schema> = options.into_iter().map(|it| it.wide).filter(|it| !it.is_never()).collect();
        Self::exact(match one_of.len() {
            0 | 1 => one_of.pop().unwrap_or_else(Schema::never),
            _ => Schema { one_of, ..Schema::default() },
        })
    }

    fn joined(parts: Vec<Self>, join: impl Fn(Vec<Schema>) -> Schema) -> Self {
        let is_enough = parts.iter().all(|part| part.is_enough);
        let (wide, narrow) = parts.into_iter().map(|part| (part.wide, part.narrow)).unzip();
        let joined = Self { wide: join(wide), narrow: join(narrow), is_enough };
        Self { is_enough: is_enough || joined.is_exact(), ..joined }
    }
}

fn negation(mut schema: Schema) -> Schema {
    if schema.is_never() {
        return Schema::default();
    }
    match schema.not.take() {
        None if schema == Schema::default() => Schema::never(),
        Some(refused) if schema == Schema::default() => *refused,
        not => Schema { not, ..schema }.negated(),
    }
}

fn disjunction(options: Vec<Schema>) -> Schema {
    let mut any_of = Vec::new();
    for mut option in options.into_iter().filter(|option| !option.is_never()) {
        let inner = take(&mut option.any_of);
        match (option == Schema::default(), inner.is_empty()) {
            (true, true) => return option,
            (true, false) => any_of.extend(inner),
            (false, _) => any_of.push(Schema { any_of: inner, ..option }),
        }
    }
    if any_of.len() < 2 { any_of.pop().unwrap_or_else(Schema::never) } else { Schema::either(any_of) }
}

fn shift<T: PartialEq>(own: &mut Option<T>, other: &mut Option<T>) {
    if own.is_none() || own == other {
        *own = other.take().or(own.take());
    }
}

/// Each keyword of `part` goes beside those of `all`, or else into its `allOf`.
pub(super) fn conjoin(all: &mut Schema, mut part: Schema) {
    if all.is_never() || part.is_never() {
        *all = Schema::never();
        return;
    }
    shift(&mut all.enumeration, &mut part.enumeration);
    shift(&mut all.format, &mut part.format);
    shift(&mut all.pattern, &mut part.pattern);
    shift(&mut all.min_length, &mut part.min_length);
    shift(&mut all.max_length, &mut part.max_length);
    shift(&mut all.minimum, &mut part.minimum);
    shift(&mut all.maximum, &mut part.maximum);
    shift(&mut all.multiple_of, &mut part.multiple_of);
    shift(&mut all.items, &mut part.items);
    shift(&mut all.min_items, &mut part.min_items);
    shift(&mut all.max_items, &mut part.max_items);
    shift(&mut all.min_properties, &mut part.min_properties);
    shift(&mut all.max_properties, &mut part.max_properties);
    shift(&mut all.not, &mut part.not);
    if let (Some(own), Some(other)) = (&mut all.not, part.not.take()) {
        **own = disjunction(vec![take(own), *other]);
    }
    for name in take(&mut part.required) {
        if !all.requires(&name) {
            all.required.push(name);
        }
    }
    if !part.properties.keys().any(|name| all.properties.contains_key(name)) {
        all.properties.extend(take(&mut part.properties));
    }
    for (own, other) in [(&mut all.any_of, &mut part.any_of), (&mut all.one_of, &mut part.one_of)] {
        if own.is_empty() {
            own.append(other);
        }
    }
    for rest in take(&mut part.all_of).into_iter().chain([part]) {
        if rest != Schema::default() {
            all.constrain(rest);
        }
    }
}
