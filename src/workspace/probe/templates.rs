//! What the text of a chart's templates says of its values, which no marker would show.

use std::sync::LazyLock;

use indexmap::IndexSet;
use regex::Regex;
use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::base::{Route, Step};

static ACTION: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?s)\{\{-?(.*?)-?\}\}").expect("a valid pattern"));
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#""(?:[^"\\]|\\.)*"|`[^`]*`|:=|[()|]|-?\d+(?:\.\d+)?|[$.\w]+"#).expect("a valid pattern")
});

const COMPARING: [&str; 8] = ["eq", "ne", "has", "contains", "hasPrefix", "hasSuffix", "mustHas", "deepEqual"];
const TESTING_TYPES: [&str; 5] = ["kindIs", "kindOf", "typeIs", "typeIsLike", "typeOf"];
const NAMING_KEYS: [&str; 8] = ["omit", "unset", "hasKey", "pick", "index", "get", "dig", "pluck"];
const CONVERTING: [&str; 6] = ["toString", "lower", "upper", "trim", "default", "list"];

/// The keys of a value, or only the last of them where the start is not known.
type Keys = Vec<String>;

/// What templates do with one value.
#[derive(Debug, Clone, Default)]
pub(crate) struct Mentions {
    /// It is compared with these.
    pub literals: Vec<Value>,
    /// Its type is tested, so several may do.
    pub has_type_tested: bool,
    pub is_looped_over: bool,
    /// These keys of it are read or removed.
    pub keys: Vec<String>,
}

#[derive(Default)]
pub(in crate::workspace) struct Templates {
    /// By the last key.
    mentions: FxHashMap<String, Vec<(Keys, Mentions)>>,
    /// The values that the top chart's own templates name in full.
    pub read: IndexSet<Keys>,
    /// By file: each line with a value that it names.
    lines: FxHashMap<String, Vec<(usize, Keys)>>,
    /// The values that are printed, looped over or passed on as they are.
    wholes: IndexSet<Keys>,
    /// The strings that may be keys.
    literals: IndexSet<String>,
}

#[derive(Clone)]
struct Selector {
    keys: Keys,
    is_from_top: bool,
}

#[derive(Default)]
struct Scope {
    /// What the dot is, in each open block.
    dots: Vec<Vec<Selector>>,
    /// What each open loop runs over, with how many blocks are open around it.
    loops: Vec<(usize, Vec<Selector>)>,
    variables: FxHashMap<String, Vec<Selector>>,
}

impl Scope {
    fn resolve(&self, token: &str) -> Vec<Selector> {
        let Some((start, rest)) = token.split_once('.').or_else(|| token.starts_with('$').then_some((token, "")))
        else {
            return Vec::new();
        };
        let keys = Vec::from_iter(rest.split('.').filter(|key| !key.is_empty()).map(str::to_owned));
        if !start.is_empty() && !start.starts_with('$') {
            return Vec::new();
        }
        if let Some(at) = keys.iter().position(|key| key == "Values") {
            return vec![Selector { keys: keys[at + 1..].to_vec(), is_from_top: true }];
        }
        if keys
            .first()
            .is_some_and(|key| ["Release", "Chart", "Capabilities", "Template", "Files"].contains(&key.as_str()))
        {
            return Vec::new();
        }
        let known = if start.is_empty() { self.dots.last() } else { self.variables.get(start) };
        match known.filter(|known| !known.is_empty()) {
            Some(known) => known.iter().map(|it| Selector { keys: [&it.keys[..], &keys].concat(), ..*it }).collect(),
            None if keys.is_empty() => Vec::new(),
            None => vec![Selector { keys, is_from_top: false }],
        }
    }
}

fn literal(token: &str) -> Option<Value> {
    match token.strip_prefix('`') {
        Some(raw) => Some(raw.trim_end_matches('`').into()),
        None => serde_json::from_str(token).ok(),
    }
}

/// The arguments of the function at `at`, with what is piped into it.
fn arguments<'t>(tokens: &[&'t str], at: usize) -> Vec<&'t str> {
    let within = |tokens: &mut dyn Iterator<Item = &&'t str>, opening: &str, closing: &str| {
        let mut depth = 0;
        let inside = tokens.take_while(|token| {
            depth += i32::from(**token == opening) - i32::from(**token == closing);
            depth >= 0
        });
        inside.copied().collect::<Vec<_>>()
    };
    let mut all = within(&mut tokens[at + 1..].iter(), "(", ")");
    if at > 0 && tokens[at - 1] == "|" {
        all.extend(within(&mut tokens[..at].iter().rev(), ")", "("));
    }
    all
}

