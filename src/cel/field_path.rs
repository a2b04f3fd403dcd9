//! The paths of `fieldPath` and `selectableFields`: `.spec.labels['app.kubernetes.io/name']`.

use crate::schema::Schema;

pub(crate) struct FieldPath<'s> {
    pub steps: Vec<String>,
    pub target: &'s Schema,
}

impl<'s> FieldPath<'s> {
    /// The error reads after the path.
    pub(crate) fn resolve(mut rest: &str, from: &'s Schema) -> Result<Self, String> {
        let mut path = Self { steps: Vec::new(), target: from };
        while !rest.is_empty() {
            let (name, after) = step(rest).ok_or("must be made of steps such as `.name` and `['name']`")?;
            let holder = path.target;
            let next = if holder.properties.is_empty() {
                holder.additional_properties.as_deref()
            } else {
                holder.properties.get(&name)
            };
            path.target = next.ok_or_else(|| format!("names `{name}`, which is not a field there"))?;
            path.steps.push(name);
            rest = after;
        }
        Ok(path)
    }
}

fn step(text: &str) -> Option<(String, &str)> {
    if let Some(rest) = text.strip_prefix('.') {
        let (name, after) = rest.split_at(rest.find(['.', '[', ']']).unwrap_or(rest.len()));
        return (!name.is_empty()).then(|| (name.to_owned(), after));
    }
    let mut characters = text.strip_prefix("['")?.chars();
    let mut name = String::new();
    loop {
        name.push(match characters.next()? {
            '\'' => return Some((name, characters.as_str().strip_prefix(']')?)),
            '\\' => char::from(b"\x07\x08\x0c\n\r\t\x0b'\\"[r"abfnrtv'\".find(characters.next()?)?]),
            plain => plain,
        });
    }
}
