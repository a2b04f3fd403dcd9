//! A first reading of the input that others will follow. It keeps what spares them work.

use std::ffi::OsString;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rustc_hash::FxHashMap;

use super::input::{Keeper, Skimmed, skim};
use super::{Piece, Root, Source, Unreadable, Workspace, deployer};
use crate::base::parallel;

/// For all kept texts. It keeps the memory of a run flat.
const BUDGET: usize = 5 << 20;
const FILES_PER_JOB: usize = 64;

/// By real path: whether a file, or a folder's files, may hold an object of Flux or Argo CD. The nearest entry counts.
#[derive(Default)]
pub(super) struct DeployerSightings(FxHashMap<OsString, bool>);

impl DeployerSightings {
    pub(super) fn rule_out_all_in(&self, folder: &Path) -> bool {
        self.rule_out(folder) && !self.0.iter().any(|(path, may_hold)| *may_hold && Path::new(path).starts_with(folder))
    }

    pub(super) fn rule_out(&self, file: &Path) -> bool {
        file.ancestors().find_map(|path| self.0.get(path.as_os_str())) == Some(&false)
    }
}

impl Workspace {
    /// `look` adds a piece to what is known of a run of files, and `take` gets each of those in the input's order.
    ///
    /// A long file is passed over unless some stretch of it `is_of_interest`.
    pub(crate) fn read_ahead<Known: Default + Send>(
        &self,
        threads: usize,
        is_of_interest: impl Fn(&mut Known, &str) -> bool + Sync,
        look: impl Fn(&mut Known, &Piece) + Sync,
        mut take: impl FnMut(Known) + Send,
    ) {
        let kept_bytes = AtomicUsize::new(0);
        // A folder that is walked anew would not find its texts.
        let may_keep = self.folders().all(|folder| self.kept_walk(folder).is_some());
        let read = |sources: Vec<Result<Arc<Source>, Unreadable>>| {
            let mut known = Known::default();
            let mut doubtful = Vec::new();
            let mut visit = |known: &mut Known, piece: &Piece| {
                look(known, piece);
                if piece.source.path().is_none() || deployer::may_be_in(&piece.text) {
                    doubtful.extend(self.in_real_folder(piece.source.place()));
                }
            };
            let mut keeper = Keeper::for_files(sources.len());
            let mut room = String::new();
            // What cannot be read is reported when it is checked.
            for source in sources.into_iter().flatten() {
                let is_wanted = |text: &str| is_of_interest(&mut known, text) || deployer::names_their_group(text);
                match skim(&source, std::mem::take(&mut room), is_wanted) {
                    Ok(Skimmed::Whole(piece)) => {
                        visit(&mut known, &piece);
                        if may_keep {
                            keeper.offer(&piece);
                        }
                        room = piece.text;
                    }
                    Ok(Skimmed::OfInterest) => source.pieces().flatten().for_each(|piece| visit(&mut known, &piece)),
                    Ok(Skimmed::OfNoInterest) | Err(_) => {}
                }
            }
            if kept_bytes.fetch_add(keeper.bytes(), Ordering::Relaxed) < BUDGET {
                keeper.keep();
            }
            (known, doubtful)
        };
        let mut sightings = DeployerSightings::default();
        // What a build stands for is not read.
        if self.covered.is_empty() {
            sightings.0.extend(self.real_roots().map(|path| (path.into(), false)));
        }
        let mut sources = self.sources();
        let jobs = std::iter::repeat_with(|| Vec::from_iter(sources.by_ref().take(FILES_PER_JOB)));
        parallel::map_in_order(jobs.take_while(|job| !job.is_empty()), threads, read, |(known, doubtful)| {
            take(known);
            sightings.0.extend(doubtful.into_iter().map(|path: PathBuf| (path.into(), true)));
            ControlFlow::Continue(())
        });
        self.sightings.get_or_init(|| sightings);
    }

    fn real_roots(&self) -> impl Iterator<Item = PathBuf> {
        self.roots.iter().filter_map(|root| match root {
            Root::Folder(folder) => self.files.real_path(folder),
            Root::One(source) => self.in_real_folder(source.path()?),
            Root::Unreadable(_) => None,
        })
    }
}
