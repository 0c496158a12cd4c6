//! A line of a logger that writes JSON, such as pino, winston, zap, slog or structlog.

use serde_json::Value;

use crate::entry::{Level, RequestLine};
use crate::{access, level};

pub struct Record {
    pub level: Option<Level>,
    pub message: Option<String>,
    pub stack: Option<String>,
    pub request: Option<RequestLine>,
}

const LEVELS: &[&str] = &["/level", "/severity", "/levelname", "/log.level", "/lvl"];
const MESSAGES: &[&str] = &["/msg", "/message", "/event"];
const ERRORS: &[&str] = &["/err/message", "/error/message", "/err", "/error"];
const STACKS: &[&str] =
    &["/err/stack", "/error/stack", "/stack", "/stack_trace", "/stacktrace", "/exception", "/exc_info"];
const METHODS: &[&str] = &["/req/method", "/request/method", "/method"];
const PATHS: &[&str] = &["/req/url", "/request/url", "/request/uri", "/url", "/uri", "/path"];
const STATUSES: &[&str] = &["/res/statusCode", "/statusCode", "/status", "/status_code"];

pub fn read(line: &str) -> Option<Record> {
    let value: Value = line.starts_with("{\"").then(|| serde_json::from_str(line).ok())??;
    let text = |keys: &[&str]| keys.iter().find_map(|key| value.pointer(key)?.as_str());
    let number = |keys: &[&str]| keys.iter().find_map(|key| value.pointer(key)?.as_u64());
    let level = text(LEVELS).and_then(level::of_name).or(number(LEVELS).and_then(of_number));
    let message = match (text(MESSAGES), text(ERRORS)) {
        (Some(message), Some(error)) if !message.contains(error) => Some(format!("{message}: {error}")),
        (message, error) => message.or(error).map(String::from),
    };
    let status = number(STATUSES).and_then(|status| status.try_into().ok());
    // A request's own logger names the request in every line, so only a line with a status is the access log's.
    let request = text(METHODS).zip(text(PATHS)).filter(|_| status.is_some());
    Some(Record {
        level,
        message: message.filter(|_| level.is_some()),
        stack: text(STACKS).map(String::from),
        request: request.map(|(method, path)| access::request(method, path, status)),
    })
}

/// The numbers of pino and bunyan.
fn of_number(number: u64) -> Option<Level> {
    match number {
        10..40 => Some(Level::Log),
        40..50 => Some(Level::Warning),
        50..=60 => Some(Level::Error),
        _ => None,
    }
}
