//! Where the objects that ask for a build, or give it values, are written.

use std::path::PathBuf;
use std::sync::Arc;

use super::recipe::{Home, Job, Seen};
use super::words::{lines, occurrence};
use super::{Build, Spot};
use crate::base::{Route, Step};
use crate::manifest;
use crate::workspace::{Piece, Workspace};
use crate::yaml::{self, Node, Span};

/// A document, or a whole file.
pub(super) struct Place {
    pub file: Arc<Piece>,
    pub span: Span,
    /// What stands for all of it.
    anchor: Option<Span>,
}

impl Place {
    pub(super) fn whole(file: Arc<Piece>) -> Self {
        Self { span: Span::new(0, file.text.len()), anchor: None, file }
    }

    pub(super) fn spot(&self, span: Span) -> Spot {
        Spot { file: Arc::clone(&self.file), span: Some(span), is_certain: true }
    }

    pub(super) fn find(&self, word: &str) -> Option<Spot> {
        let found = occurrence(&self.file.text[self.span.range()], word)?;
        Some(self.spot(Span { start: self.span.start + found.start, end: self.span.start + found.end }))
    }

    pub(super) fn root(&self) -> Option<Node<'_>> {
        let document = match self.anchor {
            Some(_) => yaml::document_at(&self.file.text, self.span),
            None => yaml::documents(&self.file.text).flatten().find(|document| !document.root.is_null()),
        };
        Some(document?.root)
    }
}

/// Whether it holds no object, and so can only change or fill others.
pub(super) fn is_edit(file: &Piece) -> bool {
    let is_object = |root: &Node| root.get("metadata").is_some() && !manifest::is_tool_config(root);
    !yaml::documents(&file.text).flatten().any(|document| is_object(&document.root))
}

impl Workspace {
    /// The documents of `files` that may have become `object`, the last first.
    fn documents_for(&self, object: &Node, files: &[PathBuf]) -> Vec<Place> {
        let kind = object.text("kind");
        let name = object.text("metadata.name");
        let search = |part_of_text: &str, is_it: &dyn Fn(&str) -> bool| {
            let mut places = Vec::new();
            for file in files
                .iter()
                .rev()
                .filter_map(|file| self.read_whole(file))
                .filter(|it| it.text.contains(part_of_text) && it.text.contains(kind))
            {
                for (span, document) in
                    yaml::parts(&file.text).filter_map(|(span, document)| Some((span, document.ok()?)))
                {
                    let members = manifest::members(&document.root);
                    let own =
                        members.iter().find(|member| member.kind == kind && is_it(member.node.text("metadata.name")));
                    let anchor = own.map(|member| member.node.find("metadata.name").unwrap_or(member.node).span);
                    places.extend(anchor.map(|anchor| Place { file: Arc::clone(&file), span, anchor: Some(anchor) }));
                }
            }
            places
        };
        let mut places = search(name, &|own| own == name);
        if places.is_empty() {
            places = search(kind, &|own| name.contains(own) || own.contains("${"));
        }
        // Several folders may have an object of one name.
        let namespace = object.text("metadata.namespace");
        let is_near = |place: &Place| {
            place.file.text[place.span.range()].contains(namespace) || place.file.source.name.contains(namespace)
        };
        if places.iter().any(is_near)
            && places
                .iter()
                .filter_map(Place::root)
                .all(|root| root.get("spec").is_some_and(|spec| spec.get("interval").is_some()))
        {
            places.retain(is_near);
        }
        places
    }

    fn documents_of(&self, seen: &Seen) -> Vec<Place> {
        match &seen.home {
            Home::File(file) => self.documents_for(&seen.object, std::slice::from_ref(file)),
            Home::Built(recipe) => self.documents_for(&seen.object, &recipe.sources()),
        }
    }

    /// The first answer of `look`: in the object's own documents, then in the files that edit it and that have `word`,
    /// then in the deployers above it.
    fn search(&self, seen: &Seen, word: &str, look: &dyn Fn(&Place) -> Option<Spot>) -> Option<Spot> {
        if let Some(spot) = self.documents_of(seen).iter().find_map(look) {
            return Some(spot);
        }
        let Home::Built(recipe) = &seen.home else { return None };
        let mut files = recipe.sources();
        if matches!(recipe.job, Job::Helm(_)) {
            files.splice(..0, recipe.files.iter().filter(|file| file.iter().any(|part| part == "templates")).cloned());
        }
        let texts = files.iter().rev().filter_map(|file| self.read_whole(file)).filter(|file| file.text.contains(word));
        let in_edits = texts.filter(|file| is_edit(file)).find_map(|file| look(&Place::whole(file)));
        in_edits.or_else(|| {
            recipe.deployer.iter().chain(&recipe.providers).find_map(|above| self.search(above, word, look))
        })
    }

