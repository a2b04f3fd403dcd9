//! From a fault in what a tool printed to the place that a person must edit.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Build, Tool};
use crate::base::{Input, Step};
use crate::server::Fault;
use crate::validate::input::{Origin, Piece};
use crate::validate::repository::chart;
use crate::yaml::{self, Node, Span};

const SOURCE: &str = "# Source: ";
/// What a strategic merge tells the items of a list apart by.
const MERGE_KEYS: [&str; 7] = ["mountPath", "devicePath", "containerPort", "port", "name", "ip", "topologyKey"];

pub(in crate::validate) struct Spot {
    pub file: Arc<Piece>,
    /// `None` if only the file is known.
    pub span: Option<Span>,
}

pub(super) enum Hint {
    Line(usize),
    Text(String),
}

pub(super) fn read(file: &Path) -> Option<Arc<Piece>> {
    let input = Input::read(file.is_file().then_some(file)?).ok()?;
    Some(Arc::new(Piece::whole(&input.name, &input.bytes)))
}

/// The template that Helm says the document at `part` came from.
pub(in crate::validate) fn helm_source(text: &str, part: Span) -> Option<&str> {
    let text = Some(&text[part.range()]).filter(|text| text.starts_with(['#', '-', '\n', '\r']))?;
    let heading = text.lines().take_while(|line| line.is_empty() || line.starts_with(['#', '-']));
    heading.filter_map(|line| line.strip_prefix(SOURCE)).next().map(str::trim)
}

/// Helm starts a path with the chart's name, which need not be its folder's.
pub(super) fn in_chart(folder: &Path, source: &str) -> Option<PathBuf> {
    let within = source.split_once('/')?.1;
    Some(folder.join(within)).filter(|file| !within.contains("..") && !within.starts_with('/') && file.is_file())
}

/// `root` is the document of `piece` at `part`. `None` if the piece itself is the place.
pub(in crate::validate) fn trace(piece: &Piece, part: Span, root: &Node, fault: &Fault) -> Option<Spot> {
    let object = root.list("items").iter().find(|item| item.span.contains(fault.span)).unwrap_or(root);
    let (wanted, source) = (Wanted::new(object, fault), helm_source(&piece.text, part));
    let Some(build) = piece.build.as_deref() else {
        // Whoever pipes a chart in stands in its folder, or near it.
        let source = source.filter(|_| piece.origin == Origin::Stream)?;
        let name = source.split('/').next()?;
        let folders = [name.into(), PathBuf::new(), Path::new("charts").join(name)];
        let is_that_chart = |folder: &PathBuf| {
            read(&folder.join(chart::FILE))
                .is_some_and(|it| yaml::documents(&it.text).flatten().any(|it| it.root.text("name") == name))
        };
        let folder = folders.into_iter().find(is_that_chart)?;
        return Some(wanted.in_template(read(&in_chart(&folder, source)?)?, &[], &piece.text));
    };
    let found = match (&build.outcome, build.tool) {
        (Err(failure), _) => failure.place.as_ref().and_then(|(file, hint)| Some(hinted(read(file)?, hint))),
        (_, Tool::Kustomize(_)) => wanted.in_manifests(build.texts()),
        (_, Tool::Helm) => {
            // In a file of CRDs, only the first has the comment.
            let source = source.or_else(|| piece.text[..part.start as usize].rsplit_once(SOURCE)?.1.lines().next());
            let template = source.and_then(|source| read(&in_chart(build.entry.parent()?, source)?));
            template.map(|template| wanted.in_template(template, build.texts(), &piece.text))
        }
    };
    found.or_else(|| Some(Spot { file: read(&build.entry)?, span: None }))
}

impl Build {
    /// The files whose secrets a tool's message may quote.
    pub(in crate::validate) fn sources(&self) -> impl Iterator<Item = &Piece> {
        self.texts().iter().map(|piece| &**piece)
    }
}

fn hinted(file: Arc<Piece>, hint: &Hint) -> Spot {
    let span = match hint {
        Hint::Line(number) => lines(&file.text).nth(number.saturating_sub(1)).map(|(span, _)| span),
        Hint::Text(text) => occurrence(&file.text, text),
    };
    Spot { file, span }
}

