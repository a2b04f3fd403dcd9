//! CEL's values, and the ways in which evaluation can stop.

use std::borrow::Cow;
use std::net::IpAddr;
use std::ops::Deref;
use std::rc::Rc;

use super::Pattern;
use super::document::Object;
use super::library::{Amount, NamedFormat};
use crate::go::{Cidr, Timestamp, Url};
use crate::schema::Schema;
use crate::yaml::Node;

#[derive(Debug, Clone)]
// As for YAML's values.
#[repr(u64)]
pub(super) enum Value<'a> {
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Double(f64),
    String(Text<'a>),
    Bytes(Rc<[u8]>),
    /// In nanoseconds.
    Duration(i64),
    Timestamp(Timestamp),
    Type(&'static str),
    List(Rc<[Self]>, ListKind<'a>),
    /// A map that the expression built.
    Map(Rc<[(Self, Self)]>),
    /// An object or a map of the document.
    Object(Object<'a>),
    /// A part of the document that has no type. It can only be compared.
    Untyped(&'a Node<'a>),
    Optional(Option<Rc<Self>>),
    Pattern(&'a Pattern),
    Url(Rc<Url>),
    Ip(IpAddr),
    Cidr(Cidr),
    Quantity(Rc<Amount>),
    Format(&'static NamedFormat),
    Semver(Rc<semver::Version>),
    /// A policy's `variables`.
    Variables,
}

/// `x-kubernetes-list-type`, which changes what `==` and `+` mean.
#[derive(Debug, Clone, Copy)]
pub(super) enum ListKind<'a> {
    Atomic,
    Set,
    /// With the schema that names its keys.
    Map(&'a Schema),
}

#[derive(Debug, Clone)]
pub(super) enum Text<'a> {
    Borrowed(&'a str),
    Shared(Rc<str>),
}

impl Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        match self {
            Self::Borrowed(text) => text,
            Self::Shared(text) => text,
        }
    }
}

#[derive(Debug, Clone)]
pub(super) enum Stop {
    /// The arguments are not of the types that the function takes.
    NoOverload,
    /// The server fails here too, and so refuses the object.
    Error(Cow<'static, str>),
    /// We cannot tell what the server would answer.
    Unchecked(Cow<'static, str>),
}

pub(super) type Evaluation<'a> = Result<Value<'a>, Stop>;

impl Stop {
    pub(super) fn error(message: impl Into<Cow<'static, str>>) -> Self {
        Self::Error(message.into())
    }

    pub(super) fn no_such_key(name: &str) -> Self {
        Self::error(format!("no such key: {}", name.chars().take(80).collect::<String>()))
    }

    pub(super) fn overflow() -> Self {
        Self::error("the result is out of range")
    }

    pub(super) fn not_a(what: &str, text: &str) -> Self {
        Self::error(format!("{:?} is not {what}", text.chars().take(80).collect::<String>()))
    }
}

impl<'a> Value<'a> {
    pub(super) fn text(text: impl Into<Rc<str>>) -> Self {
        Self::String(Text::Shared(text.into()))
    }

    pub(super) fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::List(items.into_iter().collect(), ListKind::Atomic)
    }

    pub(super) fn optional(value: Option<Self>) -> Self {
        Self::Optional(value.map(Rc::new))
    }

    pub(super) fn count(count: usize) -> Self {
        Self::Int(count as i64)
    }

    pub(super) fn as_bool(&self) -> Result<bool, Stop> {
        if let Self::Bool(flag) = self { Ok(*flag) } else { Err(Stop::NoOverload) }
    }

    pub(super) fn as_optional(&self) -> Result<Option<&Self>, Stop> {
        if let Self::Optional(inner) = self { Ok(inner.as_deref()) } else { Err(Stop::NoOverload) }
    }

    /// The steps that one pass over it takes.
    pub(super) fn weight(&self) -> usize {
        match self {
            Self::String(text) => text.len() / 16,
            Self::Bytes(bytes) => bytes.len() / 16,
            Self::List(items, _) => items.len(),
            Self::Map(entries) => entries.len(),
            Self::Url(url) => url.length() / 16,
            Self::Semver(version) => (version.pre.len() + version.build.len()) / 16,
            _ => 0,
        }
    }

    /// What `type()` answers.
    pub(super) fn type_name(&self) -> &'static str {
        match self {
            Self::Null => "null_type",
            Self::Bool(_) => "bool",
            Self::Int(_) => "int",
            Self::Uint(_) => "uint",
            Self::Double(_) => "double",
            Self::String(_) | Self::Pattern(_) => "string",
            Self::Bytes(_) => "bytes",
            Self::Duration(_) => "google.protobuf.Duration",
            Self::Timestamp(_) => "google.protobuf.Timestamp",
            Self::Type(_) => "type",
            Self::List(..) => "list",
            Self::Map(_) | Self::Object(_) | Self::Variables => "map",
            Self::Untyped(_) => "unknown",
            Self::Optional(_) => "optional_type",
            Self::Url(_) => "kubernetes.URL",
            Self::Ip(_) => "net.IP",
            Self::Cidr(_) => "net.CIDR",
            Self::Quantity(_) => "kubernetes.Quantity",
            Self::Format(_) => "kubernetes.NamedFormat",
            Self::Semver(_) => "kubernetes.Semver",
        }
    }
}

impl From<bool> for Value<'_> {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}
