//! What must stay quick in a map of any size.

use rustc_hash::FxHashMap;

use super::{Entry, Notice, Origin};
use crate::base::are_same;

/// Up to this many entries, comparing each pair beats hashing.
const SMALL_MAP: usize = 24;

#[inline]
pub(super) fn may_repeat_a_key(entries: &[Entry]) -> bool {
    let is_repeat =
        |(index, entry): (usize, &Entry)| entries[..index].iter().any(|earlier| are_same(&earlier.key, &entry.key));
    entries.len() > SMALL_MAP || entries.iter().enumerate().any(is_repeat)
}

/// Of keys that a map holds more than once, the last one wins.
pub(super) fn settle(entries: &mut Vec<Entry>, notices: &mut Vec<Notice>) {
    if !may_repeat_a_key(entries) {
        return;
    }
    let mut latest = FxHashMap::default();
    let mut is_kept = vec![true; entries.len()];
    for (index, entry) in entries.iter().enumerate() {
        let Some(earlier) = latest.insert(entry.key.as_ref(), index) else { continue };
        is_kept[earlier] = false;
        // Overriding what a merge brought in is what merges are for.
        if entries[earlier].value.origin != Origin::Merge {
            let (lost, kept) = (entries[earlier].key_span, entry.key_span);
            notices.push(Notice::DuplicateKey { key: entry.key.to_string(), lost, kept });
        }
    }
    let mut is_kept = is_kept.into_iter();
    entries.retain(|_| is_kept.next().unwrap_or(true));
}

/// In any order.
pub(super) fn are_equal(left: &[Entry], right: &[Entry]) -> bool {
    if left.len() != right.len() {
        return false;
    }
    // Keys are mostly in the same order, which spares the hashing.
    let aligned = left.iter().zip(right).take_while(|(left, right)| left.key == right.key).count();
    let rest: FxHashMap<_, _> = right[aligned..].iter().map(|entry| (&*entry.key, &entry.value)).collect();
    left[..aligned].iter().zip(right).all(|(left, right)| left.value == right.value)
        && left[aligned..].iter().all(|entry| rest.get(&*entry.key) == Some(&&entry.value))
}
