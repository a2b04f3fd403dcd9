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

#[derive(Default)]
struct Compiled {
    for_ascii: OnceLock<Option<DFA>>,
    for_any_text: OnceLock<Option<Regex>>,
}

/// A thread's own scratch space, so that threads never wait for each other.
struct Matcher {
    compiled: Arc<Compiled>,
    cache: Option<Cache>,
    /// Texts such as `cpu` come again and again.
    answers: FxHashMap<PackedName, bool>,
}

static SHARED: LazyLock<Mutex<FxHashMap<Box<str>, Arc<Compiled>>>> = LazyLock::new(Mutex::default);

thread_local! {
    static OWN: RefCell<FxHashMap<Box<str>, Box<Matcher>>> = RefCell::default();
}

/// With Go's meaning. `None` if the pattern does not compile.
pub(crate) fn is_match(pattern: &str, text: &str) -> Option<bool> {
    OWN.with_borrow_mut(|own| {
        if let Some(matcher) = own.get_mut(pattern) {
            return matcher.is_match(pattern, text);
        }
        let compiled =
            Arc::clone(SHARED.lock().unwrap_or_else(PoisonError::into_inner).entry(pattern.into()).or_default());
        own.entry(pattern.into())
            .or_insert(Box::new(Matcher { compiled, cache: None, answers: FxHashMap::default() }))
            .is_match(pattern, text)
    })
}

impl Matcher {
    fn is_match(&mut self, pattern: &str, text: &str) -> Option<bool> {
        const MOST_ANSWERS: usize = 14;
        let Some(name) = PackedName::of(text) else { return self.search(pattern, text) };
        if let Some(answer) = self.answers.get(&name) {
            return Some(*answer);
        }
        let answer = self.search(pattern, text)?;
        if self.answers.len() < MOST_ANSWERS {
            self.answers.insert(name, answer);
        }
        Some(answer)
    }

    fn search(&mut self, pattern: &str, text: &str) -> Option<bool> {
        if text.is_ascii()
            && let Some(automaton) = self.compiled.for_ascii.get_or_init(|| for_ascii(pattern))
            && let cache = self.cache.get_or_insert_with(|| automaton.create_cache())
            && let Ok(found) = automaton.try_search_fwd(cache, &Input::new(text).earliest(true))
        {
            return Some(found.is_some());
        }
        let regex = self.compiled.for_any_text.get_or_init(|| compile(pattern).ok());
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
