//! What a run would change.

use std::collections::BTreeMap;
use std::fmt;

use crate::base::wording;

/// So many files of one folder are named. More are counted.
const MOST_NAMED: usize = 12;

/// Paths in the site.
#[derive(Default)]
pub(crate) struct Preview {
    pub(super) added: Vec<String>,
    pub(super) changed: Vec<String>,
    pub(super) removed: Vec<String>,
}

impl fmt::Display for Preview {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (verb, paths) in [("add", &self.added), ("change", &self.changed), ("remove", &self.removed)] {
            let mut by_folder: BTreeMap<&str, Vec<&String>> = BTreeMap::new();
            for path in paths {
                let folder = path.split_once('/').map_or(path.as_str(), |(folder, _)| folder);
                by_folder.entry(folder).or_default().push(path);
            }
            for (folder, paths) in by_folder {
                if paths.len() > MOST_NAMED {
                    writeln!(f, "would {verb} {} in {folder}/", wording::count(paths.len(), "file"))?;
                    continue;
                }
                for path in paths {
                    writeln!(f, "would {verb} {path}")?;
                }
            }
        }
        let added = wording::count(self.added.len(), "file");
        let (changed, removed) = (self.changed.len(), self.removed.len());
        writeln!(f, "A real run would add {added}, change {changed} and remove {removed}. Nothing was written.")
    }
}