/// Each without its indentation, and without a list's dash.
fn lines(text: &str) -> impl Iterator<Item = (Span, &str)> {
    text.split_inclusive('\n').scan(0, |end, line| {
        *end += line.len();
        let rest = line.trim_start_matches([' ', '\t']).trim_start_matches("- ");
        let start = *end - rest.len();
        Some((Span::new(start, start + rest.trim_end().len()), rest.trim_end()))
    })
}

/// The last place outside a comment where `word` stands by itself.
fn occurrence(text: &str, word: &str) -> Option<Span> {
    let is_part = |c: char| c.is_alphanumeric() || "-_.".contains(c);
    let is_alone = |&(at, _): &(usize, &str)| {
        let (before, after) = (&text[..at], &text[at + word.len()..]);
        !before.ends_with(is_part)
            && !after.starts_with(is_part)
            && !before.rsplit('\n').next().is_some_and(|it| it.contains('#'))
    };
    text.rmatch_indices(word).find(is_alone).filter(|_| !word.is_empty()).map(|(at, _)| Span::new(at, at + word.len()))
}

/// The part of a rendered object that is at fault.
struct Wanted<'a> {
    /// From the object down to it, as far as the fault's route exists.
    trail: Vec<&'a Node<'a>>,
    steps: Vec<Step<&'a str>>,
    /// The fault stands at its key.
    is_key: bool,
}

impl<'a> Wanted<'a> {
    fn new(object: &'a Node<'a>, fault: &'a Fault) -> Self {
        let trail: Vec<&Node> = object.trail(&fault.route).collect();
        let steps = fault.route.steps().take(trail.len() - 1).collect();
        Self { is_key: trail[trail.len() - 1].span != fault.span, trail, steps }
    }

