//! A catalog's patterns, each compiled once and only when a value needs it.

use std::cell::RefCell;
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use regex::Regex;
use rustc_hash::FxHashMap;

type Compiled = Arc<OnceLock<Option<Regex>>>;

static SHARED: LazyLock<Mutex<FxHashMap<Box<str>, Compiled>>> = LazyLock::new(Mutex::default);

thread_local! {
    /// A clone shares the program but has scratch space of its own, so threads never wait for each other.
    static OWN: RefCell<FxHashMap<Box<str>, Option<Regex>>> = RefCell::default();
}

/// `None` if the pattern does not compile.
pub(super) fn is_match(pattern: &str, text: &str) -> Option<bool> {
    OWN.with_borrow_mut(|own| {
        let regex = match own.get(pattern) {
            Some(regex) => regex,
            None => &*own.entry(pattern.into()).or_insert(compiled(pattern)),
        };
        regex.as_ref().map(|regex| regex.is_match(text))
    })
}

fn compiled(pattern: &str) -> Option<Regex> {
    let slot = Arc::clone(SHARED.lock().unwrap_or_else(PoisonError::into_inner).entry(pattern.into()).or_default());
    slot.get_or_init(|| Regex::new(pattern).ok()).clone()
}
