//! Decides what patterns have in common, by searching the product of their automata for a string.

use std::collections::{BTreeSet, VecDeque};
use std::sync::{LazyLock, Mutex, PoisonError};

use regex_automata::hybrid::LazyStateID;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson;
use regex_automata::{Input, MatchKind};
use regex_syntax::hir::{Class, Hir, HirKind};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::go::regexp;

/// A search gives up after this many transitions; real patterns need a few thousand.
const MAX_STEPS: usize = 400_000;
const MAX_AUTOMATON_BYTES: usize = 4 << 20;
/// Tried in this order, so that what is found is easy to read.
const READABLE: &str = "abcdefghijklmnopqrstuvwxyz1023456789ABCDEFGHIJKLMNOPQRSTUVWXYZ-._/:!";

/// The strings that match all of `matching` and none of `avoiding`.
#[derive(Debug, Clone, Default)]
pub(super) struct Strings<'a> {
    pub matching: Vec<&'a str>,
    pub avoiding: Vec<&'a str>,
    pub min_length: usize,
    pub max_length: Option<usize>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Search {
    Found(String),
    Empty,
    /// A pattern is not Go's, or the search is too large.
    Undecided,
}

/// Answers for the whole process: CRDs are compared one by one, and many have the same patterns.
type Memo<T> = LazyLock<Mutex<FxHashMap<String, T>>>;

fn remembered<T: Clone>(memo: &Memo<T>, question: String, answer: impl FnOnce() -> T) -> T {
    let lock = || memo.lock().unwrap_or_else(PoisonError::into_inner);
    let known = lock().get(&question).cloned();
    known.unwrap_or_else(|| {
        let answer = answer();
        lock().entry(question).or_insert(answer).clone()
    })
}

pub(super) fn matches(pattern: &str, text: &str) -> bool {
    regexp::is_match(pattern, text) == Some(true)
}

/// In the syntax of the automata.
fn translated(pattern: &str) -> Option<String> {
    static TRANSLATIONS: Memo<Option<String>> = LazyLock::new(Mutex::default);
    remembered(&TRANSLATIONS, pattern.to_owned(), || Some(regexp::compile(pattern).ok()?.as_str().to_owned()))
}

