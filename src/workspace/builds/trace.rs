//! From a fault in what a tool printed to the place that a person must edit.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::places::{Place, is_edit};
use super::recipe::{Chart, Job};
use super::words::{Hint, lines};
use super::{Build, Failure, helm};
use crate::base::{Route, Step};
use crate::catalog::Shape;
use crate::manifest;
use crate::workspace::{Arrival, Piece, Workspace, chart};
use crate::yaml::{self, Node, Span};

const SOURCE: &str = "# Source: ";

pub(crate) struct Spot {
    pub file: Arc<Piece>,
    /// `None` if only the file is known.
    pub span: Option<Span>,
    /// The very value stands there.
    pub is_certain: bool,
}

/// The template that Helm says the document at `part` came from.
pub(crate) fn helm_source(text: &str, part: Span) -> Option<&str> {
    let text = &text[part.range()];
    // This is asked of every document, and most have nothing but a `---` before their first key.
    let text = text.strip_prefix("---\n").unwrap_or(text);
    if !text.starts_with(['#', '-', '\n', '\r']) {
        return None;
    }
    let heading = text.lines().take_while(|line| line.is_empty() || line.starts_with(['#', '-']));
    heading.filter_map(|line| line.strip_prefix(SOURCE)).next().map(str::trim)
}

impl Workspace {
    /// Where the fault at `span` and `route` of `object`, in the document at `part`, has to be mended. `None` if the
    /// piece itself is the place.
    pub(crate) fn trace(
        &self,
        piece: &Piece,
        part: Span,
        object: (&Node, Shape),
        fault: (Span, &Route),
    ) -> Option<Spot> {
        let wanted = Wanted::new(object, fault);
        let source = helm_source(&piece.text, part);
        let Some(build) = piece.source.build.as_deref() else {
            let template = self.piped_template(source.filter(|_| piece.source.arrival == Arrival::Stream)?)?;
            return Some(wanted.in_template(template, &|_| None, &piece.text));
        };
        let word = wanted.word();
        let by_word = |place: &Place| place.find(word.as_deref()?);
        let around = || self.search_around(build, word.as_deref()?, &by_word);
        let found = match (&build.outcome, &build.recipe.job) {
            (Err(failure), _) => return self.place_of(build, failure),
            (_, Job::Helm(release)) => {
                let in_values = |line: Option<&str>| {
                    let by_key = |place: &Place| wanted.in_values(place, line);
                    let files = || self.sources_of(build).iter().rev().map(|file| Place::whole(Arc::clone(file)));
                    let is_given = |place: &Place| !place.file.source.name.ends_with(chart::VALUES);
                    let given =
                        self.search_around(build, word.as_deref().unwrap_or(wanted.key()), &by_key).or_else(around);
                    given
                        .or_else(|| files().find_map(|place| by_key(&place)))
                        .or_else(|| files().filter(is_given).find_map(|place| by_word(&place)))
                };
                // In a file of CRDs, only the first has the comment.
                let source = source.map(str::to_owned).or_else(|| helm_source_before(piece, part));
                let template = match (&release.chart, source) {
                    (Chart::Local(folder), Some(source)) => self.template_of(build, folder, &source),
                    _ => None,
                };
                template
                    .map(|template| wanted.in_template(template, &in_values, &piece.text))
                    .or_else(|| in_values(None))
            }
            _ => match wanted.in_manifests(self.sources_of(build)) {
                Some(spot) if spot.is_certain => Some(spot),
                nearest => around().or_else(|| self.spot_of_affix(build, &wanted)).or(nearest),
            },
        };
        found.or_else(|| self.anchor_of(build, None))
    }

    /// Where a prefix or a suffix stands that no name may have, if the fault is in the object's name.
    fn spot_of_affix(&self, build: &Build, wanted: &Wanted) -> Option<Spot> {
        let name = wanted.node().as_str().filter(|_| wanted.steps == ["metadata", "name"].map(Step::Field))?;
        let is_of_names = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "-.".contains(c);
        let look = |place: &Place| {
            let mut own = lines(&place.file.text).filter(|(span, _)| place.span.contains(*span));
            own.find_map(|(span, line)| {
                let (key, affix) = line.split_once(": ")?;
                let affix = affix.trim_matches([' ', '"', '\'']);
                let is_in_name =
                    (key == "namePrefix" && name.starts_with(affix)) || (key == "nameSuffix" && name.ends_with(affix));
                (is_in_name && !affix.chars().all(is_of_names)).then(|| place.spot(span))
            })
        };
        let in_files = || self.sources_of(build).iter().rev().find_map(|file| look(&Place::whole(Arc::clone(file))));
        self.search_around(build, "name", &look).or_else(in_files)
    }

