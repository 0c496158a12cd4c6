//! Which of a page's words will be the same in another run, and may be written down.

use std::ops::Range;
use std::sync::LazyLock;

use parking_lot::Mutex;
use regex::Regex;
use tabscope_reply::{Masker, holds_mask};

use crate::prelude::*;
use crate::sign_in::secrets::{Piece, SecretsFile, placeholder};

const MONTH: &str = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\\.?";

const CURRENCY: &str = r"(?:[$€£¥₹]|\b(?:USD|EUR|GBP|JPY|CNY|CHF|CAD|AUD|INR|BRL|SEK|NOK|DKK|PLN|KRW)\b)";

/// The first group is an amount of money, which only looks like an id.
static VOLATILE: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let weekday = r"(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?";
    let patterns = [
        format!(r"({CURRENCY} ?[0-9][0-9,.]*|[0-9][0-9,.]* ?{CURRENCY}|\b[0-9]+[.,][0-9]{{2}}\b(?:$|[^.,:0-9 ms]| [^0-9ms]))"),
        r"\b[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}\b".into(),
        r"\b[0-9]{4}-[0-9]{2}-[0-9]{2}(?:T[0-9:.]+(?:Z|[+-][0-9:]+)?)?|\b[0-9]{1,4}[./][0-9]{1,2}[./][0-9]{2,4}\b".into(),
        format!(r"\b{weekday}(?:{MONTH} [0-9]{{1,2}}(?:st|nd|rd|th)?|[0-9]{{1,2}}(?:st|nd|rd|th|\.)? {MONTH})(?:,? [0-9]{{4}})?\b"),
        r"\b[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]+)?)?(?:\s?(?:[AP]M|[ap]\.?m\.?))?(?: GMT\S*| UTC)?".into(),
        r"(?i:\b(?:just now|(?:[0-9]+|an?|a few|less than a) ?(?:seconds?|secs?|minutes?|mins?|hours?|days?|weeks?|[smhd]) ago)\b)".into(),
        r"\b[0-9]+(?:[.,][0-9]+)? ?(?:ms|s|secs?|seconds?|milliseconds?)\b".into(),
        r"(?:#|\b(?i:id|no\.|number|ref):? ?#?)[0-9][0-9A-Za-z-]*".into(),
        r"\b(?:[0-9]+\.)?[0-9]{4,}\b".into(),
        r"\b[0-9A-Za-z_]*(?:[0-9][A-Za-z]+[0-9]|[A-Za-z][0-9]+[A-Za-z]|[A-Za-z][0-9]{3}|[0-9]{3}[A-Za-z]{3})[0-9A-Za-z_]*\b".into(),
    ];
    Regex::new(&patterns.join("|")).ok()
});

/// Where `text` has a time, an id or the like. What the steps typed themselves is neither.
pub fn volatile_parts(text: &str, typed: &[String]) -> Vec<Range<usize>> {
    let found = VOLATILE.iter().flat_map(|pattern| pattern.captures_iter(text)).filter(|found| found.get(1).is_none());
    let parts = found.map(|found| found.get_match()).filter(|part| part.len() >= 2);
    parts.filter(|part| !typed.iter().any(|typed| typed.contains(part.as_str()))).map(|part| part.range()).collect()
}

pub fn longest_stable_part(text: &str) -> &str {
    let volatile = volatile_parts(text, &[]);
    let starts = [0].into_iter().chain(volatile.iter().map(|part| part.end));
    let ends = volatile.iter().map(|part| part.start).chain([text.len()]);
    starts.zip(ends).map(|(start, end)| text[start..end].trim()).max_by_key(|part| part.len()).unwrap_or_default()
}

/// Opens a page's text for a file that will be shared.
pub struct Censor {
    masker: Masker,
    secrets: SecretsFile,
    /// What the steps typed.
    pub typed: Vec<String>,
    /// The name that each secret from outside the file has been given.
    names: Mutex<Vec<(Untrusted, String)>>,
}

impl Censor {
    pub fn new(cx: &Cx) -> Self {
        let secrets = SecretsFile::read(cx.options()).unwrap_or_default();
        Self { masker: cx.masker().strict(), secrets, typed: Vec::new(), names: Mutex::default() }
    }

    /// `None` if it holds a secret.
    pub fn open(&self, text: &Untrusted) -> Option<String> {
        Some(self.masker.show(text)).filter(|text| !holds_mask(text))
    }

    /// `None` if a field's value is a secret, by itself or going by its label.
    pub fn open_entry(&self, value: &Untrusted, label: &Untrusted) -> Option<String> {
        let named = value.clone().of_field(&self.open(label).unwrap_or_default());
        self.open(&named)
    }

    /// `None` if it holds a secret, a time or an id.
    pub fn open_stable(&self, text: &Untrusted) -> Option<String> {
        self.open(text).filter(|text| volatile_parts(text, &self.typed).is_empty())
    }

