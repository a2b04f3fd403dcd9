//! Searches a text for objects of some kinds, without parsing it.

use std::sync::{Arc, LazyLock};

use memchr::memmem::Finder;
use regex::Regex;

use crate::workspace::Piece;

const LOOK_BACK_BYTES: usize = 256;
const QUOTES: [char; 2] = ['"', '\''];

pub(super) struct KindFinder {
    kinds: Vec<String>,
    /// For any of them. `None` if they are too many.
    pattern: Option<Regex>,
}

impl KindFinder {
    pub(super) fn new<'k>(kinds: impl Iterator<Item = &'k str>) -> Self {
        let mut kinds = Vec::from_iter(kinds.map(str::to_owned));
        // One may start with another.
        kinds.sort_by_key(|kind| std::cmp::Reverse(kind.len()));
        let pattern = Regex::new(&Vec::from_iter(kinds.iter().map(|kind| regex::escape(kind))).join("|")).ok();
        Self { kinds, pattern }
    }

    pub(super) fn documents_in(&self, piece: &Piece) -> Vec<Arc<Piece>> {
        if !self.may_be_in(&piece.text) {
            return Vec::new();
        }
        piece.documents_if(&|text| self.may_be_in(text)).into_iter().map(Arc::new).collect()
    }

    /// Whether one of them, or its List, may be the whole value of a `kind`.
    pub(super) fn may_be_in(&self, text: &str) -> bool {
        self.search(text, |_| ())
    }

    /// The same. `see` gets the word after each `kind:`, whichever it is.
    pub(super) fn search(&self, text: &str, mut see: impl FnMut(&str)) -> bool {
        static KEY: LazyLock<Finder> = LazyLock::new(|| Finder::new("kind"));
        // To search for one word is quicker, and most values of it are plainly of other kinds.
        let mut is_in_doubt = false;
        for at in KEY.find_iter(text.as_bytes()) {
            let after_key = text[at + "kind".len()..].trim_start_matches(QUOTES);
            let value = after_key.strip_prefix(':').unwrap_or_default();
            // Its anchor may stand in another stretch of a long text.
            if value.trim_start().starts_with('*') {
                return true;
            }
            let value = value.trim_start_matches([' ', '"', '\'']);
            see(&value[..value.bytes().take_while(u8::is_ascii_alphanumeric).count()]);
            is_in_doubt |= !self.is_plainly_another(value);
        }
        is_in_doubt && self.has_one_as_value(text)
    }

    fn is_plainly_another(&self, value: &str) -> bool {
        let Some(first) = value.as_bytes().first().filter(|first| first.is_ascii_alphabetic()) else { return false };
        !self.kinds.iter().any(|kind| kind.as_bytes().first() == Some(first) && value.starts_with(kind))
    }

    fn has_one_as_value(&self, text: &str) -> bool {
        let Some(kinds) = &self.pattern else { return true };
        kinds.find_iter(text).any(|found| {
            let after = &text[found.end()..];
            let after = after.strip_prefix("List").unwrap_or(after).trim_start_matches(['"', '\'', ' ', '\t']);
            let ends_value = after.chars().next().is_none_or(|next| !next.is_alphanumeric() && next != '.');
            let start = text.floor_char_boundary(found.start().saturating_sub(LOOK_BACK_BYTES));
            ends_value && may_lead_to_kind(&text[start..found.start()])
        })
    }
}

/// Whether a value that follows this text may be that of a `kind`.
fn may_lead_to_kind(text: &str) -> bool {
    let text = text.trim_end_matches(QUOTES);
    let own_line = text.rsplit('\n').next().unwrap_or_default();
    // Tags, the heads of block scalars and comments may stand between a key and its value.
    let is_of_note = |word: &&str| !word.starts_with(['!', '>', '|']);
    let word = match own_line.split_whitespace().rfind(is_of_note) {
        Some(word) => word,
        None if text.contains('#') => return true,
        None if let Some(word) = text.split_whitespace().rfind(is_of_note) => word,
        None => return true,
    };
    let is_anchor = word.contains('&') && text.ends_with(char::is_whitespace);
    is_anchor
        || word.strip_suffix(':').is_some_and(|key| key.is_empty() || key.trim_end_matches(QUOTES).ends_with("kind"))
}

#[test]
fn a_kind_is_found_however_it_is_written_and_not_in_prose() {
    let finder = KindFinder::new(["Policy", "PolicyBinding"].into_iter());
    let values =
        ["Policy", "'Policy' # a", "PolicyBinding\r\n", "PolicyList", "&a Policy", "!!str Policy", ">-\n Policy"];
    for text in values.map(|value| format!("kind: {value}")) {
        assert!(finder.may_be_in(&text), "{text}");
    }
    assert!(finder.may_be_in(r#"{"kind":"Policy","a":1}"#));
    for text in ["kind: # a\n  Policy", "kind :\n\n  'Policy'", "{a: 1,kind: Policy}", "a: &b Policy\nkind: *b"] {
        assert!(finder.may_be_in(text), "{text}");
    }
    assert!(!finder.may_be_in("kind: '*'\nother: {kind: Police}"));
    assert!(!finder.may_be_in("url: /a?b=c&d=Policy"));
    assert!(!finder.may_be_in("label: Policy\nnames: [\n  \"Policy\"]"));
    assert!(!finder.may_be_in("description: Policy of the Policy\ndnsPolicy: a\nb: Policy."));
}
