//! A schema's patterns, each compiled once and only when a value needs it.
//!
//! A `Regex` builds several engines, for Unicode and for finding where a match is. A short run would spend much of
//! its time on that, so ASCII text gets just one automaton that is filled in as it is used.

use std::cell::RefCell;
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use regex::Regex;
use regex_automata::Input;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson;
use regex_automata::util::syntax;
use rustc_hash::FxHashMap;

use super::{compile, portable};
use crate::base::PackedName;

/// One pattern, for whoever asks it often. To find it by its text takes longer than most searches.
#[derive(Debug, Clone)]
pub(crate) struct SharedPattern(Arc<Compiled>);

#[derive(Debug, Default)]
struct Compiled {
    pattern: Box<str>,
    /// Of its [`Matcher`] in each thread.
    index: usize,
    for_ascii: OnceLock<Option<DFA>>,
    for_any_text: OnceLock<Option<Regex>>,
}

/// A thread's own scratch space, so that threads never wait for each other.
#[derive(Default)]
struct Matcher {
    cache: Option<Cache>,
    /// Texts such as `cpu` come again and again.
    answers: FxHashMap<PackedName, bool>,
}

type ByText = FxHashMap<Box<str>, SharedPattern>;

static SHARED: LazyLock<Mutex<ByText>> = LazyLock::new(Mutex::default);

thread_local! {
    static KNOWN: RefCell<ByText> = RefCell::default();
    static MATCHERS: RefCell<Vec<Option<Box<Matcher>>>> = const { RefCell::new(Vec::new()) };
}

/// With Go's meaning. `None` if the pattern does not compile.
pub(crate) fn is_match(pattern: &str, text: &str) -> Option<bool> {
    KNOWN.with_borrow_mut(|known| match known.get(pattern) {
        Some(shared) => shared.is_match(text),
        None => known.entry(pattern.into()).or_insert(SharedPattern::of(pattern)).is_match(text),
    })
}

impl SharedPattern {
    pub(crate) fn of(pattern: &str) -> Self {
        let mut all = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
        let index = all.len();
        let new = || Self(Arc::new(Compiled { pattern: pattern.into(), index, ..Compiled::default() }));
        all.entry(pattern.into()).or_insert_with(new).clone()
    }

    /// As [`is_match`].
    pub(crate) fn is_match(&self, text: &str) -> Option<bool> {
        MATCHERS.with_borrow_mut(|matchers| {
            if matchers.len() <= self.0.index {
                matchers.resize_with(self.0.index + 1, || None);
            }
            matchers[self.0.index].get_or_insert_default().is_match(&self.0, text)
        })
    }
}

impl Matcher {
    fn is_match(&mut self, compiled: &Compiled, text: &str) -> Option<bool> {
        const MOST_ANSWERS: usize = 14;
        let Some(name) = PackedName::of(text) else { return self.search(compiled, text) };
        if let Some(answer) = self.answers.get(&name) {
            return Some(*answer);
        }
        let answer = self.search(compiled, text)?;
        if self.answers.len() < MOST_ANSWERS {
            self.answers.insert(name, answer);
        }
        Some(answer)
    }

    fn search(&mut self, compiled: &Compiled, text: &str) -> Option<bool> {
        if text.is_ascii()
            && let Some(automaton) = compiled.for_ascii.get_or_init(|| for_ascii(&compiled.pattern))
            && let cache = self.cache.get_or_insert_with(|| automaton.create_cache())
            && let Ok(found) = automaton.try_search_fwd(cache, &Input::new(text).earliest(true))
        {
            return Some(found.is_some());
        }
        let regex = compiled.for_any_text.get_or_init(|| compile(&compiled.pattern).ok());
        regex.as_ref().map(|regex| regex.is_match(text))
    }
}

fn for_ascii(pattern: &str) -> Option<DFA> {
    let bytes = syntax::Config::new().unicode(false).utf8(false);
    let nfa =
        thompson::Config::new().utf8(false).which_captures(thompson::WhichCaptures::None).nfa_size_limit(Some(1 << 20));
    DFA::builder().syntax(bytes).thompson(nfa).build(&portable(pattern)?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_engines_have_gos_meaning() {
        let patterns =
            [r"^[a&&b]+$", r"^\d{2}$", r"^\s", r"^[^/]\.?$", r"^.$", r"b|^$", r"^[é-ü]|a$", r"(?i)^k\b", r"\pL"];
        for pattern in patterns {
            let regex = compile(pattern).unwrap();
            for text in ["", "a", "&", "12", "١٢", " ", "\u{b}", "\n", "a\n", "é", "é.", "/", "K", "ab"] {
                assert_eq!(is_match(pattern, text), Some(regex.is_match(text)), "{pattern} on {text:?}");
            }
        }
        assert_eq!(is_match("(?=a)", "a"), None);
    }
}