    /// The first that is stable, or else the first without a secret.
    pub fn best_name(&self, names: &[Untrusted]) -> Option<String> {
        names.iter().find_map(|name| self.open_stable(name)).or_else(|| names.iter().find_map(|name| self.open(name)))
    }

    /// The name under which a secret value goes: that of `--secrets`, or else one made of its field's label.
    /// Two values never share a name.
    pub fn secret_name(&self, value: &Untrusted, label: &Untrusted) -> String {
        const TAKEN: [&str; 7] = ["HOME", "LANG", "PATH", "PWD", "SHELL", "USER", "USERNAME"];
        let label = self.open(label).unwrap_or_default().to_ascii_uppercase();
        let words = label.split(|it: char| !it.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let stem = match (self.secrets.name_of(value), words.take(4).collect::<Vec<_>>().join("_")) {
            (Some(name), _) => return name.into(),
            (None, name) if !name.starts_with(char::is_alphabetic) => "PASSWORD".into(),
            (None, name) if TAKEN.contains(&&*name) => format!("SECRET_{name}"),
            (None, name) => name,
        };
        let mut names = self.names.lock();
        let numbered = (2..).map(|number| format!("{stem}_{number}"));
        let is_free = |name: &String| names.iter().all(|(_, other)| other != name) && !self.secrets.has_name(name);
        // Two boxes of a code hold the same character only by chance.
        if let Some((_, name)) = names.iter().find(|(other, _)| other == value && value.len() > 1) {
            return name.clone();
        }
        let free = [stem.clone()].into_iter().chain(numbered).find(is_free).unwrap_or_default();
        names.push((value.clone(), free.clone()));
        free
    }

    /// A URL as a step takes it, with the name of each secret in it. The names are added to `names`.
    pub fn as_url(&self, url: &Untrusted, names: &mut Vec<String>) -> String {
        let named = self.masker.show_with_names(url, |secret, before| {
            let parameter = before.strip_suffix('=').and_then(|it| it.rsplit(['?', '&', '#', ';']).next());
            let label =
                parameter.filter(|name| name.len() > 1 && name.starts_with(|it: char| it.is_ascii_alphabetic()));
            placeholder(&self.secret_name(&secret, &label.unwrap_or("token").into()))
        });
        note_names(&Piece::split(&named), names);
        named
    }

    /// A typed value as a step takes it. The name of each secret is added to `names`.
    pub fn as_argument(
        &self,
        value: &Untrusted,
        label: &Untrusted,
        is_password: bool,
        names: &mut Vec<String>,
    ) -> String {
        match self.open_entry(value, label).filter(|text| !is_password || text.is_empty()) {
            Some(text) => crate::sign_in::secrets::escaped(&text),
            None => {
                let name = self.secret_name(value, label);
                names.extend((!names.contains(&name)).then(|| name.clone()));
                placeholder(&name)
            }
        }
    }
}

/// Adds the names of the secrets among `pieces`, each once.
pub fn note_names(pieces: &[Piece], names: &mut Vec<String>) {
    for name in pieces.iter().filter_map(Piece::secret_name) {
        names.extend(names.iter().all(|it| it != name).then(|| name.to_owned()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn without_volatile(text: &str) -> String {
        let parts = volatile_parts(text, &["Call at 10:30".into()]);
        parts
            .into_iter()
            .rev()
            .fold(text.to_owned(), |text, part| [&text[..part.start], "*", &text[part.end..]].concat())
    }

    #[test]
    fn times_and_ids_are_volatile() {
        let cases = [
            ("Saved at 14:03:59", "Saved at *"),
            ("Saved 2:03 PM, Jan 2, 2027", "Saved *, *"),
            ("On 2027-01-02T10:00:00.123Z and 2.1.2027", "On * and *"),
            ("Order #12 placed", "Order * placed"),
            ("Ticket 48213 took 12.5 ms", "Ticket * took *"),
            ("Key 7f3a9c2e, k3j9xq", "Key *, *"),
            ("Edited 5 minutes ago", "Edited *"),
            ("Value 0.483712", "Value *"),
            ("123e4567-e89b-12d3-a456-426614174000", "*"),
        ];
        cases.into_iter().for_each(|(text, wanted)| assert_eq!(without_volatile(text), wanted));
    }

    #[test]
    fn counts_prices_and_typed_text_are_stable() {
        for text in [
            "Cart (2)",
            "3 items left",
            "Total: $1299.00",
            "1200 €",
            "Sum 1250.00",
            "1234.50 EUR",
            "USD 1200",
            "1234.50 in all",
            "Added Call at 10:30",
            "h1",
        ] {
            assert_eq!(without_volatile(text), text);
        }
    }
}
