//! Finds a secret in a message by its words, whichever rule wrote the message.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::base::credentials::HIDDEN;

const QUOTES: [char; 2] = ['`', '"'];

/// A shorter word within another is chance.
const MIN_PART: usize = 5;

pub(super) struct Words {
    /// In lower case, and none that the public text has too.
    secret: BTreeSet<String>,
    public: BTreeSet<String>,
    /// These would end a message's own quotes.
    with_quotes: Vec<String>,
}

fn words(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    let mut at = 0;
    let all = text.split_inclusive(|c: char| !c.is_alphanumeric()).map(move |piece| {
        let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
        at += piece.len();
        (at - piece.len()..at - piece.len() + word.len(), word)
    });
    all.filter(|(_, word)| !word.is_empty())
}

impl Words {
    pub(super) fn new<'a>(secret: impl Iterator<Item = &'a str>, public: impl Iterator<Item = &'a str>) -> Self {
        let lowered = |text: &'a str| words(text).map(|(_, word)| word.to_lowercase());
        let public: BTreeSet<String> = public.flat_map(lowered).collect();
        let mut with_quotes = Vec::new();
        let keep = |text: &&str| {
            with_quotes
                .extend((text.contains(QUOTES) && (MIN_PART..200).contains(&text.len())).then(|| text.to_string()));
        };
        let secret = secret.inspect(keep).flat_map(lowered).filter(|word| !public.contains(word)).collect();
        Self { secret, public, with_quotes }
    }

    /// Also a secret word that a message has cut short, or that a Template has joined to another.
    fn is_secret(&self, word: &str, is_cut: bool) -> bool {
        let word = word.to_lowercase();
        let starts_one = || self.secret.range(word.clone()..).next().is_some_and(|next| next.starts_with(&word));
        let holds_one = || {
            let mut cuts = word.char_indices().map(|(at, _)| word.split_at(at)).take(200);
            cuts.any(|(head, tail)| [head, tail].iter().any(|it| it.len() >= MIN_PART && self.secret.contains(*it)))
        };
        !self.public.contains(&word) && (self.secret.contains(&word) || (is_cut && starts_one()) || holds_one())
    }

    pub(super) fn occur_in(&self, text: &str) -> bool {
        words(text).any(|(place, word)| self.is_secret(word, text[place.end..].starts_with("...")))
    }

    /// What stands in quotes goes whole. Outside them, plain words and small numbers are the message's own.
    pub(super) fn redact(&self, message: &str) -> String {
        let message = self.with_quotes.iter().fold(message.to_owned(), |message, text| {
            let escaped = serde_json::Value::from(&**text).to_string();
            message.replace(&escaped[1..escaped.len() - 1], HIDDEN).replace(text, HIDDEN)
        });
        let (mut redacted, mut rest) = (String::new(), &*message);
        loop {
            let (prose, quoted) = rest.split_at(rest.find(QUOTES).unwrap_or(rest.len()));
            let mut at = 0;
            for (place, word) in words(prose) {
                let is_plain = word.len() < 3 || word.bytes().skip(1).all(|byte| byte.is_ascii_lowercase());
                if !is_plain && self.is_secret(word, false) {
                    redacted.extend([&prose[at..place.start], HIDDEN]);
                    at = place.end;
                }
            }
            redacted += &prose[at..];
            let Some((quote, after)) = quoted.split_at_checked(1) else { return redacted };
            let (inside, close) = after.split_once(quote).map_or((after, ""), |(inside, _)| (inside, quote));
            rest = &after[inside.len() + close.len()..];
            let is_secret =
                self.occur_in(inside) || (rest.starts_with("...") && self.occur_in(&format!("{inside}...")));
            redacted.extend([quote, if is_secret { HIDDEN } else { inside }, close]);
        }
    }
}