impl Templates {
    pub(in crate::workspace) fn add(&mut self, file: &str, text: &str, is_top: bool) {
        let mut scope = Scope::default();
        let mut line = 1;
        let mut counted = 0;
        for action in ACTION.captures_iter(text).filter_map(|found| found.get(1)) {
            line += text[counted..action.start()].matches('\n').count();
            counted = action.start();
            if action.as_str().trim_start().starts_with("/*") {
                continue;
            }
            let tokens: Vec<&str> = TOKEN.find_iter(action.as_str()).map(|token| token.as_str()).collect();
            let assigned = tokens.iter().position(|token| *token == ":=");
            let used = &tokens[assigned.map_or(0, |at| at + 1)..];
            let selectors: Vec<Selector> = used.iter().flat_map(|token| scope.resolve(token)).take(32).collect();
            for Selector { keys, is_from_top } in &selectors {
                self.lines.entry(file.to_owned()).or_default().push((line, keys.clone()));
                self.read.extend((is_top && *is_from_top && !keys.is_empty()).then(|| keys.clone()));
                for end in 1..keys.len() {
                    self.note(&keys[..end], |mentions| mentions.keys.push(keys[end].clone()));
                }
            }
            if selectors.iter().any(|selector| !selector.is_from_top)
                && let Some((_, looped)) = scope.loops.last()
            {
                let lines = self.lines.entry(file.to_owned()).or_default();
                lines.extend(looped.iter().map(|selector| (line, selector.keys.clone())));
            }
            if assigned.is_none() && !matches!(tokens.first(), Some(&("if" | "with" | "else")))
                || tokens.first() == Some(&"range")
            {
                self.wholes.extend(selectors.iter().map(|selector| selector.keys.clone()));
            }
            self.literals.extend(used.iter().filter_map(|token| Some(literal(token)?.as_str()?.to_owned())));
            self.add_calls(used, &scope);
            self.follow(&tokens, assigned, selectors, &mut scope);
        }
    }

    fn add_calls(&mut self, tokens: &[&str], scope: &Scope) {
        for (at, function) in tokens.iter().enumerate() {
            let is_known = [&COMPARING[..], &TESTING_TYPES, &NAMING_KEYS].iter().any(|names| names.contains(function));
            let arguments = if is_known { arguments(tokens, at) } else { continue };
            let literals: Vec<Value> = arguments.iter().filter_map(|token| literal(token)).collect();
            let is_word = |token: &&str| token.starts_with(char::is_alphabetic) && literal(token).is_none();
            let compares_itself = arguments
                .iter()
                .copied()
                .filter(is_word)
                .all(|word| CONVERTING.contains(&word) || ["int", "include", "if", "else"].contains(&word));
            for selector in arguments.iter().flat_map(|token| scope.resolve(token)) {
                self.note(&selector.keys, |mentions| {
                    if TESTING_TYPES.contains(function) {
                        mentions.has_type_tested = true;
                    } else if NAMING_KEYS.contains(function) {
                        mentions.keys.extend(literals.iter().filter_map(Value::as_str).map(str::to_owned));
                    } else if compares_itself {
                        mentions.literals.extend(literals.iter().cloned());
                    }
                });
            }
        }
    }

    fn follow(&mut self, tokens: &[&str], assigned: Option<usize>, selectors: Vec<Selector>, scope: &mut Scope) {
        let mut bound = selectors;
        match tokens {
            ["range", ..] => {
                for selector in &bound {
                    self.note(&selector.keys, |mentions| mentions.is_looped_over = true);
                }
                scope.loops.push((scope.dots.len(), std::mem::take(&mut bound)));
                scope.dots.push(Vec::new());
            }
            ["with", ..] => scope.dots.push(bound.clone()),
            ["if", ..] => scope.dots.push(scope.dots.last().cloned().unwrap_or_default()),
            ["define" | "block", ..] => scope.dots.push(Vec::new()),
            ["else", rest @ ..] => {
                scope.dots.pop();
                let outer = scope.dots.last().cloned().unwrap_or_default();
                scope.dots.push(if rest.first() == Some(&"with") { bound.clone() } else { outer });
            }
            ["end", ..] => {
                scope.dots.pop();
                scope.loops.retain(|(depth, _)| *depth < scope.dots.len());
            }
            _ => {}
        }
        // The result of a test is no longer the value.
        if tokens.iter().any(|token| TESTING_TYPES.contains(token) || COMPARING.contains(token)) {
            bound.clear();
        }
        for variable in tokens[..assigned.unwrap_or(0)].iter().filter(|token| token.starts_with('$')) {
            scope.variables.insert((*variable).to_owned(), bound.clone());
        }
    }

