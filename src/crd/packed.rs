//! CRDs as JSON. Thousands of them fit in memory this way, and their schemas do not, so these are made kind by kind.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use serde_json::value::{RawValue, to_raw_value};

use super::{Crd, CrdFile, WithoutDescriptions, essence, group_and_kind};
use crate::base::{At, Error, Input, Result};
use crate::yaml::Node;

pub(crate) struct Packed {
    pub(super) file: String,
    /// As `file:line:column`.
    pub place: String,
    /// Its file's turn among the inputs, and where it starts in that.
    pub(super) turn: (usize, u32),
    /// In lower case, as it names a folder.
    pub group: String,
    /// As it is written.
    pub kind: String,
    manifest: Box<RawValue>,
    pub(super) essence: Arc<str>,
}

/// Packs the CRDs of one file.
pub(crate) struct Packer<'a> {
    pub file: &'a CrdFile<'a>,
    turn: usize,
    descriptions: bool,
}

impl Packer<'_> {
    pub(crate) fn pack(&self, crd: &Node) -> Result<Packed> {
        let ((group, kind), place) = (group_and_kind(crd), self.file.place(crd.span));
        let manifest = if self.descriptions { to_raw_value(crd) } else { to_raw_value(&WithoutDescriptions(crd)) };
        Ok(Packed {
            file: self.file.name.to_owned(),
            turn: (self.turn, crd.span.start),
            group: group.to_ascii_lowercase(),
            kind: kind.to_owned(),
            manifest: manifest.at(&place)?,
            essence: essence(crd).into(),
            place,
        })
    }
}

impl Packed {
    pub(crate) fn unpack(&self) -> Result<Crd> {
        Crd::checked(&self.manifest).at(&self.place)
    }
}

/// The CRDs in `inputs`, and notes for the user. It is an error if there are files and no CRD.
pub(crate) fn pack(inputs: &[Input], descriptions: bool) -> Result<(Vec<Packed>, Vec<String>)> {
    pack_with(inputs, descriptions, |packer, crd| packer.pack(crd))
}

/// The same, with what `take` makes of each.
pub(crate) fn pack_with<T: Send>(
    inputs: &[Input],
    descriptions: bool,
    take: impl Fn(&Packer, &Node) -> Result<T> + Sync,
) -> Result<(Vec<T>, Vec<String>)> {
    let read = |(turn, input)| {
        let (file, mut notes) = (&CrdFile::new(input), Vec::new());
        (file.read(&mut notes, |crd| take(&Packer { file, turn, descriptions }, crd)), notes)
    };
    let (taken, notes): (Vec<_>, Vec<_>) = inputs.par_iter().enumerate().map(read).unzip();
    let taken = taken.into_iter().flatten().collect::<Result<Vec<T>>>()?;
    match inputs {
        [first, others @ ..] if taken.is_empty() => {
            let others = if others.is_empty() { "" } else { " or in the other files" };
            Err(Error::at(&first.name, format_args!("no CustomResourceDefinition here{others}")))
        }
        _ => Ok((taken, notes.concat())),
    }
}

/// For each kind, its CRDs in each of the lists. Those of one kind replace or complete each other.
pub(crate) fn by_kind<const N: usize>(lists: [Vec<&Packed>; N]) -> Vec<[Vec<&Packed>; N]> {
    let mut kinds: BTreeMap<_, [Vec<&Packed>; N]> = BTreeMap::new();
    for (index, list) in lists.into_iter().enumerate() {
        for crd in list {
            kinds.entry((&crd.group, crd.kind.to_ascii_lowercase())).or_insert([const { Vec::new() }; N])[index]
                .push(crd);
        }
    }
    kinds.into_values().collect()
}

/// Each CRD that differs from an earlier one of its kind in more than descriptions and metadata, with that one.
pub(crate) fn differing_copies(crds: &[Packed]) -> Vec<[&Packed; 2]> {
    let parsed = |crd: &Packed| serde_json::from_str::<serde_json::Value>(&crd.essence).ok();
    let mut pairs = Vec::new();
    for [copies] in by_kind([crds.iter().collect()]) {
        let Some((first, others)) = copies.split_first() else { continue };
        // The order of keys is no difference.
        let differing = others.iter().find(|other| other.essence != first.essence && parsed(other) != parsed(first));
        pairs.extend(differing.map(|other| [*first, *other]));
    }
    pairs
}

/// What the user should hear of some CRDs, each with its CRD's turn.
#[derive(Default)]
pub(crate) struct Notes(pub(super) Vec<((usize, u32), String)>);

impl Notes {
    /// In the order of the user's files, in whichever order they were made.
    pub(crate) fn sorted(all: impl IntoIterator<Item = Self>) -> Vec<String> {
        let mut notes = Vec::from_iter(all.into_iter().flat_map(|notes| notes.0));
        notes.sort_by_key(|(turn, _)| *turn);
        notes.into_iter().map(|(_, note)| note).collect()
    }
}
