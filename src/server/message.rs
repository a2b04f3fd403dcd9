//! What a fault says. The user's values stay apart from our words until a report knows which of them are secret.

use std::fmt;

use crate::yaml::{Node, Origin, Span, unknown};

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Message(Vec<Part>);

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum Part {
    Words(String),
    Quote(Box<Quote>),
    /// Where the stored object has the node at this span.
    PlaceInBase(Span),
    /// The name of the build that the fault arose in. The same fault in another build has another.
    BuildName(String),
}

/// Words that give values away, and what to say in their place.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
struct Quote {
    new: Option<Span>,
    old: Option<Span>,
    is_unknown: bool,
    shown: Message,
    hidden: Message,
}

/// What only a report knows.
pub(crate) trait Disclosure {
    fn is_secret(&self, span: Span) -> bool;

    fn is_secret_in_base(&self, span: Span) -> bool;

    /// `old/web.yaml:12`, or `the cluster`.
    fn place_in_base(&self, span: Span) -> String;
}

/// Joins words and other messages.
macro_rules! message {
    ($($part:expr),+ $(,)?) => { $crate::server::Message::default()$(.then($part))+ };
}
pub(crate) use message;

impl Message {
    pub(crate) fn then(mut self, more: impl Into<Self>) -> Self {
        self.0.extend(more.into().0);
        self
    }

    /// A value in quotes and shortened, or "the value".
    pub(crate) fn value(node: &Node) -> Self {
        Self::quoting(node, node.shown(), "the value")
    }

    /// "; found 5", if the node is a scalar.
    pub(crate) fn found(node: &Node) -> Self {
        if node.is_scalar() { Self::quoting(node, format!("; found {}", node.shown()), "") } else { Self::default() }
    }

    pub(crate) fn quoting(node: &Node, shown: impl Into<Self>, hidden: impl Into<Self>) -> Self {
        Self::quoting_both(Some(node), None, shown.into(), hidden.into())
    }

    /// `old` is a node of the stored object.
    pub(crate) fn quoting_both(new: Option<&Node>, old: Option<&Node>, shown: Self, hidden: Self) -> Self {
        // Its text is in another file, so nothing tells whether it is secret.
        let is_foreign = |node: &Node| matches!(node.origin, Origin::Overlay | Origin::Mutation);
        if new.is_some_and(is_foreign) || old.is_some_and(is_foreign) {
            return hidden;
        }
        let quote = Quote {
            new: new.map(|node| node.span),
            old: old.map(|node| node.span),
            is_unknown: new.is_some_and(Node::is_unknown),
            shown,
            hidden,
        };
        Self(vec![Part::Quote(Box::new(quote))])
    }

    pub(crate) fn place_in_base(old: &Node) -> Self {
        Self(vec![Part::PlaceInBase(old.span)])
    }

    pub(crate) fn build_name(name: &str) -> Self {
        Self(vec![Part::BuildName(name.to_owned())])
    }

    /// What two builds that share the fault have in common.
    pub(crate) fn in_any_build(&self) -> Self {
        Self(self.0.iter().filter(|part| !matches!(part, Part::BuildName(_))).cloned().collect())
    }

    pub(super) fn quotes_an_unknown(&self) -> bool {
        self.0.iter().any(|part| matches!(part, Part::Quote(quote) if quote.is_unknown))
    }

    pub(crate) fn render(&self, disclosure: &dyn Disclosure) -> String {
        let mut text = String::new();
        for part in &self.0 {
            match part {
                Part::Words(words) | Part::BuildName(words) => text += words,
                Part::PlaceInBase(span) => text += &disclosure.place_in_base(*span),
                Part::Quote(quote) => {
                    let is_secret = quote.new.is_some_and(|span| disclosure.is_secret(span))
                        || quote.old.is_some_and(|span| disclosure.is_secret_in_base(span));
                    let words = if is_secret { &quote.hidden } else { &quote.shown };
                    text += &words.render(disclosure);
                }
            }
        }
        unknown::without_marks(text)
    }
}

impl From<String> for Message {
    fn from(words: String) -> Self {
        Self(vec![Part::Words(words)])
    }
}

impl From<&str> for Message {
    fn from(words: &str) -> Self {
        words.to_owned().into()
    }
}

impl From<fmt::Arguments<'_>> for Message {
    fn from(words: fmt::Arguments) -> Self {
        words.to_string().into()
    }
}

/// With every value, which suits what holds no secret, such as a CRD.
impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&NothingSecret))
    }
}

struct NothingSecret;

impl Disclosure for NothingSecret {
    fn is_secret(&self, _: Span) -> bool {
        false
    }

    fn is_secret_in_base(&self, _: Span) -> bool {
        false
    }

    fn place_in_base(&self, _: Span) -> String {
        "the base".to_owned()
    }
}
