//! What another program has said, less the secrets of the files that it read.
//!
//! Its words and the values that it quotes come as one text, so here alone secrets are found by how they are spelt.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use regex::{Captures, Regex};

use super::survey::{self, Values};
use super::{Surroundings, places};
use crate::base::credentials::{HIDDEN, MIN_SECRET};
use crate::manifest::Parameters;
use crate::workspace::Piece;
use crate::yaml;

/// A longer one that no file shows may be a secret that a template has encoded.
const MIN_CODE: usize = 20;
const MAX_VALUE: usize = 4096;

/// Go prints bytes as `[104 105]`.
static BYTES_OR_WORD: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"\[\d+(?: \d+)+\]|[\pL\pN]+(\.\.\.)?").ok());

pub(crate) fn without_secrets<'a>(
    files: impl Iterator<Item = &'a Piece>,
    parameters: &Parameters,
    said: &str,
) -> String {
    let mut values = Values::default();
    for piece in files {
        values.public.push(piece.source.name.to_string());
        for (part, _) in yaml::parts(&piece.text) {
            survey::add_values(&Surroundings::new(piece, parameters), part, &mut values);
        }
    }
    let pointers = Vec::from_iter(values.secret.iter().flat_map(|value| pointers_in(value)).map(str::to_owned));
    values.public.extend(pointers);
    let public: BTreeSet<String> = values.public.iter().flat_map(|value| words(value)).collect();
    let mut wholes: Vec<String> = values.secret.iter().flat_map(|value| spellings(value)).collect();
    wholes.retain(|whole| {
        (MIN_SECRET..MAX_VALUE).contains(&whole.len()) && words(whole).any(|word| !public.contains(&word))
    });
    wholes.sort_by_key(|whole| std::cmp::Reverse(whole.len()));
    let mut said = said.to_owned();
    for whole in &wholes {
        if said.contains(whole.as_str()) {
            said = said.replace(whole.as_str(), HIDDEN);
        }
    }
    let mut secret = BTreeSet::new();
    for value in &values.secret {
        // The ordinary words of a script are the program's too.
        let is_prose = value.split_whitespace().nth(3).is_some();
        let own = words(value).filter(|word| word.len() >= MIN_SECRET && !public.contains(word));
        secret.extend(own.filter(|word| !is_prose || !places::is_plain(word)));
    }
    let Some(pattern) = &*BYTES_OR_WORD else { return HIDDEN.to_owned() };
    let replace = |found: &Captures| {
        let word = found[0].trim_end_matches('.').to_lowercase();
        let is_cut = found.get(1).is_some();
        let is_secret = word.starts_with('[') || (!public.contains(&word) && is_among(&word, is_cut, &secret));
        if is_secret { HIDDEN.to_owned() } else { found[0].to_owned() }
    };
    pattern.replace_all(&said, replace).into_owned()
}

/// The lines of a JSON Patch that say where it applies. Only its values may be secret.
fn pointers_in(text: &str) -> impl Iterator<Item = &str> {
    let lines = || text.lines().map(|line| line.trim_start_matches([' ', '-']));
    let is_patch = lines().any(|line| line.starts_with("op: "));
    lines().filter(move |line| is_patch && line.starts_with("path: /") && !line[6..].trim().contains(' '))
}

/// In lower case.
fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase)
}

/// Of a value, of each of its lines, and of what follows a `=` in them.
fn spellings(value: &str) -> Vec<String> {
    let lines = value.lines().map(str::trim);
    let assigned = lines.clone().filter_map(|line| Some(line.split_once('=')?.1));
    let mut all = Vec::new();
    for text in [value].into_iter().chain(lines).chain(assigned).filter(|text| text.len() < MAX_VALUE) {
        let escaped = serde_json::Value::from(text).to_string();
        all.extend([text.to_owned(), escaped[1..escaped.len() - 1].to_owned(), BASE64_STANDARD.encode(text)]);
        all.extend(BASE64_STANDARD.decode(text).ok().and_then(|bytes| String::from_utf8(bytes).ok()));
    }
    all
}

/// Also one that the program has cut short, or that a template has joined to another.
fn is_among(word: &str, is_cut: bool, secret: &BTreeSet<String>) -> bool {
    let starts_one = || secret.range(word.to_owned()..).next().is_some_and(|next| next.starts_with(word));
    let holds_one = || {
        let mut cuts = word.char_indices().map(|(at, _)| word.split_at(at)).take(200);
        cuts.any(|(head, tail)| [head, tail].iter().any(|it| it.len() > MIN_SECRET && secret.contains(*it)))
    };
    let is_code = word.len() >= MIN_CODE && word.contains(|c: char| c.is_ascii_digit());
    secret.contains(word) || (is_cut && starts_one()) || holds_one() || is_code
}
