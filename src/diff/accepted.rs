//! The file of changes that were reviewed, and so no longer fail the gate.

use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Deserializer};
use serde_json::Value as Json;

use super::change::Aspect;
use super::{Change, Report, phrase};
use crate::base::wording::printable_json;
use crate::base::{Error, Input, Result};
use crate::yaml::{self, Encoding, Lines, Position, Span, Style, Value};

const HEADER: &str = "# Changes that were reviewed, for `kubemend diff --accept`. Give each a reason.\n";

/// One change, in one place or many.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
struct AcceptedChange {
    #[serde(deserialize_with = "aspect_or_null")]
    aspect: Aspect,
    change: String,
    places: Vec<String>,
    reason: Option<String>,
}

/// YAML takes the name of one aspect for no value.
fn aspect_or_null<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Aspect, D::Error> {
    Ok(Option::deserialize(deserializer)?.unwrap_or(Aspect::Null))
}

type Identity = (Aspect, String, String);

pub(crate) struct Accepted {
    name: String,
    text: String,
    encoding: Encoding,
    entries: Vec<(AcceptedChange, Span)>,
    /// Entries can be added at the end of the text, and cut out by the line.
    is_block: bool,
}

fn identity(change: &Change) -> Identity {
    let place = format!("{} {}", change.definition, change.path).trim_end().to_owned();
    (change.aspect, phrase::with_backticks(change.whole_message()), place)
}

impl AcceptedChange {
    fn identity_at(&self, place: &str) -> Identity {
        (self.aspect, self.change.clone(), place.to_owned())
    }

    fn reason(&self) -> &str {
        self.reason.as_deref().unwrap_or_default().trim()
    }

    fn text(&self) -> String {
        let quoted = |text: &str| printable_json(&Json::from(text).to_string()).into_owned();
        let places: String = self.places.iter().map(|place| format!("  - {}\n", quoted(place))).collect();
        let (aspect, change, reason) = (self.aspect, quoted(&self.change), quoted(self.reason()));
        format!("- aspect: {aspect}\n  change: {change}\n  places:\n{places}  reason: {reason}\n")
    }
}

impl Accepted {
    pub(crate) fn empty(name: String) -> Self {
        Self { name, text: HEADER.to_owned(), encoding: Encoding::Utf8, entries: Vec::new(), is_block: true }
    }

    pub(crate) fn read(Input { name, bytes }: Input) -> Result<Self> {
        let decoded = yaml::decode(&bytes);
        if decoded.lossy {
            return Err(Error::at(name, "not valid UTF-8"));
        }
        let mut file = Self { text: decoded.text.to_string(), encoding: decoded.encoding, ..Self::empty(name) };
        for document in yaml::documents(&decoded.text) {
            let root = document.map_err(|error| error.locate(&file.name, &file.text))?.root;
            if !matches!(root.value, Value::List(_) | Value::Null) {
                return Err(Error::at(
                    file.place(root.span),
                    "not a list of accepted changes, as --write-accepted writes",
                ));
            }
            file.is_block &= root.is_null()
                || (root.style == Style::Block && file.lines_of(root.span).start == root.span.range().start);
            for item in root.items() {
                let entry = serde_path_to_error::deserialize(item.to_json());
                file.entries.push((entry.map_err(|error| Error::at(file.place(item.span), error))?, item.span));
            }
        }
        Ok(file)
    }

    fn place(&self, span: Span) -> String {
        format!("{}:{}", self.name, Position::of(&self.text, span))
    }

    fn lines_of(&self, span: Span) -> Range<usize> {
        let Range { start, end } = span.range();
        let after = self.text[end..].find('\n').map_or(self.text.len(), |at| end + at + 1);
        self.text[..start].rfind('\n').map_or(0, |at| at + 1)..after
    }

    pub(crate) fn mark(&self, report: &mut Report) {
        let places = self.entries.iter().flat_map(|(entry, _)| entry.places.iter().map(move |place| (entry, place)));
        let reasons: FxHashMap<Identity, &str> =
            places.map(|(it, place)| (it.identity_at(place), it.reason())).collect();
        for change in report.changes_mut() {
            reasons.get(&identity(change)).into_iter().for_each(|reason| change.accepted = Some((*reason).to_owned()));
        }
    }

