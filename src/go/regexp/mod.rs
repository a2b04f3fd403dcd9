//! Go's regular expressions, which is what a CRD's patterns are.
//!
//! Go's syntax is read here rather than handed to `regex`, because the two differ in what they accept (`\Q..\E`,
//! a bare `{`, `[a&&b]`) and in what they mean (`\d`, `\s`, `\w` and `\b` are ASCII in Go).

mod class;
mod matcher;
mod parse;
#[cfg(test)]
mod tests;
mod write;

use std::cell::RefCell;

use regex::{Regex, RegexBuilder};
use rustc_hash::FxHashSet;

pub(crate) use matcher::{SharedPattern, is_match};

/// Whether Go compiles `pattern`. The error is worded as Go words it.
pub(crate) fn check(pattern: &str) -> Result<(), String> {
    thread_local! {
        /// A CRD may have one of them hundreds of times.
        static SOUND: RefCell<FxHashSet<Box<str>>> = RefCell::default();
    }
    SOUND.with_borrow_mut(|sound| {
        if !sound.contains(pattern) {
            parse::tokens(pattern)?;
            sound.insert(pattern.into());
        }
        Ok(())
    })
}

/// A regex that matches what Go's would, without capture groups.
///
/// It can also fail on a huge pattern that [`check`] passes; the server has no fault with such a one.
pub(crate) fn compile(pattern: &str) -> Result<Regex, String> {
    let translated = write::for_rust(&parse::tokens(pattern)?);
    RegexBuilder::new(&translated).size_limit(64 << 20).build().map_err(|_| "expression too large".to_owned())
}

/// The same pattern, spelled so that RE2 and JavaScript (with or without the `u` flag) both take it.
///
/// `None` if Go refuses it or there is no such spelling: line anchors, and Unicode classes such as `\pL`.
pub(crate) fn portable(pattern: &str) -> Option<String> {
    write::portable(&parse::tokens(pattern).ok()?)
}
