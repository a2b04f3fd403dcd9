//! The policies that the cluster has and the input lacks: those of `--policy`, and those that `--cluster` lists.

use std::process::Stdio;
use std::sync::Arc;

use rayon::prelude::*;

use super::Found;
use crate::admission::{Level, Part};
use crate::base::{Error, Gvk, Input, Result, wording};
use crate::manifest::{self, Reader};
use crate::source::program::{self, ProgramError};
use crate::source::{CLUSTER, Sources};
use crate::workspace::Piece;
use crate::yaml::{self, Document, Notice, SyntaxError};

#[derive(Default)]
pub(in crate::validate) struct NamedPolicies {
    /// The later wins. Any of them may be a policy's parameter.
    pub(super) objects: Vec<Arc<Found>>,
    pub(super) default_level: Option<Level>,
    /// With its context.
    cluster: Option<Option<String>>,
}

impl NamedPolicies {
    /// `warnings` gains what the cluster does not list.
    pub(in crate::validate) fn of_cluster(sources: &Sources, warnings: &mut Vec<String>) -> Self {
        let mut named = Self { cluster: sources.cluster.clone(), ..Self::default() };
        if named.cluster.is_none() {
            return named;
        }
        let answers: Vec<_> =
            Part::ALL.par_iter().map(|(_, group, kind)| named.list(&Gvk::new(group, "", kind))).collect();
        let mut unlisted = Vec::new();
        let mut cause = None;
        for ((.., kind), answer) in Part::ALL.iter().zip(answers) {
            match answer {
                Some(Ok(objects)) => named.objects.extend(objects),
                Some(Err(error)) => {
                    unlisted.push(kind);
                    cause.get_or_insert(error);
                }
                None => {}
            }
        }
        if let Some(cause) = cause {
            let kinds = wording::series(unlisted, "or");
            warnings.push(format!("{CLUSTER} lists no {kinds}, so admission is checked without them: {cause}"));
        }
        named
    }

    /// All the cluster's objects of a kind. `None` if there is no cluster, or it has no such kind.
    pub(super) fn list(&self, gvk: &Gvk) -> Option<Result<Vec<Arc<Found>>, ProgramError>> {
        let context = self.cluster.as_ref()?;
        // With the dots, no other group's kind of that name answers.
        let resource =
            if gvk.group.is_empty() { format!("{}.v1.", gvk.kind) } else { format!("{}.{}", gvk.kind, gvk.group) };
        let commands = ["kubectl", "oc"].map(|client| {
            let mut command = program::command(client);
            command.args(context.as_ref().map(|context| format!("--context={context}"))).stdin(Stdio::inherit());
            command.args(["get", "--all-namespaces", "--output=json", "--", &resource.to_lowercase()]);
            command
        });
        match program::output(commands) {
            Ok(bytes) => {
                let piece = Arc::new(Piece::whole(CLUSTER, yaml::decode(&bytes).text.into_owned()));
                let found = Found::all_in(&piece, &Reader::default(), &|_| true);
                Some(Ok(found.into_iter().map(|found| Arc::new(Found { is_live: true, ..found })).collect()))
            }
            Err(ProgramError::Failed(said)) if said.contains("doesn't have a resource type") => None,
            Err(error) => Some(Err(error)),
        }
    }

    /// What `location` holds.
    pub(in crate::validate) fn add(&mut self, location: &str, inputs: &[Input], reader: &Reader) -> Result<()> {
        let known = self.objects.len();
        for input in inputs {
            let text = yaml::decode(&input.bytes).text.into_owned();
            for document in yaml::documents(&text) {
                document.and_then(|document| check_whole(&document)).map_err(|it| it.locate(&input.name, &text))?;
            }
            self.add_text(&input.name, text, reader, &|object| object.is_set("apiVersion") && object.is_set("kind"));
        }
        if self.objects.len() == known {
            return Err(Error::at(location, "holds no object for --policy"));
        }
        Ok(())
    }

    pub(in crate::validate) fn add_text(
        &mut self,
        file: &str,
        text: String,
        reader: &Reader,
        is_wanted: &dyn Fn(&yaml::Node) -> bool,
    ) {
        let piece = Arc::new(Piece::whole(file, text));
        self.objects.extend(Found::all_in(&piece, reader, is_wanted).into_iter().map(Arc::new));
    }

    pub(in crate::validate) fn set_default_level(&mut self, level: Option<Level>) {
        self.default_level = level;
    }

    pub(super) fn is_empty(&self) -> bool {
        self.objects.is_empty() && self.default_level.is_none()
    }
}

/// A policy that is lost to a slip would let every object pass.
fn check_whole(document: &Document) -> Result<(), SyntaxError> {
    for notice in &document.notices {
        if let Notice::DroppedText { dropped, .. } = notice {
            return Err(SyntaxError::new(*dropped, "the document ends before this, so kubectl would not read it"));
        }
    }
    for member in manifest::members(&document.root) {
        let span = member.node.find("kind").unwrap_or(member.node).span;
        let Some((_, meant)) = wording::closest(member.kind, Part::ALL.map(|(.., kind)| kind)) else { continue };
        let Some((_, group, _)) = Part::ALL.into_iter().find(|(.., kind)| *kind == meant) else { continue };
        if member.api_version.is_empty() {
            return Err(SyntaxError::new(span, "this object lacks its `apiVersion`"));
        }
        if member.kind != meant && Gvk::group_of(member.api_version) == group {
            return Err(SyntaxError::new(span, format_args!("there is no such kind; did you mean `{meant}`?")));
        }
    }
    Ok(())
}
