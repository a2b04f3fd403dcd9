//! Takes the results of the pieces in the order of the input, settles what spans several of them, and counts.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::document::{Checked, CheckedPiece, Evidence};
use super::duplicates::Duplicates;
use super::locate::Locator;
use super::policies::Remark;
use super::run::{Event, Options, Run, Telling};
use super::{Finding, Severity, Summary, Verdict};
use crate::check::{Repeats, Sameness, Sharing, Skipped, own_skips};
use crate::rule::Rule;
use crate::server::Fault;
use crate::workspace::{Arrival, BaseFault, Piece, Source, Spot, Unreadable};
use crate::yaml::{self, Position, Span};

pub(super) struct Tally<'a, F> {
    run: &'a Run<'a>,
    tell: F,
    summary: Summary,
    repeats: Repeats,
    known_repeats: Repeats,
    file: OpenFile,
    duplicates: Duplicates<'a>,
    /// Of a chart that is built differently for the releases: what its builds so far have given.
    variants: Vec<Verdict>,
    /// The folders that were named, and have given nothing yet.
    empty_folders: Vec<PathBuf>,
    /// The input has given something, or has been told to be empty.
    is_accounted_for: bool,
    /// By their words: the first finding on each kind without a schema, its file, and how many objects have it.
    without_schema: IndexMap<String, (Finding, String, usize)>,
}

/// What is known of the file whose pieces are coming in.
#[derive(Default)]
struct OpenFile {
    evidence: Evidence,
    /// They are told once it is known that the file holds manifests.
    waiting: Vec<Verdict>,
    /// It gave an object or an error.
    has_content: bool,
}

impl<'a, F: FnMut(Event) -> ControlFlow<()>> Tally<'a, F> {
    pub(super) fn new(run: &'a Run<'a>, tell: F) -> Self {
        let kubernetes = run.schemas.iter().filter_map(|schemas| schemas.specs.name()).collect();
        let mut summary = Summary { kubernetes, known: run.options.known.map(|_| 0), ..Summary::default() };
        let rendering = run.workspace.rendering();
        summary.builds.not_followed = rendering.map_or(0, |it| it.not_followed.len());
        let repeats = Repeats::default();
        let empty_folders = run.workspace.folders_to_fill();
        let file = OpenFile::default();
        Self {
            run,
            tell,
            summary,
            repeats,
            known_repeats: Repeats::default(),
            file,
            variants: Vec::new(),
            empty_folders,
            is_accounted_for: rendering.is_some_and(|it| it.unchanged + it.not_followed.len() > 0),
            duplicates: Duplicates::new(run),
            without_schema: IndexMap::new(),
        }
    }

    /// What is known before any of the input is checked.
    pub(super) fn start(&mut self) -> ControlFlow<()> {
        for BaseFault { file, rule, message, is_warning } in self.run.options.base.iter().flat_map(|it| &it.faults) {
            let severity = if *is_warning { Severity::Warning } else { Severity::Error };
            self.tell_of_file(file, Fault::at(severity, *rule, Span::default(), message.as_str()))?;
        }
        ControlFlow::Continue(())
    }

    pub(super) fn take(&mut self, batch: Vec<Result<CheckedPiece, Unreadable>>) -> ControlFlow<()> {
        for result in batch {
            match result {
                Ok(checked) => self.piece(checked)?,
                Err(unreadable) => {
                    self.summary.unreadable_files += 1;
                    self.file = OpenFile::default();
                    self.duplicates.close_file();
                    self.account_for(&unreadable.file);
                    (self.tell)(Event::Unreadable(&unreadable))?;
                }
            }
        }
        (self.tell)(Event::Progress(&self.summary))
    }

    /// What is known once all of the input is checked.
    pub(super) fn end(&mut self) -> ControlFlow<()> {
        for Remark { found, fault, releases } in self.run.policies.remarks(self.run) {
            let text = Checked::of_text(fault, own_skips(&found.object), releases.into_iter());
            let checked = vec![Checked { position: Some(0), ..text }];
            let mut located = Vec::new();
            Locator::new(self.run, &found.piece).locate(found.part, checked, &|_| Some(&found.object), &mut located);
            for (verdict, _) in located.into_iter().filter(|(verdict, _)| !verdict.findings.is_empty()) {
                self.tell_verdict(&found.piece.source.name, verdict)?;
            }
        }
        self.tell_of_builds()?;
        for (_, (mut finding, file, count)) in std::mem::take(&mut self.without_schema) {
            if count > 1 {
                finding.statement += &format!(" ({count} objects; this is the first)");
            }
            self.tell_finished(
                &file,
                Verdict { object: finding.object.clone(), findings: vec![finding], ..Verdict::default() },
            )?;
        }
        let help = (self.summary.skipped_files > 0 && self.summary.builds.built == 0)
            .then_some("for a chart or a kustomization, pass `--render`");
        for folder in std::mem::take(&mut self.empty_folders) {
            let name = if folder.as_os_str().is_empty() { ".".into() } else { folder.to_string_lossy() };
            self.no_objects(&name, help)?;
        }
        if !self.is_accounted_for {
            self.no_objects(&self.run.workspace.first_name(), help)?;
        }
        ControlFlow::Continue(())
    }

