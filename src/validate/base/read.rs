//! Reads the base from files, from git or from a cluster.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;

use super::{Base, Source, Stored, live, objects_in};
use crate::base::{At, Error, Result, files};
use crate::source::git::Revision;
use crate::validate::input::{Inputs, Piece};
use crate::validate::{Validator, render};

impl Validator {
    /// `location` is a path, `git:REF` or `cluster:[CONTEXT]`. `render` is what `inputs` were built with.
    pub(crate) fn read_base(&self, location: &str, inputs: &Inputs, render: Option<&render::Options>) -> Result<Base> {
        if let Some(context) = location.strip_prefix("cluster:") {
            return live::read(Some(context).filter(|it| !it.is_empty()), inputs, &self.policy);
        }
        let Some(reference) = location.strip_prefix("git:") else {
            let tops = inputs.paths().filter_map(|path| folder_of(path).canonicalize().ok()).collect();
            if !Path::new(location).exists() && !files::is_stdin(Path::new(location)) {
                return Err(Error::at(
                    location,
                    "no such file or folder for --base; write a ref as `git:REF`, and a cluster as `cluster:`",
                ));
            }
            let (path, base) = (Path::new(location), Base { tops, ..Base::default() });
            let top =
                if files::is_stdin(path) { PathBuf::new() } else { folder_of(path).canonicalize().at(location)? };
            return self.read_folder(base, inputs.alike(&[path.into()]), &top, render, |file, _| file.to_owned());
        };
        let revision = Revision::find(reference)?;
        let top = Path::new(".").join(&revision.top).canonicalize().at(location)?;
        let base = Base { tops: vec![top.clone()], ..Base::default() };
        let from_top = |path: &Path| {
            let whole = path.canonicalize().at(path.display())?;
            let outside = || Error::at(path.display(), format_args!("is outside the repository that {location} is of"));
            whole.strip_prefix(&top).map(Path::to_owned).map_err(|_| outside())
        };
        // What is piped in may have come from any file.
        let paths = Vec::from_iter(inputs.paths().chain(inputs.has_stream().then_some(Path::new("."))));
        let paths: Vec<PathBuf> = paths.into_iter().map(from_top).collect::<Result<_>>()?;
        let name = |_: &str, site: &Path| format!("{location}:{}", site.display());
        if render.is_none() {
            // An object may have moved in from elsewhere.
            let (mut files, here) = (revision.deleted_files(inputs.exclusions())?, from_top(Path::new("."))?);
            for path in &paths {
                files.extend(revision.files(&revision.top.join(path), inputs.exclusions())?);
            }
            let pieces = IndexMap::<_, _>::from_iter(
                files.into_iter().map(|it| (it.name[location.len() + 1..].to_owned(), it.bytes)),
            );
            let pieces = Vec::from_iter(pieces);
            let source = |(file, bytes): (String, Vec<u8>)| {
                let mut site = here.clone();
                Path::new(&file).iter().for_each(|part| if part == ".." { _ = site.pop() } else { site.push(part) });
                Source { piece: Piece::whole(&file, &bytes), name: name("", &site), site: vec![site] }
            };
            return Ok(self.fill(base, pieces.into_par_iter().map(source).collect()));
        }
        let copy = revision.check_out()?;
        let folder = copy.path().canonicalize().at(location)?;
        let roots = Vec::from_iter(paths.iter().map(|path| folder.join(path)).filter(|path| path.exists()));
        self.read_folder(base, inputs.alike(&roots), &folder, render, name)
    }

    fn read_folder(
        &self,
        mut base: Base,
        mut inputs: Inputs,
        top: &Path,
        render: Option<&render::Options>,
        name: impl Fn(&str, &Path) -> String,
    ) -> Result<Base> {
        if let Some(render::Options { offline, charts }) = render {
            let moved = |path: &PathBuf| {
                let path = path.canonicalize().ok()?;
                Some(top.join(base.tops.iter().find_map(|own| path.strip_prefix(own).ok())?)).filter(|it| it.exists())
            };
            let charts = charts
                .iter()
                .filter_map(|(it, values)| Some((moved(it)?, values.iter().map(moved).collect::<Option<_>>()?)));
            self.render(&mut inputs, &render::Options { offline: *offline, charts: charts.collect() })?;
        }
        let mut sources = Vec::new();
        for piece in inputs.pieces() {
            let piece = piece.map_err(|unreadable| Error::at("--base", unreadable))?;
            let site = base.site_of(&piece, &[top]);
            let name = name(&piece.file, site.first().map_or(Path::new(""), PathBuf::as_path));
            base.has_builds |= piece.build.is_some();
            if piece.build.as_ref().is_some_and(|build| build.outcome.is_err()) {
                base.warnings.push(format!("--base: {name} does not build, so its objects are judged as new"));
            }
            sources.push(Source { piece, name, site });
        }
        Ok(self.fill(base, sources))
    }

    fn fill(&self, mut base: Base, mut sources: Vec<Source>) -> Base {
        sources.sort_by(|one, other| one.site.cmp(&other.site));
        let read = |source: Source| {
            let ((objects, is_broken), source) = (objects_in(&source.piece, &self.policy), Arc::new(source));
            let warning = is_broken
                .then(|| format!("--base: {} is not valid YAML, so what it holds is judged as new", source.name));
            (
                Vec::from_iter(objects.into_iter().map(|object| Stored { object, source: Some(Arc::clone(&source)) })),
                warning,
            )
        };
        for (stored, warning) in sources.into_par_iter().map(read).collect::<Vec<_>>() {
            for stored in stored {
                let namespace = base.namespace_of(&stored.object).to_owned();
                base.add(namespace, stored);
            }
            base.warnings.extend(warning);
        }
        base
    }
}

fn folder_of(path: &Path) -> PathBuf {
    Path::new(".").join(if path.is_file() { path.parent().unwrap_or(path) } else { path })
}