    fn note(&mut self, keys: &[String], change: impl FnOnce(&mut Mentions)) {
        let Some(last) = keys.last() else { return };
        let all = self.mentions.entry(last.clone()).or_default();
        let at = all.iter().position(|(known, _)| known == keys).unwrap_or_else(|| {
            all.push((keys.to_vec(), Mentions::default()));
            all.len() - 1
        });
        change(&mut all[at].1);
    }

    /// All that may be about the value at `route`.
    pub(super) fn mentions_of(&self, route: &Route) -> Mentions {
        let mut all = Mentions::default();
        let Some(Step::Field(last)) = route.0.last() else { return all };
        for (_, own) in self.mentions.get(last).into_iter().flatten().filter(|(keys, _)| may_name(keys, route)) {
            for literal in &own.literals {
                if !all.literals.contains(literal) {
                    all.literals.push(literal.clone());
                }
            }
            all.keys.extend(own.keys.iter().cloned());
            all.has_type_tested |= own.has_type_tested;
            all.is_looped_over |= own.is_looped_over;
        }
        all.keys.sort();
        all.keys.dedup();
        all
    }

    /// Whether the file names the value, on this line if one is given.
    pub(super) fn names(&self, file: &str, line: Option<usize>, route: &Route) -> bool {
        let mut named = self.lines.get(file).into_iter().flatten();
        named.any(|(own, keys)| line.is_none_or(|line| line == *own) && may_name(keys, route))
    }

    /// Whether a template names the value, or takes whole what it is a part of.
    pub(in crate::workspace) fn may_read(&self, route: &Route) -> bool {
        let holder = Route(route.holder().to_vec());
        let is_key_of_holder = match route.0.last() {
            Some(Step::Field(key)) => self.mentions_of(&holder).keys.contains(key) || self.literals.contains(key),
            _ => false,
        };
        let is_named =
            self.lines.values().flatten().any(|(_, keys)| (1..=keys.len()).any(|end| may_name(&keys[..end], route)));
        let holders = Vec::from_iter((1..route.0.len()).map(|end| Route(route.0[..end].to_vec())));
        is_key_of_holder
            || is_named
            || self.wholes.iter().any(|keys| holders.iter().any(|holder| may_name(keys, holder)))
    }
}

/// `text` with each call of the function `name` starting with `other`.
pub(in crate::workspace) fn with_function_replaced(text: &str, name: &str, other: &str) -> String {
    let in_action = |action: &regex::Captures| {
        let in_token = |token: &regex::Captures| if &token[0] == name { other } else { &token[0] }.to_owned();
        TOKEN.replace_all(&action[0], in_token).into_owned()
    };
    ACTION.replace_all(text, in_action).into_owned()
}

/// A subchart and a helper see a value without the keys above.
fn may_name(keys: &[String], route: &Route) -> bool {
    let own = route.0.iter().rev().filter_map(|step| if let Step::Field(key) = step { Some(key) } else { None });
    let own: Vec<&String> = own.take(keys.len()).collect();
    !keys.is_empty() && own.len() == keys.len() && own.into_iter().eq(keys.iter().rev())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn mentions(text: &str, path: &str) -> Mentions {
        let mut templates = Templates::default();
        templates.add("a.yaml", text, true);
        templates.mentions_of(&Route::pattern(path))
    }

    #[test]
    fn a_comparison_is_found_through_blocks_variables_and_pipes() {
        let texts = [
            r#"{{ if eq "-" .Values.disk.class }}{{ end }}"#,
            r#"{{ with .Values.disk }}{{ if and .a (ne (toString .class) "-") (eq .b "x") }}{{ end }}{{ end }}"#,
            r#"{{ $c := default .global.class .disk.class }}{{ if $c | eq "-" }}{{ end }}"#,
        ];
        for text in texts {
            assert_eq!(mentions(text, "sub.disk.class").literals, [json!("-")], "{text}");
            assert!(mentions(text, "other.class").literals.is_empty(), "{text}");
        }
    }

    #[test]
    fn a_test_of_its_type_is_no_comparison_of_the_value() {
        let found =
            mentions(r#"{{ $t := typeOf .Values.a }}{{ if eq $t "string" }}{{ omit .Values.a "on" }}{{ end }}"#, "a");
        assert!(found.has_type_tested && found.literals.is_empty() && found.keys == ["on"], "{found:?}");
    }
}
