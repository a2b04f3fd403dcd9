//! Which repair is behind a change between an unrepaired and a repaired catalog.
//!
//! A later repair may undo an earlier one, so what is reported is the difference of the ends. The steps only name its causes.

use rustc_hash::FxHashMap;

use super::change::Aspect;
use super::{Change, Effect, Options, Report, compare};
use crate::base::{Result, Topic, progress};
use crate::catalog::Catalog;
use crate::repair::Repairs;

/// What a change may share with one of a step.
#[derive(PartialEq, Eq, Hash)]
enum Clue {
    Same(String, String, String),
    PlaceAndEffect(String, String, Aspect, Effect),
    PlaceAndAspect(String, String, Aspect),
}

/// The surest first.
fn clues(change: &Change) -> [Clue; 3] {
    let Change { definition, path, aspect, effect, message, .. } = change;
    [
        Clue::Same(definition.clone(), path.clone(), message.clone()),
        Clue::PlaceAndEffect(definition.clone(), path.clone(), *aspect, *effect),
        Clue::PlaceAndAspect(definition.clone(), path.clone(), *aspect),
    ]
}

#[derive(Default)]
pub(super) struct Authors {
    topics: Vec<Topic>,
    /// The position of the last repair that fits.
    by_clue: FxHashMap<Clue, usize>,
    /// For a change that shows in another place than in its step: how often a repair says this, and which says it most.
    by_message: FxHashMap<String, (usize, usize)>,
}

impl Authors {
    /// Repairs `catalog` step by step. With `is_undone`, the changes to explain lead from the repaired side.
    pub(super) fn find(catalog: &mut Catalog, repairs: &Repairs, is_undone: bool) -> Result<Self> {
        let selected = repairs.selected()?;
        let advance = progress::start("Comparing", progress::Total::Items(selected.len()));
        let mut authors = Self::default();
        for (position, repair) in selected.into_iter().enumerate() {
            let before = catalog.clone();
            (repair.apply)(catalog, &mut Vec::new());
            let (old, new) = if is_undone { (&*catalog, &before) } else { (&before, &*catalog) };
            let mut counts = FxHashMap::<String, usize>::default();
            for change in compare::changes(old, new, &Options::default())? {
                authors.by_clue.extend(clues(&change).map(|clue| (clue, position)));
                *counts.entry(change.message).or_default() += 1;
            }
            for (message, count) in counts {
                let most = authors.by_message.entry(message).or_default();
                *most = (count, position).max(*most);
            }
            authors.topics.push(repair.topic);
            advance(1);
        }
        Ok(authors)
    }

    /// A section for each repair, and one for what none explains.
    pub(super) fn add_sections(&self, changes: Vec<Change>, report: &mut Report) {
        let mut sections = vec![Vec::new(); self.topics.len() + 1];
        for change in changes {
            let position = clues(&change).iter().find_map(|clue| self.by_clue.get(clue).copied());
            let position = position.or_else(|| Some(self.by_message.get(&change.message)?.1));
            sections[position.unwrap_or(self.topics.len())].push(change);
        }
        for (position, changes) in sections.into_iter().enumerate() {
            report.add(self.topics.get(position).copied(), changes);
        }
    }
}
