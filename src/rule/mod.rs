//! The rules that a finding can break, each with its id, its text in the reference, and its properties.

use std::fmt;

use crate::base::{Error, Result, Topic, wording};

macro_rules! rules {
    ($($name:ident { $($property:ident: $value:expr,)+ })+) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[expect(clippy::enum_variant_names, reason = "each is named after its id")]
        pub(crate) enum Rule { $($name,)+ }

        impl Rule {
            pub(crate) const ALL: &[Self] = &[$(Self::$name,)+];

            pub(crate) const fn properties(self) -> &'static Properties {
                match self { $(Self::$name => &Properties { $($property: $value,)+ ..Properties::USUAL },)+ }
            }
        }
    };
}

mod list;

pub(crate) use list::Rule;

pub(crate) struct Properties {
    id: &'static str,
    summary: &'static str,
    details: &'static str,
    /// A repair has the same id, and describes it.
    is_of_repair: bool,
    /// What is absent can break it, so it says nothing of a part of an object.
    pub needs_the_whole: bool,
    pub on_update: OnUpdate,
    /// It says the same of every object of a kind, so a run tells it once.
    pub is_told_once: bool,
    /// The run could not do its job, whatever the objects are like.
    pub fails_the_run: bool,
    /// The object was not checked at all, so it is not valid even if the finding is a warning.
    pub leaves_unchecked: bool,
    /// What would be applied is not known, or nothing would be.
    pub stops_a_build: bool,
}

impl Properties {
    const USUAL: Self = Self {
        id: "",
        summary: "",
        details: "",
        is_of_repair: false,
        needs_the_whole: false,
        on_update: OnUpdate::AsTheKindSays,
        is_told_once: false,
        fails_the_run: false,
        leaves_unchecked: false,
        stops_a_build: false,
    };
}

/// What becomes of an error that the stored object has too.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum OnUpdate {
    /// It may stay in the fields that the kind lists.
    AsTheKindSays,
    /// It may stay for as long as the value does.
    MayStay,
    /// An update is not checked for it at all.
    OnlyOnCreate,
    /// The server cannot even read such an object, or the rule is ours.
    NeverStays,
}

impl Rule {
    pub(crate) const fn id(self) -> &'static str {
        self.properties().id
    }

    /// `None` if a repair describes it.
    pub(crate) fn topic(self) -> Option<Topic> {
        let Properties { id, summary, details, is_of_repair, .. } = *self.properties();
        (!is_of_repair).then_some(Topic { id, summary, details })
    }

    pub(crate) fn with_id(id: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|rule| rule.id() == id)
    }

    /// The rules that the user named. `verb` is what is to be done with them, and `other_ids` are accepted too, though
    /// no finding has them.
    pub(crate) fn named(ids: &[String], verb: &str, other_ids: &[&str]) -> Result<Vec<Self>> {
        let mut rules = Vec::new();
        for id in ids {
            if let Some(rule) = Self::with_id(id) {
                rules.push(rule);
            } else if !other_ids.contains(&id.as_str()) {
                let known = Self::ALL.iter().map(|rule| rule.id());
                let help = wording::did_you_mean(id, known).unwrap_or("`kubemend explain` lists them".into());
                return Err(Error::new(format_args!("there is no rule `{id}` to {verb}; {help}")));
            }
        }
        Ok(rules)
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.id())
    }
}
