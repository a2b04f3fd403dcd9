//! What a report may show of a document. [`survey`] decides that by place, once.
//!
//! A value is masked where a message takes it as an argument, and where a snippet shows its span. Our own words and the
//! names of fields are not.

mod complaint;
mod places;
mod signs;
mod survey;

use std::cell::OnceCell;
use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::base::credentials::{self, HIDDEN, MIN_SECRET};
use crate::manifest::Parameters;
use crate::workspace::Piece;
use crate::yaml::{Node, Span};
pub(crate) use complaint::without_secrets;

/// Those of one document. Nothing is read until a finding asks.
pub(super) struct Secrets<'a> {
    surroundings: &'a Surroundings<'a>,
    part: Span,
    /// `None` within if the document has none.
    found: OnceCell<Option<Found>>,
}

/// What the documents of a piece share.
pub(super) struct Surroundings<'a> {
    piece: &'a Piece,
    parameters: &'a Parameters,
}

/// Whatever is not public is secret: comments and overridden values too.
#[derive(Default)]
struct Found {
    /// Of keys and scalars, sorted.
    public: Vec<Span>,
    /// The collections that hold no secret.
    clean: FxHashSet<Span>,
    /// Keys that may be a secret's text which has lost its place.
    false_keys: FxHashSet<String>,
    /// Secrets that an alias or a parameter takes to ordinary fields, where any rule may quote them.
    carried: Vec<String>,
    /// It is, holds or was cut from a Secret.
    is_near_secret: bool,
}

impl<'a> Surroundings<'a> {
    pub(super) fn new(piece: &'a Piece, parameters: &'a Parameters) -> Self {
        Self { piece, parameters }
    }

    pub(super) fn secrets_in(&'a self, part: Span) -> Secrets<'a> {
        Secrets { surroundings: self, part, found: OnceCell::new() }
    }

    /// Of the whole file, so that it does not matter where that is cut.
    pub(super) fn may_hold_secret(&self) -> bool {
        *self.piece.source.may_hold_secret.get_or_init(|| {
            let mut signs = signs::Signs::default();
            if self.piece.is_whole() {
                signs.add(&self.piece.text);
            } else {
                for piece in self.piece.source.pieces() {
                    let Ok(piece) = piece else { return true };
                    signs.add(&piece.text);
                }
            }
            signs.say_secret()
        })
    }
}

impl Secrets<'_> {
    fn found(&self) -> Option<&Found> {
        self.found.get_or_init(|| survey::survey(self.surroundings, self.part)).as_ref()
    }

    /// Whether the value at `span` must not be quoted.
    pub(super) fn conceal(&self, span: Span) -> bool {
        is_filled_in(self.surroundings.piece, span) || self.found().is_some_and(|found| found.conceals(span))
    }

    /// Those that Flux has put into the piece.
    fn of_build(&self) -> &[String] {
        self.surroundings.piece.source.build.as_ref().map_or(&[], |build| build.secrets())
    }

    /// A message whose arguments are already masked, less the logins in its addresses and what was carried into it.
    pub(super) fn message(&self, message: &str) -> String {
        let mut message = credentials::without(self.of_build(), &credentials::without_passwords(message));
        for secret in self.found().iter().flat_map(|found| &found.carried) {
            message = message.replace(secret, HIDDEN);
        }
        message
    }

    /// Whether a key is no field's name, and may be a secret's text.
    pub(super) fn is_false_key(&self, key: &str) -> bool {
        self.found().is_some_and(|found| found.false_keys.contains(key))
    }

    /// The value at `span` that names an object.
    pub(super) fn name(&self, name: &str, span: Span) -> String {
        if self.conceal(span) { HIDDEN.to_owned() } else { self.message(name) }
    }

    /// The text of `range`, which lies in `line`.
    pub(super) fn text(&self, line: &Range<usize>, range: Range<usize>) -> String {
        let text = &self.surroundings.piece.text;
        let whole = [self.part];
        let public: Box<dyn Iterator<Item = &Span>> = match self.found() {
            Some(found) => Box::new(found.public_from(range.start as u32)),
            None => Box::new(whole.iter()),
        };
        // A minified line can be long, and a password is not.
        let from = text.floor_char_boundary(range.start.saturating_sub(1000)).max(line.start);
        let to = text.floor_char_boundary(range.end + 1000).min(line.end).max(from);
        let passwords = credentials::passwords(&text[from..to]);
        let (mut shown, mut at) = (String::new(), range.start);
        for span in public.map(|span| span.range()).take_while(|span| span.start < range.end) {
            let (start, end) = (span.start.max(at), span.end.clamp(at, range.end));
            shown += &hide(&text[at..start]);
            at = start;
            for password in passwords.iter().map(|it| from + it.start..from + it.end) {
                if password.start < end && at < password.end {
                    shown.extend([&text[at..password.start.max(at)], HIDDEN]);
                    at = password.end.min(end);
                }
            }
            shown += &text[at..end];
            at = end;
        }
        shown + &hide(&text[at..range.end])
    }

    pub(super) fn part(&self) -> Span {
        self.part
    }

    pub(super) fn are_near_secret(&self) -> bool {
        self.found().is_some_and(|found| found.is_near_secret)
    }

    pub(super) fn hide_all(&self) -> bool {
        self.found().is_some_and(|found| found.public.is_empty())
    }
}

impl Found {
    /// What has no text is a default.
    fn conceals(&self, span: Span) -> bool {
        let is_public = self.public_from(span.start).next().is_some_and(|public| public.contains(span));
        !is_public && !self.clean.contains(&span) && !span.range().is_empty()
    }

    fn public_from(&self, at: u32) -> std::slice::Iter<'_, Span> {
        self.public[self.public.partition_point(|span| span.end <= at)..].iter()
    }
}

/// Whether Flux has put a Secret's value into the text at `span`.
pub(super) fn is_filled_in(piece: &Piece, span: Span) -> bool {
    let text = piece.text.get(span.range()).unwrap_or_default();
    let mut secrets = piece.source.build.iter().flat_map(|build| build.secrets());
    secrets.any(|secret| secret.len() >= MIN_SECRET && text.contains(secret))
}

/// Whether the value at `span` of an object whose text is not at hand must not be quoted.
pub(super) fn conceal_in(object: &Node, span: Span) -> bool {
    survey::of_object(object).is_some_and(|found| found.conceals(span))
}

/// The places of its public keys and scalars. `None` if all of it is public.
pub(super) fn public_beside_secrets(object: &Node) -> Option<FxHashSet<Span>> {
    let found = survey::of_object(object).filter(|found| found.conceals(object.span))?;
    Some(found.public.into_iter().collect())
}

/// Keeps the punctuation around whatever else there is.
fn hide(gap: &str) -> String {
    let rest = gap.trim_start_matches([' ', ':', '-', ',', '{', '[', '}', ']']);
    let content = rest.trim_end_matches([' ', ',', '{', '[', '}', ']']);
    if content.is_empty() {
        return gap.to_owned();
    }
    format!("{}{HIDDEN}{}", &gap[..gap.len() - rest.len()], &rest[content.len()..])
}
