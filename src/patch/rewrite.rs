//! Patches the text of one file, and proves that the result says what was intended.

use indexmap::IndexMap;

use super::change::SchemaEdit;
use super::note::{self, Draft};
use super::plan::{Plan, plan};
use super::policy::CrdPolicy;
use super::{NamedField, Note, NoteKind, Patched, Patcher, emit};
use crate::base::{Error, Input, Result, Route};
use crate::crd::{self, CrdFile};
use crate::yaml::splice::{self, Edit, Splice, Splicer};
use crate::yaml::{Document, Node, Notice, Origin, Span, Style};

#[derive(Debug, Clone, Default)]
pub(super) struct Report {
    pub notes: Vec<Note>,
    pub patches: Vec<emit::CrdPatch>,
    pub policies: Vec<CrdPolicy>,
    /// Each search of a CRD for a named field, and whether it was found.
    pub named: Vec<(NamedField, bool)>,
    pub has_crds: bool,
}

pub(super) fn rewrite(patcher: &Patcher, input: Input) -> Result<Patched> {
    let mut report = Report::default();
    let output = patch(patcher, &CrdFile::new(&input), &mut report)?;
    Ok(Patched { name: input.name, input: input.bytes, output, report })
}

/// The new bytes, if anything changes.
fn patch(patcher: &Patcher, file: &CrdFile, report: &mut Report) -> Result<Option<Vec<u8>>> {
    let mut documents = file.documents().collect::<Result<Vec<_>>>()?;
    let mut notes = Vec::new();
    let mut splices = Vec::new();
    for document in &mut documents {
        notes.extend(document.notices.iter().filter_map(dropped_text));
        for route in crd::find(&document.root).into_iter().map(|(route, _)| route).collect::<Vec<_>>() {
            let Some(crd) = document.root.follow(&route) else { continue };
            if crd::is_stub(crd) {
                notes.push((NoteKind::Skipped, crd.span, crd::STUB.to_owned()));
                continue;
            }
            let Plan { name, changes, patched, policy, notes: planned, named, .. } = plan(patcher, file, crd)?;
            let about_crd = planned.into_iter().chain(unread_parts(document, crd));
            notes.extend(about_crd.map(|(kind, span, message)| (kind, span, format!("{name}: {message}"))));
            report.named.extend(named);
            report.policies.extend(policy);
            report.has_crds = true;
            let Some(patched) = patched else { continue };
            splices.extend(crd_splices(file, &document.root, crd, &changes)?);
            report.patches.push(emit::CrdPatch::new(name, crd, &changes));
            if let Some(crd) = document.root.follow_mut(&route) {
                *crd = patched;
            }
        }
    }
    report.notes = note::placed(file, notes);
    if report.patches.is_empty() {
        return Ok(None);
    }
    let encoding =
        file.encoding.ok_or_else(|| Error::at(file.name, "not valid UTF-8, so it cannot be written back"))?;
    let first = splices.first().map_or(0, |splice| splice.range.start);
    let text = splice::apply(&file.text, splices).ok_or_else(|| refusal(file, &documents, Span::new(first, first)))?;
    let output = Input { name: file.name.to_owned(), bytes: encoding.encode(&text) };
    match first_unintended(file, &documents, &CrdFile::new(&output), Span::new(first, first)) {
        Some(span) => Err(refusal(file, &documents, span)),
        None => Ok(Some(output.bytes)),
    }
}

fn dropped_text(notice: &Notice) -> Option<Draft> {
    let Notice::DroppedText { dropped, .. } = notice else { return None };
    let message = "kubectl ignores this, as no `---` line comes before it; it is not patched";
    Some((NoteKind::Warning, *dropped, message.to_owned()))
}

/// A key that stands twice, as in both arms of a Helm `if`, hides its first value from every reader.
fn unread_parts(document: &Document, crd: &Node) -> Vec<Draft> {
    let spec = crd.get("spec").map(|spec| spec.span).unwrap_or_default();
    let unread = document.notices.iter().filter_map(|notice| match notice {
        Notice::DuplicateKey { key, lost, .. } if spec.contains(*lost) => {
            Some((NoteKind::Warning, *lost, format!("`{key}` stands again below, and only the last one is patched")))
        }
        _ => None,
    });
    unread.collect()
}

