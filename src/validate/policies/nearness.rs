//! Which loose policies lie nearest to a folder. Where two have one name, the nearer counts.

use std::path::{Component, Path, PathBuf};

use rustc_hash::FxHashMap;

use super::Member;

/// Each member's index, by its folder and by every folder above that.
#[derive(Default)]
pub(super) struct Neighbourhoods {
    in_folder: FxHashMap<PathBuf, Vec<usize>>,
    below: FxHashMap<PathBuf, Vec<usize>>,
}

impl Neighbourhoods {
    pub(super) fn of(members: &[Member]) -> Self {
        let mut all = Self::default();
        for (index, member) in members.iter().enumerate() {
            let folder = without_dots(folder_of(&member.found.piece.source.name));
            for above in outwards_from(&folder) {
                all.below.entry(above.to_owned()).or_default().push(index);
            }
            all.in_folder.entry(folder).or_default().push(index);
        }
        all
    }

    /// Ever wider circles around a folder. Each holds those before it.
    pub(super) fn around(&self, folder: &str) -> Vec<&[usize]> {
        let folder = without_dots(folder);
        let wider = outwards_from(&folder).filter_map(|above| self.below.get(above));
        self.in_folder.get(&folder).into_iter().chain(wider).map(Vec::as_slice).collect()
    }
}

pub(super) fn folder_of(file: &str) -> &str {
    file.rfind(std::path::is_separator).map_or("", |end| &file[..=end])
}

fn without_dots(folder: &str) -> PathBuf {
    Path::new(folder).components().filter(|part| *part != Component::CurDir).collect()
}

/// It ends with the empty path, which absolute and relative ones share.
fn outwards_from(folder: &Path) -> impl Iterator<Item = &Path> {
    folder.ancestors().chain(folder.has_root().then_some(Path::new("")))
}
