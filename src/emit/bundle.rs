//! A catalog as folders of draft-07 schemas.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Mutex, OnceLock, PoisonError};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Flavor;
use super::folder::Transaction;
use super::inlining::Inlining;
use super::names::{FileSubject, Names, check_bundle_name, served_kinds};
use super::pointers::Lean;
use super::render::{ALL, DEFINITIONS, Document, Inventory};
use super::{authorship, selector};
use crate::base::files::sha256_hex;
use crate::base::{Error, Gvk, Result, progress};
use crate::catalog::{Catalog, Kind};
use crate::schema::{References, Schema, Style};

/// A folder may be this large, or four times the catalog if that is more. A real one is under 200 MB.
const MAX_FOLDER_BYTES: u64 = 1 << 30;

/// The schema files of a catalog. They are rendered on demand, so it takes little memory.
///
/// ```
/// use kubemend::emit::{Bundle, Flavor};
///
/// let catalog = kubemend::Sources::default().load()?;
/// let schema = Bundle::new(&catalog)?.file(Flavor::StandaloneStrict, "deployment-apps-v1.json");
/// assert!(schema.is_some_and(|text| text.contains("replicas")));
/// # Ok::<(), kubemend::Error>(())
/// ```
pub struct Bundle<'a> {
    catalog: &'a Catalog,
    name: String,
    base_url: Option<String>,
    inlining: Inlining<'a>,
    names: Names<'a>,
    /// The definitions that reach a dangling `$ref`, which no validator could compile.
    broken: FxHashSet<&'a str>,
    /// Files by group have no `_definitions.json`.
    is_flat: bool,
    lean: Option<Lean<'a>>,
    /// Each flavour's `all.json`, which takes all its other files to make.
    all: [OnceLock<Vec<u8>>; Flavor::ALL.len()],
}

impl<'a> Bundle<'a> {
    /// Settles the file names. Fails if the standalone folders would be absurdly large.
    pub fn new(catalog: &'a Catalog) -> Result<Self> {
        Self::with_names(catalog, Names::flat(catalog))
    }

    /// `<group>/<kind>_<version>.json` for the kinds that `wanted` picks.
    pub(crate) fn by_group(catalog: &'a Catalog, wanted: impl Fn(&Gvk, &Kind) -> bool) -> Result<Self> {
        Ok(Self { is_flat: false, ..Self::with_names(catalog, Names::by_group(catalog, wanted))? })
    }

    /// A standalone folder then has descriptions only in `_definitions.json`, and most of its files point there.
    pub(crate) fn lean(self) -> Self {
        Self { lean: Some(Lean::new(self.catalog, &self.names)), ..self }
    }

    fn with_names(catalog: &'a Catalog, mut names: Names<'a>) -> Result<Self> {
        let (inlining, broken) = (Inlining::new(catalog), catalog.reaching_dangling_references());
        names.files.retain(|_, content| !roots(catalog, content).iter().any(|name| broken.contains(name)));
        let limit = MAX_FOLDER_BYTES.max(4 * inlining.catalog_size());
        let mut size = 0;
        for content in names.files.values() {
            size += inlining.plan(&roots(catalog, content)).size;
            if size > limit {
                let cause = "its definitions refer to each other so much that a standalone folder";
                return Err(Error::new(format_args!(
                    "cannot emit this spec: {cause} would pass the limit of {} MiB",
                    limit >> 20
                )));
            }
        }
        Ok(Self {
            catalog,
            name: catalog.name().to_owned(),
            base_url: None,
            inlining,
            names,
            broken,
            is_flat: true,
            lean: None,
            all: Default::default(),
        })
    }

