//! GraphQL sends every operation to one URL, and answers a failure with status 200.

use serde_json::Value;

use crate::{Reveal, Untrusted};

const MAX_NAME_BYTES: usize = 100;
const MAX_ERROR_BYTES: usize = 2000;

#[derive(Clone)]
pub struct GraphQl {
    /// Such as `mutation AddToCart`, or `query` for one without a name. Those of a batch are joined by commas.
    pub operation: Untrusted,
    /// The message of the first of the answer's `errors`.
    pub error: Option<Untrusted>,
    pub is_answer_read: bool,
}

impl GraphQl {
    /// `sent` is a request's body, or else its parameters. A post to an endpoint counts even if it names no operation.
    pub(super) fn of(sent: &Value, is_endpoint: bool) -> Option<Self> {
        let names: Vec<_> = each(sent).iter().filter_map(operation).take(5).collect();
        let operation = Untrusted::join(&names, ", ");
        (!names.is_empty() || is_endpoint).then_some(Self { operation, error: None, is_answer_read: false })
    }

    pub(super) fn read_answer(&mut self, body: Option<&Untrusted>) {
        let text = body.map(Reveal::reveal).filter(|text| text.contains("\"errors\""));
        let answer: Value = text.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default();
        let error = each(&answer).iter().find_map(|answer| answer["errors"].as_array()?.first());
        let message = error.map(|error| error["message"].as_str().map_or_else(|| error.to_string(), str::to_owned));
        (self.error, self.is_answer_read) =
            (message.map(|message| crate::clip(&message, MAX_ERROR_BYTES).into()), true);
    }
}

/// The items of a batch, or the one operation.
fn each(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

fn operation(sent: &Value) -> Option<Untrusted> {
    const KEYWORDS: [&str; 3] = ["query", "mutation", "subscription"];
    let given = sent["operationName"].as_str().filter(|name| !name.is_empty());
    let Some(source) = sent["query"].as_str() else {
        // A persisted query is sent by its hash.
        if sent["extensions"].is_null() {
            return None;
        }
        return given.map(|name| crate::clip(name, MAX_NAME_BYTES).into());
    };
    let source = source.trim_start();
    let mut words = source
        .split(|it: char| !it.is_alphanumeric() && it != '_' && it != '{' && it != '(')
        .filter(|it| !it.is_empty());
    let is_shorthand = source.starts_with('{') && !source[1..].trim_start().starts_with('"');
    let head = |word: &str| word.split(['{', '(']).next().unwrap_or_default().to_owned();
    let is_document =
        source.contains('{') && KEYWORDS.iter().chain(&["fragment", "#"]).any(|it| source.starts_with(it));
    let (keyword, name) = match words.find(|word| KEYWORDS.contains(&head(word).as_str())) {
        _ if is_shorthand => ("query".to_owned(), None),
        Some(word) if is_document && head(word) == word => (head(word), words.next().map(head)),
        Some(word) if is_document => (head(word), None),
        _ => return None,
    };
    let name = given.map(str::to_owned).or(name).unwrap_or_default();
    Some(format!("{keyword} {}", crate::clip(&name, MAX_NAME_BYTES)).trim_end().into())
}
