//! CEL's static types.

use std::fmt;

use super::Place;
use crate::schema::Types;

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Type<'s> {
    /// Known only at run time.
    Dyn,
    /// Not yet known, as the items of `[]`: it becomes whatever it meets.
    Unbound,
    /// A type without parts, by its name in CEL.
    Simple(&'static str),
    List(Box<Self>),
    Map(Box<Self>, Box<Self>),
    Optional(Box<Self>),
    Object(Place<'s>),
    /// `A` or `B` in a signature.
    Parameter(usize),
}

/// What `A` and `B` stand for in one call.
pub(super) type Bindings<'s> = [Type<'s>; 2];

const NEVER_NULL: [&str; 7] = ["bool", "int", "uint", "double", "string", "bytes", "type"];
/// The other names that a signature may have.
const NULLABLE: &str = "null duration timestamp URL IP CIDR Quantity Format Semver Authorizer PathCheck GroupCheck \
    ResourceCheck Decision";

impl<'s> Type<'s> {
    pub(super) const NULL: Self = Self::Simple("null");
    pub(super) const BOOL: Self = Self::Simple("bool");
    pub(super) const INT: Self = Self::Simple("int");
    pub(super) const STRING: Self = Self::Simple("string");
    pub(super) const BYTES: Self = Self::Simple("bytes");
    /// Any object, once it no longer matters which.
    pub(super) const OBJECT: Self = Self::Simple("object");

    /// `place` must be visible.
    pub(super) fn of(place: Place<'s>) -> Self {
        match (place.schema.types, place.items(), place.values()) {
            _ if place.schema.int_or_string => Self::Dyn,
            (Types::ARRAY, Some(items), _) => Self::of(items).list(),
            (Types::OBJECT, _, Some(values)) => Self::map(Self::STRING, Self::of(values)),
            (Types::OBJECT, ..) => Self::Object(place),
            (Types::BOOLEAN, ..) => Self::BOOL,
            (Types::INTEGER, ..) => Self::INT,
            (Types::NUMBER, ..) => Self::Simple("double"),
            (Types::STRING, ..) => Self::Simple(match place.schema.format.as_deref() {
                Some("byte") => "bytes",
                Some("duration") => "duration",
                Some("date" | "date-time") => "timestamp",
                _ => "string",
            }),
            _ => Self::Dyn,
        }
    }

    /// Reads a type in a signature: `map<A,list<string>>`.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let Some((name, parts)) = text.strip_suffix('>').and_then(|text| text.split_once('<')) else {
            return match text {
                "dyn" => Some(Self::Dyn),
                "A" => Some(Self::Parameter(0)),
                "B" => Some(Self::Parameter(1)),
                _ => NEVER_NULL.into_iter().chain(NULLABLE.split(' ')).find(|name| *name == text).map(Self::Simple),
            };
        };
        match name {
            "list" => Some(Self::parse(parts)?.list()),
            "optional" => Some(Self::parse(parts)?.optional()),
            _ => parts.split_once(',').and_then(|(key, value)| Some(Self::map(Self::parse(key)?, Self::parse(value)?))),
        }
    }

    pub(super) fn list(self) -> Self {
        Self::List(Box::new(self))
    }

    pub(super) fn optional(self) -> Self {
        Self::Optional(Box::new(self))
    }

    pub(super) fn map(key: Self, value: Self) -> Self {
        Self::Map(Box::new(key), Box::new(value))
    }

    pub(super) fn without_places(&self) -> Type<'static> {
        match self {
            Self::Dyn | Self::Unbound | Self::Parameter(_) => Type::Dyn,
            Self::Simple(name) => Type::Simple(name),
            Self::List(items) => items.without_places().list(),
            Self::Map(key, value) => Type::map(key.without_places(), value.without_places()),
            Self::Optional(inner) => inner.without_places().optional(),
            Self::Object(_) => Type::OBJECT,
        }
    }

    pub(super) fn is_text(&self) -> bool {
        matches!(self, Self::Simple("string" | "bytes"))
    }

    pub(super) fn is_open(&self) -> bool {
        matches!(self, Self::Dyn | Self::Unbound)
    }

    /// How many parts it has. A short expression can build a type of exponential size.
    pub(super) fn size(&self) -> usize {
        match self {
            Self::List(inner) | Self::Optional(inner) => 1 + inner.size(),
            Self::Map(key, value) => 1 + key.size() + value.size(),
            _ => 1,
        }
    }

    fn admits_null(&self) -> bool {
        match self {
            Self::Simple(name) => !NEVER_NULL.contains(name),
            other => matches!(other, Self::Object(_) | Self::Optional(_)),
        }
    }

    /// The type that covers both, if CEL lets them meet.
    pub(super) fn join(&self, other: &Self) -> Option<Self> {
        Some(match (self, other) {
            (Self::Unbound, known) | (known, Self::Unbound) => known.clone(),
            (Self::Dyn, _) | (_, Self::Dyn) => Self::Dyn,
            (Self::Simple("null"), known) | (known, Self::Simple("null")) if known.admits_null() => known.clone(),
            (Self::List(left), Self::List(right)) => left.join(right)?.list(),
            (Self::Optional(left), Self::Optional(right)) => left.join(right)?.optional(),
            (Self::Map(key, value), Self::Map(other_key, other_value)) => {
                Self::map(key.join(other_key)?, value.join(other_value)?)
            }
            _ => (self == other).then(|| self.clone())?,
        })
    }

    /// Whether this parameter of a signature takes `argument`.
    pub(super) fn accepts(&self, argument: &Self, bindings: &mut Bindings<'s>) -> bool {
        match (self, argument) {
            (Self::Parameter(index), _) => {
                bindings[*index].join(argument).map(|both| bindings[*index] = both).is_some()
            }
            (Self::List(wanted), Self::List(given)) | (Self::Optional(wanted), Self::Optional(given)) => {
                wanted.accepts(given, bindings)
            }
            (Self::Map(key, value), Self::Map(given_key, given_value)) => {
                key.accepts(given_key, bindings) && value.accepts(given_value, bindings)
            }
            _ => self.join(argument).is_some(),
        }
    }

    pub(super) fn bound(&self, bindings: &Bindings<'s>) -> Self {
        match self {
            Self::Parameter(index) => bindings[*index].clone(),
            Self::List(items) => items.bound(bindings).list(),
            Self::Optional(inner) => inner.bound(bindings).optional(),
            Self::Map(key, value) => Self::map(key.bound(bindings), value.bound(bindings)),
            _ => self.clone(),
        }
    }
}

impl fmt::Display for Type<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Dyn | Self::Unbound | Self::Parameter(_) => f.write_str("dyn"),
            Self::Simple(name) => f.write_str(name),
            Self::List(items) => write!(f, "list({items})"),
            Self::Map(key, value) => write!(f, "map({key}, {value})"),
            Self::Optional(inner) => write!(f, "optional({inner})"),
            Self::Object(_) => f.write_str("object"),
        }
    }
}
