//! What only the schemas that become CRDs have. It stands apart, since a catalog holds thousands of schemas.

use std::sync::LazyLock;

use super::{Schema, Types};

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Uncommon {
    /// A tuple. `items` is then about the items after these.
    pub prefix_items: Vec<Schema>,
    /// Of the items that fit `contains`. Without it, one.
    pub min_contains: Option<u64>,
    pub max_contains: Option<u64>,
    pub unevaluated_properties: Option<Schema>,
    pub unevaluated_items: Option<Schema>,
    pub unsaid: Option<Unsaid>,
    /// A branch that stands for a condition. Its fields are not all that a value has.
    pub is_condition: bool,
    /// The Kubernetes type that the schema is a copy of.
    pub embeds: Option<String>,
}

/// A further demand, which no keyword of ours can hold.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Unsaid {
    /// As its author wrote it.
    Pattern(String),
    Format(String),
    /// The rest of a recursive definition.
    Deeper(String),
    /// With the types that it is about.
    Keyword(&'static str, Types),
}

impl Uncommon {
    pub(crate) fn schemas(&self) -> impl Iterator<Item = &Schema> {
        self.prefix_items.iter().chain(&self.unevaluated_properties).chain(&self.unevaluated_items)
    }

    pub(crate) fn schemas_mut(&mut self) -> impl Iterator<Item = &mut Schema> {
        self.prefix_items.iter_mut().chain(&mut self.unevaluated_properties).chain(&mut self.unevaluated_items)
    }
}

impl Unsaid {
    pub(crate) fn types(&self) -> Types {
        match self {
            Self::Pattern(_) | Self::Format(_) => Types::STRING,
            Self::Deeper(_) => Types::ANY.without(Types::NULL),
            Self::Keyword(_, types) => *types,
        }
    }
}

impl Schema {
    pub(crate) fn unsaid(unsaid: Unsaid) -> Self {
        Self::of_uncommon(Uncommon { unsaid: Some(unsaid), ..Uncommon::default() })
    }

    pub(crate) fn of_uncommon(uncommon: Uncommon) -> Self {
        let mut schema = Self::default();
        schema.set_uncommon(uncommon);
        schema
    }

    pub(crate) fn uncommon(&self) -> &Uncommon {
        static NONE: LazyLock<Uncommon> = LazyLock::new(Uncommon::default);
        self.uncommon.as_deref().unwrap_or(&NONE)
    }

    /// Equal schemas stay equal, however they came to have none.
    pub(crate) fn change_uncommon<T>(&mut self, change: impl FnOnce(&mut Uncommon) -> T) -> T {
        let mut uncommon = self.uncommon.take().map(|boxed| *boxed).unwrap_or_default();
        let result = change(&mut uncommon);
        self.set_uncommon(uncommon);
        result
    }

    fn set_uncommon(&mut self, uncommon: Uncommon) {
        self.uncommon = (uncommon != Uncommon::default()).then(|| Box::new(uncommon));
    }

    pub(crate) fn prefix_items(&self) -> &[Self] {
        self.uncommon.as_ref().map_or(&[], |uncommon| &uncommon.prefix_items)
    }

    /// What the item at `index` must fit.
    pub(crate) fn item(&self, index: usize) -> Option<&Self> {
        self.prefix_items().get(index).or(self.items.as_deref())
    }
}