    fn tell_of_builds(&mut self) -> ControlFlow<()> {
        let Options { known, telling, .. } = *self.run.options;
        let mut told = FxHashSet::default();
        for remark in self.run.workspace.rendering().iter().flat_map(|rendering| &rendering.remarks) {
            let Spot { file, span, .. } = &remark.spot;
            let mut fault = Fault::at(remark.severity, remark.rule, span.unwrap_or_default(), remark.message.as_str());
            fault.maybe_help(remark.help.as_deref());
            for mut verdict in self.locate_text(file, span.and_then(|span| yaml::part_around(&file.text, span)), fault)
            {
                for finding in &mut verdict.findings {
                    finding.site.clone_from(&remark.site);
                }
                let is_known = verdict.findings.iter().any(|finding| known.is_some_and(|known| known.has(finding)));
                let place = (&file.source.name, *span, span.is_none().then_some(&remark.message));
                // Several clusters may build the same file.
                if told.insert((remark.rule, place, is_known)) || telling == Telling::Raw {
                    self.tell_verdict(&file.source.name, verdict)?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    pub(super) fn into_summary(self) -> Summary {
        self.summary
    }

    fn account_for(&mut self, file: &str) {
        self.is_accounted_for = true;
        self.empty_folders.retain(|folder| !Path::new(file).starts_with(folder));
    }

    fn piece(&mut self, checked: CheckedPiece) -> ControlFlow<()> {
        let CheckedPiece { piece, mut verdicts, evidence, parameters } = checked;
        self.summary.used_parameters.extend(parameters);
        self.file.evidence.add(evidence);
        self.duplicates.check(&piece, &mut verdicts);
        self.file.waiting.extend(verdicts.into_iter().map(|(verdict, _)| verdict));
        if piece.is_last {
            self.duplicates.close_file();
            return self.close(&piece);
        }
        if self.file.evidence.is_conclusive() && !self.has_variants(&piece.source) {
            self.tell_waiting(&piece.source.name)?;
        }
        ControlFlow::Continue(())
    }

    fn has_variants(&self, source: &Source) -> bool {
        source.build.as_ref().is_some_and(|build| build.releases.len() < self.run.schemas.len())
    }

    fn skip_file(&mut self, source: &Source, why: Skipped) -> ControlFlow<()> {
        self.file = OpenFile::default();
        match why {
            Skipped::Excluded | Skipped::Ignored | Skipped::LinkToFolder => self.summary.left_out += 1,
            _ => self.summary.skipped_files += 1,
        }
        self.summary.chart_templates += usize::from(why == Skipped::ChartTemplate);
        self.summary.encrypted_files += usize::from(why == Skipped::Encrypted);
        // Only of a file that was named is an exclusion sure to be all that the user meant.
        if why == Skipped::Encrypted || (why == Skipped::Excluded && self.run.workspace.was_named(source)) {
            self.account_for(&source.name);
        }
        (self.tell)(Event::SkippedFile(&source.name, why))
    }

    fn close(&mut self, piece: &Piece) -> ControlFlow<()> {
        let source = &piece.source;
        if !self.file.evidence.says_manifests() {
            return self.skip_file(source, piece.why_unread().unwrap_or(Skipped::NoManifests));
        }
        if let Some(build) = &source.build {
            self.summary.builds.add(build);
            if self.has_variants(source) {
                merge_variant(&mut self.variants, std::mem::take(&mut self.file).waiting);
                if build.has_sequel {
                    return ControlFlow::Continue(());
                }
                self.file.waiting = std::mem::take(&mut self.variants);
            }
        }
        self.tell_waiting(&source.name)?;
        self.summary.files += 1;
        let has_content = std::mem::take(&mut self.file).has_content;
        match source.arrival {
            _ if has_content => self.account_for(&source.name),
            Arrival::Stream => self.no_objects(&source.name, Some("the command before the pipe may have failed"))?,
            Arrival::Named => self.no_objects(&source.name, None)?,
            _ => {}
        }
        ControlFlow::Continue(())
    }

    fn tell_waiting(&mut self, file: &str) -> ControlFlow<()> {
        for verdict in std::mem::take(&mut self.file.waiting) {
            self.file.has_content |= verdict.is_object || !verdict.findings.is_empty();
            self.tell_verdict(file, verdict)?;
        }
        ControlFlow::Continue(())
    }

    fn no_objects(&mut self, file: &str, help: Option<&str>) -> ControlFlow<()> {
        self.is_accounted_for = true;
        let mut fault = Fault::at(Severity::Error, Rule::NoObjects, Span::default(), "found no object to check");
        fault.maybe_help(help);
        self.tell_of_file(file, fault)
    }

    fn tell_of_file(&mut self, file: &str, fault: Fault) -> ControlFlow<()> {
        for verdict in self.locate_text(&Piece::whole(file, String::new()), None, fault) {
            self.tell_verdict(file, verdict)?;
        }
        ControlFlow::Continue(())
    }

    /// `part` is the document that the fault stands in.
    fn locate_text(&self, piece: &Piece, part: Option<Span>, fault: Fault) -> Vec<Verdict> {
        let mut located = Vec::new();
        let checked = Checked::of_text(fault, Vec::new(), 0..self.run.schemas.len());
        Locator::new(self.run, piece).locate(part.unwrap_or_default(), vec![checked], &|_| None, &mut located);
        located.into_iter().map(|(verdict, _)| verdict).collect()
    }

    fn tell_verdict(&mut self, file: &str, mut verdict: Verdict) -> ControlFlow<()> {
        let Options { known, telling, .. } = *self.run.options;
        if telling == Telling::Raw {
            return (self.tell)(Event::Checked { file, verdict: &verdict });
        }
        for old in verdict.findings.extract_if(.., |finding| known.is_some_and(|known| known.has(finding))) {
            verdict.has_known_error |= old.severity == Severity::Error;
            let is_counted = is_repeat(&mut self.known_repeats, &old);
            self.summary.known = self.summary.known.map(|count| count + usize::from(!is_counted));
        }
        let is_of_kind =
            |finding: &mut Finding| telling == Telling::Briefly && finding.typed_rule == Rule::MissingSchema;
        for finding in verdict.findings.extract_if(.., is_of_kind) {
            verdict.repeats_an_error |= finding.severity == Severity::Error;
            let words = format!("{} {:?} {:?}", finding.statement, finding.severity, finding.releases);
            self.without_schema.entry(words).or_insert((finding, file.to_owned(), 0)).2 += 1;
        }
        for repeat in verdict.findings.extract_if(.., |finding| is_repeat(&mut self.repeats, finding)) {
            verdict.repeats_an_error |=
                repeat.severity == Severity::Error && !repeat.typed_rule.properties().is_told_once;
        }
        self.tell_finished(file, verdict)
    }

    fn tell_finished(&mut self, file: &str, mut verdict: Verdict) -> ControlFlow<()> {
        for finding in &mut verdict.findings {
            finding.complete();
        }
        self.summary.add(&verdict);
        (self.tell)(Event::Checked { file, verdict: &verdict })
    }
}

fn is_repeat(repeats: &mut Repeats, finding: &Finding) -> bool {
    let rule = finding.typed_rule;
    let same = |place, words: &str| Sameness { place, rule, severity: finding.severity, words: words.to_owned() };
    let place = || Some((finding.file.clone(), Position { line: finding.line, column: finding.column }));
    if rule.properties().is_told_once && finding.schema.is_some() {
        repeats.is_repeat(same(None, &finding.statement), Sharing::Anywhere)
    } else if let Some(build) = &finding.rendered_from {
        repeats.is_repeat(same(place(), &finding.gist), Sharing::AmongBuilds(build))
    } else {
        rule == Rule::RenderFailed && repeats.is_repeat(same(place(), &finding.gist), Sharing::Anywhere)
    }
}

/// An object counts once, and a finding stands once with all its releases.
fn merge_variant(known: &mut Vec<Verdict>, variant: Vec<Verdict>) {
    let mut is_paired = vec![false; known.len()];
    for verdict in variant {
        let same = (0..is_paired.len()).find(|&at| !is_paired[at] && known[at].object == verdict.object);
        match same {
            Some(at) => {
                is_paired[at] = true;
                known[at].merge(verdict);
            }
            None => known.push(verdict),
        }
    }
}