    fn place_of(&self, build: &Build, failure: &Failure) -> Option<Spot> {
        let in_file = failure.place.as_deref().and_then(|(file, hint)| Some(hinted(self.read_whole(file)?, hint)));
        let is_found = |spot: &Spot| spot.span.is_some() || build.recipe.deployer.is_none();
        in_file.filter(is_found).or_else(|| self.anchor_of(build, failure.word.as_deref()))
    }

    /// One of a dependency is found by the end of its name.
    fn template_of(&self, build: &Build, chart: &Path, source: &str) -> Option<Arc<Piece>> {
        let in_dependency = || {
            let (_, within) = source.rsplit_once("/charts/")?;
            let by_folder = build.recipe.files.iter().find(|file| file.ends_with(within));
            // Helm calls it by its name or its alias, which need not be its folder's.
            let (_, template) = within.split_once('/')?;
            let others = build.recipe.files.iter().filter(|file| file.ends_with(template) && !file.starts_with(chart));
            let only_one = if let [file] = Vec::from_iter(others)[..] { Some(file) } else { None };
            by_folder.or(only_one).cloned()
        };
        self.read_whole(&helm::in_chart(&self.files, chart, source).or_else(in_dependency)?)
    }

    /// Whoever pipes a chart in stands in its folder, or near it.
    fn piped_template(&self, source: &str) -> Option<Arc<Piece>> {
        let name = source.split('/').next()?;
        let is_that_chart = |folder: &PathBuf| {
            let text = self.files.text(&folder.join(chart::FILE)).unwrap_or_default();
            yaml::documents(&text).flatten().any(|document| document.root.text("name") == name)
        };
        let folder = [name.into(), PathBuf::new(), Path::new("charts").join(name)].into_iter().find(is_that_chart)?;
        self.read_whole(&helm::in_chart(&self.files, &folder, source)?)
    }
}

fn hinted(file: Arc<Piece>, hint: &Hint) -> Spot {
    Spot { span: hint.span_in(&file.text), file, is_certain: true }
}

/// The part of a rendered object that is at fault.
struct Wanted<'a> {
    /// From the object down to it, as far as the fault's route exists.
    trail: Vec<&'a Node<'a>>,
    steps: Vec<Step<&'a str>>,
    shape: Shape<'a>,
    /// The fault stands at its key.
    is_key: bool,
}