    /// As [`Self::search`], for all that has a say in a build beside its files.
    pub(super) fn search_around(
        &self,
        build: &Build,
        word: &str,
        look: &dyn Fn(&Place) -> Option<Spot>,
    ) -> Option<Spot> {
        let around = || build.recipe.deployer.iter().chain(build.providers.iter().rev());
        let in_own = around().find_map(|seen| self.documents_of(seen).iter().find_map(look));
        in_own.or_else(|| around().find_map(|seen| self.search(seen, word, look)))
    }

    pub(super) fn places_around(&self, build: &Build) -> Vec<Place> {
        build.recipe.lineage().chain(&build.providers).flat_map(|seen| self.documents_of(seen)).collect()
    }

    /// Where `word` stands in what makes `seen`, or else where its name does.
    pub(super) fn spot_in(&self, seen: &Seen, word: Option<&str>) -> Option<Spot> {
        let of_word = word.and_then(|word| self.search(seen, word, &|place| place.find(word)));
        let of_name = || {
            self.documents_of(seen).pop().map(|place| Spot { file: place.file, span: place.anchor, is_certain: false })
        };
        let of_maker = || self.spot_in(seen.maker()?.deployer.as_ref()?, None);
        let of_file = || Some(Spot { file: self.read_whole(seen.file())?, span: None, is_certain: false });
        of_word.or_else(of_name).or_else(of_maker).or_else(of_file)
    }

    /// Where `word` stands in what asks for a build, or else what stands for all of it.
    pub(super) fn anchor_of(&self, build: &Build, word: Option<&str>) -> Option<Spot> {
        match &build.recipe.deployer {
            Some(deployer) => word
                .and_then(|word| self.search_around(build, word, &|place| place.find(word)))
                .or_else(|| self.spot_in(deployer, None)),
            None => Some(Spot { file: self.read_whole(&build.recipe.entry)?, span: None, is_certain: false }),
        }
    }

    /// Where a build's `object` has got `text` from, be it a part of a word.
    pub(super) fn spot_of_text(&self, build: &Build, object: &Node, text: &str) -> Option<Spot> {
        let look = |place: &Place| {
            let mut own =
                lines(&place.file.text).filter(|(span, line)| place.span.contains(*span) && !line.starts_with('#'));
            own.find_map(|(span, line)| {
                let (at, _) = line.match_indices(text).find(|(at, _)| !line[..*at].ends_with('$'))?;
                Some(place.spot(Span::new(span.range().start + at, span.range().start + at + text.len())))
            })
        };
        let seen = Seen::in_build(build, object.clone().into_owned());
        let anywhere = || {
            let files = [&*build.recipe].into_iter().chain(build.recipe.makers()).flat_map(|recipe| recipe.sources());
            files
                .filter_map(|file| self.read_whole(&file))
                .filter(|file| file.text.contains(text))
                .find_map(|file| look(&Place::whole(file)))
        };
        self.search(&seen, text, &look).or_else(anywhere).or_else(|| self.spot_in(&seen, None))
    }

    /// Where the user has given a chart the value at `route`.
    pub(super) fn spot_of_value(&self, build: &Build, route: &Route) -> Option<Spot> {
        let Some(Step::Field(key)) = route.0.last() else { return None };
        let holder = Route(route.holder().to_vec());
        let by_route = |place: &Place| {
            let root = place.root()?;
            let mut pending = vec![&root];
            while let Some(node) = pending.pop() {
                if let Some(entry) = node.follow(&holder).and_then(|holder| holder.entry(key)) {
                    return Some(place.spot(entry.key_span));
                }
                let is_way_to_values = |name: &str| {
                    ["spec", "template", "source", "sources", "helm", "values", "valuesObject"].contains(&name)
                };
                pending.extend(
                    node.entries()
                        .iter()
                        .filter(|entry| is_way_to_values(&entry.key))
                        .map(|entry| &entry.value)
                        .chain(node.items()),
                );
            }
            None
        };
        let in_files = self.sources_of(build).iter().rev().find_map(|file| by_route(&Place::whole(Arc::clone(file))));
        in_files.or_else(|| self.search_around(build, key, &by_route)).or_else(|| self.anchor_of(build, Some(key)))
    }
}