impl Strings<'_> {
    /// One of the shortest.
    pub(super) fn find(&self) -> Search {
        static SEARCHES: Memo<Search> = LazyLock::new(Mutex::default);
        remembered(&SEARCHES, format!("{self:?}"), || self.search().unwrap_or(Search::Undecided))
    }

    fn search(&self) -> Option<Search> {
        let wanted = self.matching.iter().map(|pattern| (*pattern, true));
        let mut machines = (wanted.chain(self.avoiding.iter().map(|pattern| (*pattern, false))))
            .map(|(pattern, must_match)| Machine::new(&translated(pattern)?, must_match))
            .collect::<Option<Vec<Machine>>>()?;
        let alphabet = alphabet(&machines);
        let start = machines.iter_mut().map(Machine::start).collect::<Option<Vec<State>>>()?;
        let mut seen = FxHashSet::default();
        let mut queue = VecDeque::from([(start, String::new(), 0)]);
        let mut steps = 0;
        while let Some((states, text, length)) = queue.pop_front() {
            let verdicts = machines.iter_mut().zip(&states).map(|(machine, state)| machine.is_content(*state));
            if verdicts.collect::<Option<Vec<bool>>>()?.iter().all(|content| *content) && length >= self.min_length {
                return Some(Search::Found(text));
            }
            if self.max_length.is_some_and(|max| length >= max) {
                continue;
            }
            for &c in &alphabet {
                steps += 1;
                let next = machines.iter_mut().zip(&states).map(|(machine, state)| machine.step(*state, c));
                let next = next.collect::<Option<Vec<State>>>().filter(|_| steps < MAX_STEPS)?;
                let lost = |(machine, state): (&Machine, &State)| *state == State::Settled(!machine.must_match);
                if !machines.iter().zip(&next).any(lost) && seen.insert((next.clone(), self.min_length.min(length + 1)))
                {
                    queue.push_back((next, format!("{text}{c}"), length + 1));
                }
            }
        }
        Some(Search::Empty)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum State {
    Open(LazyStateID),
    /// Whether the pattern matches, whatever follows.
    Settled(bool),
}

struct Machine {
    dfa: DFA,
    cache: Cache,
    syntax: Hir,
    must_match: bool,
}

impl Machine {
    fn new(pattern: &str, must_match: bool) -> Option<Self> {
        // Clearing the cache would void the states in the queue, so a full cache is an error.
        let config = DFA::config().match_kind(MatchKind::All).minimum_cache_clear_count(Some(0));
        let dfa = DFA::builder()
            .configure(config.cache_capacity(MAX_AUTOMATON_BYTES))
            .thompson(thompson::Config::new().nfa_size_limit(Some(MAX_AUTOMATON_BYTES)))
            .build(pattern)
            .ok()?;
        Some(Self { cache: dfa.create_cache(), dfa, syntax: regex_syntax::parse(pattern).ok()?, must_match })
    }

    fn start(&mut self) -> Option<State> {
        self.dfa.start_state_forward(&mut self.cache, &Input::new("")).ok().map(State::Open)
    }

    fn step(&mut self, state: State, c: char) -> Option<State> {
        let State::Open(mut id) = state else { return Some(state) };
        for byte in c.encode_utf8(&mut [0; 4]).bytes() {
            id = self.dfa.next_state(&mut self.cache, id, byte).ok()?;
            if id.is_match() || id.is_dead() {
                return Some(State::Settled(id.is_match()));
            }
        }
        Some(State::Open(id))
    }

    /// Whether a string that ends here is as wanted.
    fn is_content(&mut self, state: State) -> Option<bool> {
        let matches = match state {
            State::Open(id) => self.dfa.next_eoi_state(&mut self.cache, id).ok()?.is_match(),
            State::Settled(matches) => matches,
        };
        Some(matches == self.must_match)
    }
}

/// A character of every sort that the machines tell apart.
fn alphabet(machines: &[Machine]) -> Vec<char> {
    let mut edges = BTreeSet::from(['\u{80}']);
    machines.iter().for_each(|machine| add_edges(&machine.syntax, &mut edges));
    let sort_of = |c: char| -> Vec<u8> {
        let bytes = c.to_string().into_bytes();
        machines.iter().flat_map(|machine| bytes.iter().map(|byte| machine.dfa.byte_classes().get(*byte))).collect()
    };
    let mut sorts = FxHashSet::default();
    let candidates = READABLE.chars().chain(' '..='~').chain('\0'..='\x7f').chain(['é']).chain(edges);
    candidates.filter(|c| sorts.insert(sort_of(*c))).collect()
}

/// Adds the first character inside each range, and the first after it.
fn add_edges(syntax: &Hir, edges: &mut BTreeSet<char>) {
    let mut add = |first: char, last: char| edges.extend([first].into_iter().chain((last..=char::MAX).nth(1)));
    match syntax.kind() {
        HirKind::Literal(literal) => String::from_utf8_lossy(&literal.0).chars().for_each(|c| add(c, c)),
        HirKind::Class(Class::Unicode(class)) => class.iter().for_each(|range| add(range.start(), range.end())),
        kind => kind.subs().iter().for_each(|inner| add_edges(inner, edges)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn only_in(first: &str, second: &str) -> Search {
        Strings { matching: vec![first], avoiding: vec![second], ..Strings::default() }.find()
    }

    #[test]
    fn finds_the_shortest_string_between_two_patterns() {
        assert_eq!(only_in("^[a-z0-9]+$", "^[a-z]+$"), Search::Found("1".into()));
        assert_eq!(only_in("b", "^b"), Search::Found("ab".into()));
        assert_eq!(only_in("^[a-zα-ω]$", "^[a-z]$"), Search::Found("α".into()));
        assert_eq!(only_in("", "^.*$"), Search::Found("\n".into()));
    }

    #[test]
    fn proves_inclusion() {
        assert_eq!(only_in("^[a-z]+$", "^[a-z0-9]+$"), Search::Empty);
        assert_eq!(only_in(r"^\d{2}$", "^[0-9][0-9]$"), Search::Empty);
        assert_eq!(only_in("^ab$", "b"), Search::Empty);
    }

    #[test]
    fn gives_up_on_what_it_cannot_decide() {
        assert_eq!(only_in("^(?!a)", "b"), Search::Undecided);
        assert_eq!(only_in("^[ab]*a[ab]{30}$", "^[ab]*a[ab]{30}c?$"), Search::Undecided);
    }

    #[test]
    fn keeps_to_the_lengths() {
        let find = |min_length, max_length| {
            Strings { matching: vec!["^(ab)+$"], avoiding: vec![], min_length, max_length }.find()
        };
        assert_eq!(find(3, None), Search::Found("abab".into()));
        assert_eq!(find(3, Some(3)), Search::Empty);
    }
}