    /// Each entry with the places in which there is no such change. What this run does not compare is not stale.
    fn stale(&self, report: &Report) -> impl Iterator<Item = (&AcceptedChange, Span, Vec<&String>)> {
        let changes: FxHashSet<Identity> = report.changes().iter().map(identity).collect();
        self.entries.iter().map(move |(entry, span)| {
            let is_stale =
                |place: &&String| report.options.compares(entry.aspect) && !changes.contains(&entry.identity_at(place));
            (entry, *span, entry.places.iter().filter(is_stale).collect())
        })
    }

    pub(crate) fn warnings(&self, report: &Report) -> Vec<String> {
        let lines = Lines::new(&self.text);
        let warning = |(entry, span, stale): (&AcceptedChange, Span, Vec<&String>)| {
            let problem = match stale.first() {
                Some(first) if stale.len() > 1 => format!("stale at {first} and {} more", stale.len() - 1),
                Some(only) => format!("stale at {only}"),
                None if entry.reason().is_empty() => "accepted without a reason".to_owned(),
                None => return None,
            };
            Some(format!("{}:{}: {problem}: {}", self.name, lines.position(span.start), entry.change))
        };
        self.stale(report).filter_map(warning).collect()
    }

    /// The file without what is stale, and with the changes that meet the gate. The rest of its text stays.
    pub(crate) fn updated(&self, report: &Report) -> Result<Input> {
        let line_end = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        let text_of = |entry: &AcceptedChange| entry.text().replace('\n', line_end);
        let (mut entries, mut text, mut copied) = (Vec::new(), String::new(), 0);
        for (entry, span, stale) in self.stale(report) {
            let stale = FxHashSet::from_iter(stale);
            let places = entry.places.iter().filter(|place| !stale.contains(place)).cloned().collect();
            let kept = Some(AcceptedChange { places, ..entry.clone() }).filter(|kept| !kept.places.is_empty());
            if kept.as_ref() != Some(entry) {
                let lines = self.lines_of(span);
                text += self.text.get(copied..lines.start).unwrap_or_default();
                text.extend(kept.iter().map(text_of));
                copied = lines.end;
            }
            entries.extend(kept);
        }
        text += &self.text[copied..];
        if !text.is_empty() && !text.ends_with('\n') {
            text += line_end;
        }
        let added = self.missing(report);
        text.extend(added.iter().map(text_of));
        entries.extend(added);
        if !self.is_block {
            text = [HEADER.to_owned()].into_iter().chain(entries.iter().map(AcceptedChange::text)).collect();
        }
        let output = Input { name: self.name.clone(), bytes: self.encoding.encode(&text) };
        let texts = |entries: &Vec<AcceptedChange>| entries.iter().map(AcceptedChange::text).collect::<Vec<_>>();
        match Self::read(output.clone()).map(|file| file.entries.into_iter().map(|(entry, _)| entry).collect()) {
            Ok(written) if texts(&written) == texts(&entries) => Ok(output),
            _ => Err(Error::at(&self.name, "this cannot be edited in place; write it as one plain YAML list")),
        }
    }

    /// The changes that meet the gate and have no entry. Those that are alike share one.
    fn missing(&self, report: &Report) -> Vec<AcceptedChange> {
        let entries = self.entries.iter().map(|(entry, _)| entry);
        let mut known: FxHashSet<_> = entries.flat_map(|it| it.places.iter().map(|at| it.identity_at(at))).collect();
        let mut alike: IndexMap<_, AcceptedChange> = IndexMap::new();
        for change in report.changes().iter().filter(|change| change.meets_gate && known.insert(identity(change))) {
            let (aspect, message, place) = identity(change);
            let entry = AcceptedChange { aspect, change: message, places: Vec::new(), reason: change.accepted.clone() };
            alike.entry(change.likeness()).or_insert(entry).places.push(place);
        }
        alike.into_values().collect()
    }
}
