//! Small files that stand for schemas which are stored elsewhere.

use std::collections::BTreeMap;

use super::names::{FileSubject, Names, full_stem, served_kinds};
use super::render::{DEFINITIONS, Document};
use super::selector;
use crate::base::{Gvk, Version};
use crate::catalog::Catalog;
use crate::releases::Removal;
use crate::schema::{References, Schema, Style};

/// The same schema as the one at `address`.
pub(crate) fn to_file(address: &str) -> Vec<u8> {
    write(&at(address), "")
}

/// A `_definitions.json` whose definitions are those of the one at `address`, since `$ref`s lead into such a file.
pub(crate) fn to_definitions<'a>(address: &str, names: impl Iterator<Item = &'a str>) -> Vec<u8> {
    let names: Vec<&str> = names.collect();
    let definitions = names.iter().map(|&name| (name.to_owned(), Schema::reference_to(name))).collect();
    let (catalog, prefix) = (Catalog { definitions, ..Catalog::default() }, [address, Style::INTERNAL_PREFIX].concat());
    let style = Style::draft7(References::Prefixed(&prefix), false);
    Document { catalog: &catalog, style, root: &Schema::default(), internal: &names, inventory: None }.to_bytes()
}

/// Where a kind's schema is.
pub(crate) enum Target<'a> {
    File(String),
    /// By its name, in the one `_definitions.json`.
    Definition(&'a str),
}

/// An `all.json` that holds no kind's schema itself. `definitions` is the address of a `_definitions.json`.
pub(crate) fn to_kinds(kinds: &BTreeMap<Gvk, Target<'_>>, definitions: &str, kubernetes: Option<Version>) -> Vec<u8> {
    let schema_of = |target: &Target<'_>| match target {
        Target::File(address) => at(address),
        Target::Definition(name) => Schema::reference_to(*name),
    };
    write(&selector::any_kind(kinds.iter().map(|(gvk, target)| (gvk, schema_of(target))), kubernetes), definitions)
}

/// What stands in the place of a kind's schema after its removal.
pub(crate) fn to_nothing(removal: &Removal) -> Vec<u8> {
    write(&selector::refusal(removal), "")
}

fn at(address: &str) -> Schema {
    Schema { unknown: vec![("$ref".to_owned(), address.into())], ..Schema::default() }
}

fn write(root: &Schema, definitions: &str) -> Vec<u8> {
    let prefix = [definitions, Style::INTERNAL_PREFIX].concat();
    let style = Style::draft7(References::Prefixed(&prefix), false);
    Document { catalog: &Catalog::default(), style, root, internal: &[], inventory: None }.to_bytes()
}

/// The files of a lean standalone folder that are spelt out: one for each kind that people write.
///
/// A validator that followed a `$ref` for them would compile all definitions once for each kind.
pub(super) struct Lean<'a>(BTreeMap<FileSubject<'a>, String>);

impl<'a> Lean<'a> {
    pub(super) fn new(catalog: &'a Catalog, names: &Names<'a>) -> Self {
        let written = served_kinds(catalog).filter(|(gvk, kind)| !catalog.is_list(gvk, kind));
        let files = written.map(|(gvk, _)| format!("{}.json", full_stem(gvk)));
        Self(files.filter_map(|file| Some((names.files.get(&file)?.clone(), file))).collect())
    }

    /// `None` if the file is spelt out.
    pub(super) fn pointer(&self, file: &str, content: &FileSubject<'a>) -> Option<Vec<u8>> {
        match (self.0.get(content), content) {
            (Some(spelt_out), _) => (spelt_out != file).then(|| to_file(spelt_out)),
            (None, FileSubject::Definition { name, kinds }) if kinds.is_empty() => {
                Some(write(&Schema::reference_to(*name), DEFINITIONS))
            }
            (None, _) => None,
        }
    }
}
