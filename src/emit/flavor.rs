//! The forms in which a bundle is written.

use crate::schema::{References, Style};

/// The four forms of a bundle.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Flavor {
    /// `$ref`s into `_definitions.json`, absolute if there is a base URL.
    Plain,
    /// Relative `$ref`s into `_definitions.json`.
    Local,
    /// Each file stands alone.
    Standalone,
    /// Each file stands alone, and refuses unknown fields.
    StandaloneStrict,
}

impl Flavor {
    /// Every flavour.
    pub const ALL: &'static [Self] = &[Self::Plain, Self::Local, Self::Standalone, Self::StandaloneStrict];

    /// As `--flavor` spells it.
    pub fn id(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Local => "local",
            Self::Standalone => "standalone",
            Self::StandaloneStrict => "standalone-strict",
        }
    }

    pub(crate) fn folder(self, name: &str) -> String {
        if self == Self::Plain { name.to_owned() } else { format!("{name}-{}", self.id()) }
    }

    pub(crate) fn is_standalone(self) -> bool {
        self >= Self::Standalone
    }

    pub(super) fn style(self, references: References<'_>) -> Style<'_> {
        Style { hides_formats: self.is_standalone(), ..Style::draft7(references, self == Self::StandaloneStrict) }
    }
}
