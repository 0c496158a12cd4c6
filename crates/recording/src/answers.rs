//! Finds a value that came from outside the app's code in the answers of its servers.

use std::time::Duration;

use futures::future::join_all;
use serde_json::Value;
use tabscope_calls::Unexplained;
use tabscope_model::{Reveal, Untrusted};
use tabscope_page::{Page, logs};
use tokio::time::timeout;

const MAX_ANSWERS: usize = 20;
const MAX_ANSWER_BYTES: u64 = 2 << 20;
const BODY_TIMEOUT: Duration = Duration::from_millis(500);
/// A shorter text, or a number, counts only under the name that the code has for it.
const MIN_DISTINCT_BYTES: usize = 4;

pub struct Found<'a> {
    pub value: &'a Unexplained,
    pub reqid: u32,
    /// Such as `items[2].price`.
    pub path: Untrusted,
}

/// Each is looked for in the latest answers first.
pub async fn find_in_answers<'a>(page: &Page, values: &'a [Unexplained]) -> Vec<Found<'a>> {
    let mut requests = logs::requests(page, false).entries;
    requests.retain(|it| !values.is_empty() && it.is_fetch() && !it.is_for_dev_server() && it.ended.is_some());
    requests.retain(|it| it.transferred.is_none_or(|bytes| bytes <= MAX_ANSWER_BYTES));
    let read = requests.iter().rev().take(MAX_ANSWERS).map(async |request| {
        let body = timeout(BODY_TIMEOUT, logs::response_body(page, request)).await.ok()?.ok()?;
        Some((request.id, serde_json::from_str::<Value>(&body.text()?.reveal()).ok()?))
    });
    let answers: Vec<_> = join_all(read).await.into_iter().flatten().collect();
    let find = |value: &'a Unexplained| {
        let text = value.text.reveal();
        answers.iter().find_map(|(reqid, json)| {
            let path = path_to(json, "", &text, Some(&value.name)).or_else(|| path_to(json, "", &text, None))?;
            Some(Found { value, reqid: *reqid, path: Untrusted::from(path.trim_start_matches('.')).clip(200) })
        })
    };
    values.iter().filter_map(find).collect()
}

/// `key` is the one that `json` lies under. serde bounds how deep it can be.
fn path_to(json: &Value, key: &str, text: &str, name: Option<&str>) -> Option<String> {
    let is_it = match json {
        Value::Array(items) => {
            return items
                .iter()
                .enumerate()
                .find_map(|(at, item)| Some(format!("[{at}]{}", path_to(item, key, text, name)?)));
        }
        Value::Object(fields) => {
            return fields.iter().find_map(|(key, field)| Some(format!(".{key}{}", path_to(field, key, text, name)?)));
        }
        Value::String(own) => own == text && name.map_or(text.len() >= MIN_DISTINCT_BYTES, |name| name == key),
        Value::Number(own) => own.as_f64() == text.parse().ok() && name == Some(key),
        _ => false,
    };
    is_it.then(String::new)
}
