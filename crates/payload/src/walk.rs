//! The bounds of following references, which may form circles or multiply.

use serde_json::{Map, Value};

use crate::data::{Data, quoted};

const MAX_DEPTH: usize = 200;
const MAX_ERRORS: usize = 5;
/// What a value costs besides its text. Costs are about the bytes that are written.
const VALUE_COST: usize = 8;
const BASE_BUDGET: usize = 128 << 10;
/// Honest data repeats its names and shared objects, so it may well be larger than its body.
const BUDGET_PER_BYTE: usize = 16;
const MAX_BUDGET: usize = 2 << 20;

pub struct Walk {
    budget: usize,
    /// The addresses of the values that are being decoded, outermost first.
    open: Vec<usize>,
    errors: Vec<String>,
}

impl Walk {
    pub fn for_body(bytes: usize) -> Self {
        let budget = (BASE_BUDGET + bytes * BUDGET_PER_BYTE).min(MAX_BUDGET);
        Self { budget, open: Vec::new(), errors: Vec::new() }
    }

    /// Whether there was enough left. Once there is not, there is none for anything else.
    pub fn spend(&mut self, bytes: usize) -> bool {
        self.budget = self.budget.saturating_sub(bytes + VALUE_COST);
        self.budget > 0
    }

    /// Decodes a value, unless it lies within itself or past a bound.
    pub fn enter<T>(&mut self, value: &T, decode: impl FnOnce(&mut Self) -> Option<Data>) -> Option<Data> {
        let address = std::ptr::from_ref(value).addr();
        if !self.spend(0) {
            return Some(too_much());
        }
        if self.open.contains(&address) {
            return Some(Data::note("circular"));
        }
        if self.open.len() >= MAX_DEPTH {
            return Some(Data::note("too deep"));
        }
        self.open.push(address);
        let data = decode(self);
        self.open.pop();
        data
    }

    pub fn text(&mut self, text: &str) -> Data {
        if self.spend(text.len()) { Data::Text(text.into()) } else { too_much() }
    }

    pub fn number(&mut self, digits: &str) -> Option<Data> {
        let is_whole = || digits.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit());
        if self.spend(digits.len()) { is_whole().then(|| Data::bare(digits)) } else { Some(too_much()) }
    }

    /// Decodes items while the budget lasts.
    pub fn each<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut decode: impl FnMut(&mut Self, T) -> Option<Data>,
    ) -> Option<Vec<Data>> {
        let mut all = Vec::new();
        for item in items {
            if !self.spend(0) {
                all.push(too_much());
                break;
            }
            all.push(decode(self, item)?);
        }
        Some(all)
    }

    /// Decodes an object's fields while the budget lasts.
    pub fn fields<'a, T>(
        &mut self,
        fields: impl IntoIterator<Item = (&'a str, T)>,
        mut decode: impl FnMut(&mut Self, T) -> Option<Data>,
    ) -> Option<Data> {
        let mut all = Vec::new();
        for (name, value) in fields {
            if !self.spend(name.len()) {
                all.push(("…".into(), too_much()));
                break;
            }
            all.push((name.into(), decode(self, value)?));
        }
        Some(Data::Object(all))
    }

    /// JSON in which nothing refers to anything.
    pub fn plain(&mut self, value: &Value) -> Option<Data> {
        match value {
            Value::Null => Some(Data::NULL),
            Value::Bool(_) | Value::Number(_) => Some(Data::Bare(value.to_string())),
            Value::String(text) => Some(self.text(text)),
            Value::Array(items) => self.each(items, Self::plain).map(Data::List),
            Value::Object(fields) => self.fields(entries(fields), Self::plain),
        }
    }

    /// An error, which is also kept for the head of the result.
    pub fn error(&mut self, name: Option<&str>, message: Option<&str>, digest: Option<&str>) -> Data {
        if !self.spend([name, message, digest].iter().flatten().map(|text| text.len()).sum()) {
            return too_much();
        }
        let mut words = name.unwrap_or("Error").to_owned();
        words.extend(message.map(|message| format!(" {}", quoted(message))));
        words.extend(digest.filter(|digest| !digest.is_empty()).map(|digest| format!(", digest {}", quoted(digest))));
        if self.errors.len() < MAX_ERRORS && !self.errors.contains(&words) {
            self.errors.push(words.clone());
        }
        Data::Note(words)
    }

    pub fn errors(&self) -> &[String] {
        &self.errors
    }
}

pub fn too_much() -> Data {
    Data::note("too much to decode")
}

pub fn entries(fields: &Map<String, Value>) -> impl Iterator<Item = (&str, &Value)> {
    fields.iter().map(|(name, value)| (name.as_str(), value))
}