fn crd_splices(file: &CrdFile, root: &Node, crd: &Node, changes: &[SchemaEdit]) -> Result<Vec<Splice>> {
    let mut by_map: IndexMap<&Route, Vec<&Edit>> = IndexMap::new();
    for change in changes {
        by_map.entry(&change.route).or_default().extend(&change.edits);
    }
    let splicer = Splicer::new(file.masked(), root);
    let mut splices = Vec::new();
    for (route, edits) in by_map {
        let trail: Vec<&Node> = crd.trail(route).collect();
        let [.., parent, map] = trail[..] else { continue };
        // A copy changes with its anchor. If the two were to differ, reading the result again will tell.
        let is_merged = |edit: &&Edit| map.get(&edit.key).is_some_and(|value| value.origin == Origin::Merge);
        if trail.iter().any(|node| node.origin != Origin::Written) {
            continue;
        }
        let edits: Vec<&Edit> = match edits.iter().any(is_merged) {
            true => edits.into_iter().filter(|edit| map.get(&edit.key).is_some() && !is_merged(edit)).collect(),
            false => edits,
        };
        let new = splicer.splices(map, &edits);
        if let Some(directive) = directive_in_the_way(file, parent, map, &edits, &new) {
            let cause = "this Helm directive is inside a field that must change; patch the CRD before it is templated, \
                or patch the output of `helm template`";
            return Err(file.error(directive, cause));
        }
        splices.extend(new);
    }
    Ok(splices)
}

fn directive_in_the_way(file: &CrdFile, parent: &Node, map: &Node, edits: &[&Edit], new: &[Splice]) -> Option<Span> {
    if file.directives().is_empty() {
        return None;
    }
    let touched = new.iter().find_map(|splice| file.directive_in(Span::new(splice.range.start, splice.range.end)));
    if edits.iter().all(|edit| edit.key == "description") {
        return touched.map(|directive| directive.span);
    }
    // Directives just before and after the field's own lines may write more of it.
    let key_end = parent.entries().iter().find(|entry| entry.value.span == map.span).map(|entry| entry.key_span.end);
    let around = file.with_blanks(Span { start: key_end.unwrap_or(map.span.start), ..map.span });
    let depth = splice::column(file.masked(), map.span.start);
    let writes_into_field = |directive: &&crd::Directive| {
        let is_deep_enough = directive.writes_at.is_some_and(|indentation| indentation >= depth);
        around.contains(directive.span) && map.style == Style::Block && is_deep_enough
    };
    let found = touched.or_else(|| file.directive_in(map.span));
    found.or_else(|| file.directives().iter().find(writes_into_field)).map(|directive| directive.span)
}

/// Where `output` first differs from `intended`; at `fallback` if it cannot be lined up with it.
fn first_unintended(input: &CrdFile, intended: &[Document], output: &CrdFile, fallback: Span) -> Option<Span> {
    let Ok(actual) = output.documents().collect::<Result<Vec<_>>>() else { return Some(fallback) };
    let directives = |file: &CrdFile| -> Vec<String> {
        file.directives().iter().map(|directive| file.text[directive.span.range()].to_owned()).collect()
    };
    if actual.len() != intended.len() || directives(input) != directives(output) {
        return Some(fallback);
    }
    let (intended, actual) = intended.iter().zip(&actual).find(|(intended, actual)| intended.root != actual.root)?;
    Some(innermost_difference(&intended.root, &actual.root))
}

fn innermost_difference(intended: &Node, actual: &Node) -> Span {
    let values = intended.entries().iter().filter_map(|entry| Some((&entry.value, actual.get(&entry.key)?)));
    match values.chain(intended.items().iter().zip(actual.items())).find(|(intended, actual)| intended != actual) {
        Some((inner, actual)) if intended.origin == Origin::Written => innermost_difference(inner, actual),
        _ => intended.span,
    }
}

fn refusal(file: &CrdFile, documents: &[Document], span: Span) -> Error {
    fn shares(node: &Node) -> bool {
        node.origin != Origin::Written || node.children().any(shares)
    }
    let has_anchors = documents.iter().any(|document| shares(&document.root)) || file.text.contains(": *");
    let cause = match has_anchors {
        true => "a YAML anchor ties this to a node that must not change in the same way; write the alias out in full",
        false => "this cannot be edited in place without changing what else the file says; write it as plain YAML",
    };
    file.error(span, format_args!("{cause}. The file is left as it is"))
}