impl<'a> Wanted<'a> {
    fn new((object, shape): (&'a Node<'a>, Shape<'a>), (span, route): (Span, &'a Route)) -> Self {
        let trail: Vec<&Node> = object.trail(route).collect();
        let steps = route.steps().take(trail.len() - 1).collect();
        Self { is_key: trail[trail.len() - 1].span != span, trail, steps, shape }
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

    /// The text by which the fault can be known where it is written in another form.
    fn word(&self) -> Option<String> {
        match self.node() {
            _ if self.is_key => Some(self.key().to_owned()),
            node if node.is_scalar() && !node.is_zero() => {
                Some(node.as_str().map_or_else(|| node.shown(), str::to_owned))
            }
            _ => None,
        }
    }

    /// How far the route can be followed in `source`, where that is, and whether it has the very value.
    fn follow(&self, source: &Node) -> (usize, Span, bool) {
        let mut node = source;
        let mut span = source.get("kind").unwrap_or(source).span;
        let mut depth = 0;
        let mut shape = self.shape;
        for (step, rendered) in self.steps.iter().zip(&self.trail[1..]) {
            let next = match *step {
                Step::Field(key) => node.entry(key).map(|entry| (&entry.value, entry.key_span)),
                Step::Index(index) => counterpart(node.items(), rendered, index, shape)
                    .map(|item| (item, item.entries().first().map_or(item.span, |it| it.key_span))),
                Step::Items | Step::Values => None,
            };
            let Some(next) = next else { return (depth, span, false) };
            (node, span) = next;
            depth += 1;
            shape = if let Step::Field(key) = *step { shape.field(key) } else { shape.item() };
        }
        let is_same = depth > 0 && node == self.node();
        (depth, if node.is_scalar() && !self.is_key { node.span } else { span }, is_same)
    }

    /// The last file that has the very value, else an edit that mentions it, else where the object begins.
    fn in_manifests(&self, files: &[Arc<Piece>]) -> Option<Spot> {
        let kind = self.trail[0].text("kind");
        let name = self.trail[0].text("metadata.name");
        let mut best = None;
        for (order, file) in files.iter().enumerate().filter(|(_, file)| file.text.contains(kind)) {
            for document in yaml::documents(&file.text).flatten() {
                let members = manifest::members(&document.root).into_iter();
                for source in members.filter(|member| member.kind == kind).map(|member| member.node) {
                    let own_name = source.text("metadata.name");
                    let likeness = if name.contains(own_name) { own_name.len() } else { 0 };
                    let (depth, span, is_same) = self.follow(source);
                    let is_exact = is_same && (self.node().is_scalar() || self.is_key);
                    let rank = (is_exact, likeness, depth, if is_exact { order } else { files.len() - order });
                    if best.as_ref().is_none_or(|(known, _)| rank > *known) {
                        best = Some((rank, Spot { file: Arc::clone(file), span: Some(span), is_certain: is_exact }));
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
        let word = self.word().filter(|_| is_new_key || !self.is_key)?;
        let mut edits = files.iter().rev().filter(|file| file.text.contains(&word) && is_edit(file));
        edits.find_map(|file| Place::whole(Arc::clone(file)).find(&word))
    }

    /// The template's line if it spells the fault out, else the value that it takes, else the line that has the key.
    fn in_template(
        &self,
        template: Arc<Piece>,
        in_values: &dyn Fn(Option<&str>) -> Option<Spot>,
        printed: &str,
    ) -> Spot {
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
        let mut from = 0;
        let mut nearest = None;
        for key in self.steps.iter().filter_map(|step| if let Step::Field(key) = step { Some(*key) } else { None }) {
            if let Some((span, line)) =
                lines(&template.text).find(|(span, line)| span.start >= from && has_key(line, key))
            {
                from = span.end;
                nearest = Some((span, line, key));
            }
        }
        let spelt_out = lines(&template.text).find(|(_, line)| self.node().is_scalar() && *line == own_line);
        let own_key = nearest.filter(|(_, _, key)| *key == self.key());
        let in_place = own_key
            .filter(|(_, line, _)| *line == own_line || self.is_key)
            .map(|(span, ..)| span)
            .or(spelt_out.map(|it| it.0));
        if in_place.is_none()
            && let Some(spot) = in_values(own_key.map(|(_, line, _)| line))
        {
            return spot;
        }
        let of_kind = || lines(&template.text).find(|(_, line)| has_key(line, "kind")).map(|(span, _)| span);
        let span = in_place.or(nearest.map(|(span, ..)| span)).or_else(of_kind);
        Spot { file: Arc::clone(&template), span, is_certain: in_place.is_some() }
    }

    /// An entry with the same value, whose key is the same or is named by the template's `line`.
    fn in_values(&self, place: &Place, line: Option<&str>) -> Option<Spot> {
        let text_of = |node: &Node| node.as_str().map_or_else(|| node.shown(), str::to_owned);
        let is_same = |node: &Node| node == self.node() || (node.is_scalar() && text_of(node) == text_of(self.node()));
        let root = place.root()?;
        let mut pending = vec![&root];
        while let Some(node) = pending.pop() {
            let is_named = |key: &str| line.map_or(key == self.key(), |line| line.contains(&format!(".{key}")));
            if let Some(entry) = node.entries().iter().find(|entry| is_named(&entry.key) && is_same(&entry.value)) {
                let span = if self.is_key || !entry.value.is_scalar() { entry.key_span } else { entry.value.span };
                return Some(place.spot(span));
            }
            pending.extend(node.children());
        }
        None
    }
}

/// The item of a source's list that became `rendered`.
fn counterpart<'n, 'a>(items: &'n [Node<'a>], rendered: &Node, index: usize, list: Shape) -> Option<&'n Node<'a>> {
    if let Some(same) = items.iter().find(|item| *item == rendered) {
        return Some(same);
    }
    let key = list.merge_key().unwrap_or("name");
    match rendered.get(key) {
        Some(value) => items.iter().find(|item| item.get(key).is_some_and(|own| own == value)),
        None => items.get(index),
    }
}

/// The last of Helm's comments before `part`, which may be in an earlier piece of its output.
fn helm_source_before(piece: &Piece, part: Span) -> Option<String> {
    let last_in = |text: &str| Some(text.rsplit_once(SOURCE)?.1.lines().next()?.to_owned());
    last_in(&piece.text[..part.start as usize]).or_else(|| {
        let earlier = piece.source.pieces().flatten().take_while(|other| other.starts_before(piece));
        earlier.filter_map(|other| last_in(&other.text)).last()
    })
}
