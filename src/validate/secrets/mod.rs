//! What a report may show of a document. It is decided once, by [`survey`], and all text of a finding passes through here.

mod survey;
mod words;

use std::cell::OnceCell;
use std::ops::Range;

use crate::base::credentials::{self, HIDDEN};
use crate::manifest::Parameters;
use crate::workspace::Piece;
use crate::yaml::{self, Span};
use words::Words;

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
struct Found {
    /// Sorted.
    public: Vec<Span>,
    words: Words,
}

impl<'a> Surroundings<'a> {
    pub(super) fn new(piece: &'a Piece, parameters: &'a Parameters) -> Self {
        Self { piece, parameters }
    }

    pub(super) fn secrets_in(&'a self, part: Span) -> Secrets<'a> {
        Secrets { surroundings: self, part, found: OnceCell::new() }
    }

    /// Of the whole file, so that it does not matter where that is cut.
    fn may_hold_secret(&self) -> bool {
        *self.piece.source.may_hold_secret.get_or_init(|| {
            let mut signs = survey::Signs::default();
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
        self.found().is_some_and(|found| !found.public_from(span.start).next().is_some_and(|it| it.contains(span)))
    }

    /// A message, less any secret that it quotes all the same.
    pub(super) fn message(&self, message: &str) -> String {
        let message = credentials::without_passwords(message);
        self.found().map_or_else(|| message.to_string(), |found| found.words.redact(&message))
    }

    /// A key or a name, unless any of it is secret.
    pub(super) fn name(&self, name: &str) -> String {
        let is_secret = self.found().is_some_and(|found| found.words.occur_in(name));
        if is_secret { HIDDEN.to_owned() } else { credentials::without_passwords(name).into_owned() }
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

    pub(super) fn are_there(&self) -> bool {
        self.found().is_some()
    }

    pub(super) fn hide_all(&self) -> bool {
        self.found().is_some_and(|found| found.public.is_empty())
    }
}

impl Found {
    fn public_from(&self, at: u32) -> std::slice::Iter<'_, Span> {
        self.public[self.public.partition_point(|span| span.end <= at)..].iter()
    }
}

/// What another program has said of `files`, less their secrets.
pub(super) fn without_those_of<'a>(
    files: impl Iterator<Item = &'a Piece>,
    parameters: &Parameters,
    mut said: String,
) -> String {
    for piece in files {
        let surroundings = Surroundings::new(piece, parameters);
        for (part, document) in yaml::parts(&piece.text) {
            said = surroundings.secrets_in(part).message(&said);
            if let Ok(document) = document {
                let mut literals = Vec::new();
                document.root.each("secretGenerator[].literals[]", &mut |it| {
                    literals.push(it.text("").split_once('=').map_or(it.text(""), |it| it.1))
                });
                said = Words::new(literals.into_iter(), std::iter::empty()).redact(&said);
            }
        }
    }
    said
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