    fn node(&self) -> &Node<'a> {
        self.trail[self.trail.len() - 1]
    }

    fn key(&self) -> &str {
        self.steps
            .iter()
            .rev()
            .find_map(|step| if let Step::Field(key) = step { Some(*key) } else { None })
            .unwrap_or("kind")
    }

    /// How far the route can be followed in `source`, where that is, and whether it has the very value.
    fn follow(&self, source: &Node) -> (usize, Span, bool) {
        let (mut node, mut span, mut depth) = (source, source.get("kind").unwrap_or(source).span, 0);
        for (step, rendered) in self.steps.iter().zip(&self.trail[1..]) {
            let next = match *step {
                Step::Field(key) => node.entry(key).map(|entry| (&entry.value, entry.key_span)),
                Step::Index(index) => counterpart(node.items(), rendered, index)
                    .map(|item| (item, item.entries().first().map_or(item.span, |it| it.key_span))),
                Step::Items | Step::Values => None,
            };
            let Some(next) = next else { return (depth, span, false) };
            (node, span, depth) = (next.0, next.1, depth + 1);
        }
        let is_same = depth > 0 && node == self.node();
        (depth, if node.is_scalar() && !self.is_key { node.span } else { span }, is_same)
    }

    /// The last file that has the very value, else an edit that mentions it, else where the object begins.
    fn in_manifests(&self, files: &[Arc<Piece>]) -> Option<Spot> {
        let (kind, name) = (self.trail[0].text("kind"), self.trail[0].text("metadata.name"));
        let mut best = None;
        for (order, file) in files.iter().enumerate().filter(|(_, file)| file.text.contains(kind)) {
            for document in yaml::documents(&file.text).flatten() {
                let objects = [&document.root].into_iter().chain(document.root.list("items"));
                for source in objects.filter(|source| source.text("kind") == kind) {
                    let own_name = source.text("metadata.name");
                    let likeness = if name.contains(own_name) { own_name.len() } else { 0 };
                    let (depth, span, is_same) = self.follow(source);
                    let is_exact = is_same && (self.node().is_scalar() || self.is_key);
                    let rank = (is_exact, likeness, depth, if is_exact { order } else { files.len() - order });
                    if best.as_ref().is_none_or(|(known, _)| rank > *known) {
                        best = Some((rank, Spot { file: Arc::clone(file), span: Some(span) }));
                    }
                }
            }
        }
        match best {
            Some(((true, ..), spot)) => Some(spot),
            best => self.in_edits(files, best.as_ref().map(|(rank, _)| rank.2)).or(best.map(|(_, spot)| spot)),
        }
    }

    /// In a JSON Patch, an inline patch or a field of a kustomization. `depth` is how far a manifest has the route.
    fn in_edits(&self, files: &[Arc<Piece>], depth: Option<usize>) -> Option<Spot> {
        let is_new_key = self.is_key && depth.is_none_or(|depth| depth < self.steps.len());
        let word = match self.node() {
            _ if is_new_key => self.key().to_owned(),
            node if node.is_scalar() && !self.is_key => node.as_str().map_or_else(|| node.shown(), str::to_owned),
            _ => return None,
        };
        let is_edit = |file: &&Arc<Piece>| !file.text.contains("\nmetadata:") || file.file.contains("ustomization");
        files
            .iter()
            .rev()
            .filter(is_edit)
            .find_map(|file| Some(Spot { span: Some(occurrence(&file.text, &word)?), file: Arc::clone(file) }))
    }

    /// The template's line if it spells the fault out, else the value that it takes, else the line that has the key.
    fn in_template(&self, template: Arc<Piece>, values: &[Arc<Piece>], printed: &str) -> Spot {
        if !template.text.contains("{{")
            && let Some(spot) = self.in_manifests(std::slice::from_ref(&template))
        {
            return spot;
        }
        let line_start = printed[..self.node().span.start as usize].rfind('\n').map_or(0, |at| at + 1);
        let own_line = lines(&printed[line_start..]).next().map_or("", |(_, line)| line);
        let has_key = |line: &str, key: &str| {
            line.trim_start_matches('"').strip_prefix(key).is_some_and(|it| it.trim_start_matches('"').starts_with(':'))
        };
        // The keys on the way narrow the search down, as far as the template has them.
        let (mut from, mut nearest) = (0, None);
        for key in self.steps.iter().filter_map(|step| if let Step::Field(key) = step { Some(*key) } else { None }) {
            if let Some((span, line)) =
                lines(&template.text).find(|(span, line)| span.start >= from && has_key(line, key))
            {
                (from, nearest) = (span.end, Some((span, line, key)));
            }
        }
        let spelt_out = lines(&template.text).find(|(_, line)| self.node().is_scalar() && *line == own_line);
        let own_key = nearest.filter(|(_, _, key)| *key == self.key());
        let in_place = own_key
            .filter(|(_, line, _)| *line == own_line || self.is_key)
            .map(|(span, ..)| span)
            .or(spelt_out.map(|it| it.0));
        let in_values = || values.iter().rev().find_map(|file| self.in_values(file, own_key.map(|(_, line, _)| line)));
        in_place.is_none().then(in_values).flatten().unwrap_or_else(|| {
            let span = in_place
                .or(nearest.map(|it| it.0))
                .or_else(|| lines(&template.text).find(|it| has_key(it.1, "kind")).map(|it| it.0));
            Spot { file: Arc::clone(&template), span }
        })
    }

    /// An entry with the same value, whose key is the same or is named by the template's `line`.
    fn in_values(&self, file: &Arc<Piece>, line: Option<&str>) -> Option<Spot> {
        let text_of = |node: &Node| node.as_str().map_or_else(|| node.shown(), str::to_owned);
        let is_same = |node: &Node| node == self.node() || (node.is_scalar() && text_of(node) == text_of(self.node()));
        let document = yaml::documents(&file.text).flatten().next()?;
        let mut pending = vec![&document.root];
        while let Some(node) = pending.pop() {
            let is_named = |key: &str| line.map_or(key == self.key(), |line| line.contains(&format!(".{key}")));
            if let Some(entry) = node.entries().iter().find(|entry| is_named(&entry.key) && is_same(&entry.value)) {
                let span = if self.is_key || !entry.value.is_scalar() { entry.key_span } else { entry.value.span };
                return Some(Spot { file: Arc::clone(file), span: Some(span) });
            }
            pending.extend(node.children());
        }
        None
    }
}

fn counterpart<'n, 'a>(items: &'n [Node<'a>], rendered: &Node, index: usize) -> Option<&'n Node<'a>> {
    let key = MERGE_KEYS.iter().find_map(|key| Some((key, rendered.get(key)?)));
    let by_key = || key.and_then(|(key, value)| items.iter().find(|item| item.get(key).is_some_and(|it| it == value)));
    items.iter().find(|item| *item == rendered).or_else(by_key).or_else(|| items.get(index).filter(|_| key.is_none()))
}
