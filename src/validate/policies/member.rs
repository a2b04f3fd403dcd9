//! A policy or a parameter as its cluster will hold it.

use std::sync::{Arc, OnceLock};

use super::Found;
use super::gather::gvk_of;
use crate::admission::{Declared, Part};
use crate::base::Route;
use crate::catalog::Shape;
use crate::manifest::ObjectKey;
use crate::server::Fault;
use crate::source::CLUSTER;
use crate::validate::run::Run;
use crate::validate::schemas::Asker;
use crate::validate::secrets;
use crate::workspace::Spot;
use crate::yaml::{Lines, Node};

pub(super) struct Member {
    pub found: Arc<Found>,
    /// If overlays edit it.
    delivered: Option<Node<'static>>,
    /// A policy's message may then quote it.
    is_parameter: bool,
    /// For each release.
    stored: Vec<OnceLock<Result<Arc<Declared>, Vec<Fault>>>>,
    contested: Vec<OnceLock<Option<Arc<Declared>>>>,
}

impl Member {
    pub(super) fn new(run: &Run, found: Arc<Found>, delivered: Option<Node<'static>>, is_parameter: bool) -> Self {
        let releases = run.schemas.len();
        let stored = vec![OnceLock::new(); releases];
        Self { found, delivered, is_parameter, stored, contested: vec![OnceLock::new(); releases] }
    }

    /// As it is sent.
    pub(super) fn written(&self) -> &Node<'static> {
        self.delivered.as_ref().unwrap_or(&self.found.object)
    }

    /// The error is why the server would not take the policy.
    pub(super) fn stored(&self, run: &Run, release: usize) -> Result<&Arc<Declared>, &Vec<Fault>> {
        self.stored[release].get_or_init(|| self.store(run, release).map(Arc::new)).as_ref()
    }

    /// `None` if that release's cluster will not have it.
    pub(super) fn key(&self, run: &Run, release: usize) -> Option<ObjectKey<&str>> {
        if !self.found.piece.source.is_for_release(release) {
            return None;
        }
        ObjectKey::of(&self.stored(run, release).ok()?.object)
    }

    /// As it is stored, where another of its name differs.
    pub(super) fn contested(&self, run: &Run, release: usize) -> Option<&Arc<Declared>> {
        let mark = || {
            let mut declared = self.store(run, release).ok()?;
            declared.is_contested = true;
            Some(Arc::new(declared))
        };
        self.contested[release].get_or_init(mark).as_ref()
    }

    fn store(&self, run: &Run, release: usize) -> Result<Declared, Vec<Fault>> {
        let written = self.written();
        let gvk = gvk_of(written);
        let asker = Asker { object: written, file: &self.found.piece.source.name, is_in_template: false };
        let schema = run.schemas[release].kind(&gvk, asker);
        let mut object = written.clone();
        self.found.piece.source.add_namespace(&mut object);
        let refusals = run.validator.checker.store(&mut object, &gvk, &schema);
        if !refusals.is_empty() && Part::of(written).is_some() && !self.found.is_live {
            return Err(refusals);
        }
        // Filling it in has left its maps with room to spare, which a copy lacks.
        let mut declared = Declared::new(
            object.clone(),
            &format!("{} `{}` {}", gvk.kind, written.text("metadata.name"), self.place(run)),
        );
        declared.quotable = self.is_parameter.then(|| secrets::public_beside_secrets(&self.found.object)).flatten();
        Ok(declared)
    }

    fn place(&self, run: &Run) -> String {
        let Found { piece, part, object, line, is_live } = &*self.found;
        let file = &piece.source.name;
        if *is_live {
            return format!("in {CLUSTER}");
        }
        let name = object.find("metadata.name").unwrap_or(object).span;
        match run.workspace.trace(piece, *part, (object, Shape::UNKNOWN), (name, &Route::pattern("metadata.name"))) {
            Some(Spot { file, span: Some(span), .. }) => {
                format!("at {}:{}", file.source.name, file.position(&Lines::new(&file.text), span.start).line)
            }
            Some(Spot { file, span: None, .. }) => format!("in {}", file.source.name),
            None if piece.source.build.is_some() => format!("in {file}"),
            None => format!("at {file}:{line}"),
        }
    }
}