    /// Names the folders `NAME`, `NAME-local` and so on. The default is the catalog's name.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), all: Default::default(), ..self }
    }

    /// Where the output folder will be served, which makes the plain flavour's `$ref`s absolute.
    #[must_use]
    pub fn base_url(self, url: impl Into<String>) -> Self {
        Self { base_url: Some(url.into()), all: Default::default(), ..self }
    }

    /// The names of the files in each flavour's folder, sorted.
    pub fn file_names(&self) -> Vec<&str> {
        let own = [ALL].into_iter().chain(self.is_flat.then_some(DEFINITIONS));
        let mut names: Vec<&str> = self.names.files.keys().map(String::as_str).chain(own).collect();
        names.sort_unstable();
        names
    }

    /// The text of one file.
    pub fn file(&self, flavor: Flavor, name: &str) -> Option<String> {
        String::from_utf8(self.bytes_of(flavor, name)?).ok()
    }

    /// The SHA-256 of what `sha256sum *` prints in the flavour's folder under `LC_ALL=C`.
    pub fn digest(&self, flavor: Flavor) -> String {
        let digests = self.map_files(flavor, |_, bytes| sha256_hex(bytes));
        let lines: String = digests.iter().map(|(name, digest)| format!("{digest}  {name}\n")).collect();
        sha256_hex(lines.as_bytes())
    }

    /// Why some definitions have no file. Empty for a repaired catalog of any real spec.
    pub fn omissions(&self) -> Vec<String> {
        let unnamable =
            self.names.unnamable.iter().map(|name| format!("{name:?} has no file: its name cannot be a file's"));
        let broken = self.catalog.definitions.keys().filter(|name| self.broken.contains(name.as_str()));
        unnamable
            .chain(broken.map(|name| {
                format!("{name} has no file: it leads to a dangling $ref, and the dangling-ref repair is off")
            }))
            .collect()
    }

    /// Replaces the flavours' folders in `output`, each whole or not at all. Files that kubemend did not write stay.
    pub fn write(&self, output: impl AsRef<Path>, flavors: &[Flavor]) -> Result<()> {
        let mut transaction = Transaction::begin(output.as_ref(), false)?;
        self.stage(&mut transaction, flavors)?;
        transaction.commit()
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn stage(&self, transaction: &mut Transaction, flavors: &[Flavor]) -> Result<()> {
        check_bundle_name(&self.name)?;
        let files = self.file_names();
        let total = progress::Total::Items(flavors.len() * files.len());
        let advance = progress::start(format!("Writing {}", self.name), total);
        for &flavor in flavors {
            let stage = transaction.replace(&flavor.folder(&self.name), &files)?;
            let written = self.map_files(flavor, |name, bytes| {
                advance(1);
                stage.write(name, bytes)
            });
            written.into_values().collect::<Result<()>>()?;
        }
        Ok(())
    }

    /// Renders a flavour's files side by side, and keeps only what `take` makes of each.
    fn map_files<T: Send>(&self, flavor: Flavor, take: impl Fn(&str, &[u8]) -> T + Sync) -> BTreeMap<&str, T> {
        // A bare name and a full name usually hold the same bytes.
        let mut by_subject: BTreeMap<&FileSubject<'_>, Vec<&str>> = BTreeMap::new();
        for (name, subject) in &self.names.files {
            by_subject.entry(subject).or_default().push(name);
        }
        let finish = |name, bytes: &[u8]| ((name, authorship::checksum(bytes)), (name, take(name, bytes)));
        let files = by_subject.into_par_iter().flat_map_iter(|(subject, names)| {
            let whole = LazyCell::new(|| self.render(flavor, subject));
            let mut finished = Vec::new();
            for name in names {
                finished.push(match self.pointer(flavor, name, subject) {
                    Some(pointer) => finish(name, &pointer),
                    None => finish(name, &whole),
                });
            }
            finished
        });
        let definitions = self.is_flat.then_some(DEFINITIONS).into_par_iter();
        let definitions = definitions.map(|name| finish(name, &self.render_definitions(flavor)));
        let (checksums, mut taken): (BTreeMap<_, _>, BTreeMap<_, _>) = definitions.chain(files).unzip();
        let all = self.all[flavor as usize].get_or_init(|| authorship::stamped(self.render_all(flavor, checksums)));
        taken.insert(ALL, take(ALL, all));
        taken
    }

    /// Adds to the groups' folders, which may hold the schemas of other runs. Returns the number of files.
    pub(super) fn stage_groups(&self, transaction: &Mutex<&mut Transaction>, flavor: Flavor) -> Result<usize> {
        let files: Vec<_> =
            self.names.files.iter().filter_map(|(path, content)| Some((path.split_once('/')?, content))).collect();
        files.par_iter().try_for_each(|((group, name), content)| {
            let stage = transaction.lock().unwrap_or_else(PoisonError::into_inner).add_to(group)?;
            stage.write(name, &authorship::stamped(self.render(flavor, content)))
        })?;
        Ok(files.len())
    }

    /// One note for each contested full name, and one for all the bare names, of which there are always many.
    pub(crate) fn collision_notes(&self) -> Vec<String> {
        let (bare, full): (Vec<_>, Vec<_>) = self.names.collisions.iter().partition(|collision| collision.is_bare);
        let mut notes: Vec<String> =
            full.iter().map(|collision| format!("name collision: {} {}", collision.file, collision.outcome)).collect();
        if let Some(example) = bare.iter().find(|collision| collision.file == "event.json").or(bare.first()) {
            let rule = "kinds first, core first, stable first";
            notes.push(format!(
                "{} name collisions of bare names, such as {}, were settled by rule ({rule}); {ALL} lists them",
                bare.len(),
                example.file
            ));
        }
        notes
    }

    fn bytes_of(&self, flavor: Flavor, name: &str) -> Option<Vec<u8>> {
        match name {
            ALL => {
                let all = &self.all[flavor as usize];
                if all.get().is_none() {
                    self.map_files(flavor, |_, _| ());
                }
                all.get().cloned()
            }
            DEFINITIONS => Some(self.render_definitions(flavor)),
            _ => {
                let content = self.names.files.get(name)?;
                Some(self.pointer(flavor, name, content).unwrap_or_else(|| self.render(flavor, content)))
            }
        }
    }

    fn pointer(&self, flavor: Flavor, name: &str, content: &FileSubject<'a>) -> Option<Vec<u8>> {
        self.lean.as_ref().filter(|_| flavor.is_standalone())?.pointer(name, content)
    }

    fn render(&self, flavor: Flavor, content: &FileSubject<'_>) -> Vec<u8> {
        let root = match content {
            FileSubject::Kinds(kinds) => Cow::Owned(selector::one_of_kinds(self.catalog, kinds)),
            FileSubject::Definition { name, kinds } => {
                let mut root = Cow::Borrowed(&self.catalog.definitions[*name]);
                if !kinds.is_empty() && root.properties.get("kind").is_some_and(|kind| kind.enumeration.is_some()) {
                    crate::repair::pin(root.to_mut(), kinds);
                }
                root
            }
        };
        if !flavor.is_standalone() {
            return self.document(flavor, References::Prefixed(&self.shared_prefix(flavor)), &root, &[], None);
        }
        let mut plan = self.inlining.plan(&roots(self.catalog, content));
        if let FileSubject::Kinds(_) = content {
            // Here the roots are references too.
            let is_internal = |name: &&str| !plan.inlines || self.inlining.recursive.contains(name);
            let also: Vec<&str> = roots(self.catalog, content).into_iter().filter(is_internal).collect();
            plan.internal.extend(also);
            plan.internal.sort_unstable();
            plan.internal.dedup();
        }
        let inlined = References::Inlined { definitions: &self.catalog.definitions, kept: &self.inlining.recursive };
        let references = if plan.inlines { inlined } else { References::Prefixed(Style::INTERNAL_PREFIX) };
        let style = Style { descriptions: self.lean.is_none(), ..flavor.style(references) };
        Document { catalog: self.catalog, style, root: &root, internal: &plan.internal, inventory: None }.to_bytes()
    }

    fn render_definitions(&self, flavor: Flavor) -> Vec<u8> {
        let names: Vec<&str> =
            self.catalog.definitions.keys().map(String::as_str).filter(|name| !self.broken.contains(name)).collect();
        self.document(flavor, References::Prefixed(Style::INTERNAL_PREFIX), &Schema::default(), &names, None)
    }

    fn render_all(&self, flavor: Flavor, mut checksums: BTreeMap<&str, String>) -> Vec<u8> {
        let kinds = served_kinds(self.catalog).filter(|(_, kind)| !self.broken.contains(kind.definition.as_str()));
        let kinds = kinds.map(|(gvk, kind)| (gvk, Schema::reference_to(&kind.definition)));
        let root = selector::any_kind(kinds, self.catalog.kubernetes);
        let files = self.file_names();
        let inventory = Inventory {
            checksums: files.iter().map(|file| checksums.remove(*file).unwrap_or_default()).collect(),
            files: files.into_iter().map(str::to_owned).collect(),
            collisions: self
                .names
                .collisions
                .iter()
                .map(|collision| format!("{} {}", collision.file, collision.outcome))
                .collect(),
        };
        if !flavor.is_standalone() || self.lean.is_some() {
            return self.document(
                flavor,
                References::Prefixed(&self.shared_prefix(flavor)),
                &root,
                &[],
                Some(&inventory),
            );
        }
        let mut used: Vec<&str> = self.catalog.reachable_from(root.references()).into_iter().collect();
        used.sort_unstable();
        self.document(flavor, References::Prefixed(Style::INTERNAL_PREFIX), &root, &used, Some(&inventory))
    }

    fn document(
        &self,
        flavor: Flavor,
        references: References<'_>,
        root: &Schema,
        internal: &[&str],
        inventory: Option<&Inventory>,
    ) -> Vec<u8> {
        Document { catalog: self.catalog, style: flavor.style(references), root, internal, inventory }.to_bytes()
    }

    fn shared_prefix(&self, flavor: Flavor) -> String {
        let base = self.base_url.as_deref().filter(|_| flavor == Flavor::Plain);
        let folder = base.map(|base| format!("{}/{}/", base.trim_end_matches('/'), self.name));
        format!("{}{DEFINITIONS}{}", folder.unwrap_or_default(), Style::INTERNAL_PREFIX)
    }
}

fn roots<'a>(catalog: &'a Catalog, content: &FileSubject<'a>) -> Vec<&'a str> {
    match content {
        FileSubject::Definition { name, .. } => vec![name],
        FileSubject::Kinds(kinds) => {
            kinds.iter().filter_map(|gvk| Some(catalog.kinds.get(gvk)?.definition.as_str())).collect()
        }
    }
}
