//! A reply while a call fills it, and as a front end gets it.

use serde_json::{Map, Value};
use tabscope_browser::snapshot::Change;
use tabscope_reply::Reply;

use crate::failure::{Explained, FailureKind};

#[derive(Default)]
pub struct Answer {
    pub reply: Reply,
    pub images: Vec<Image>,
    pub failure: Option<Explained>,
    /// Lines that end the message.
    pub notes: Vec<String>,
    /// For the effects.
    pub changes: Vec<Change>,
    /// The message already says where the page went.
    pub told_arrival: bool,
    /// The reply lists these itself.
    pub told_errors: bool,
    pub told_requests: bool,
}

pub struct Image {
    pub mime_type: String,
    pub base64: String,
}

pub struct Output {
    pub text: String,
    pub images: Vec<Image>,
    pub structured: Map<String, Value>,
    pub is_error: bool,
    pub error_kind: FailureKind,
}

impl Output {
    pub(crate) fn cancelled() -> Self {
        const CAUSE: &str = "The call was cancelled.";
        Self {
            text: format!("Error: {CAUSE}"),
            images: Vec::new(),
            structured: Map::from_iter([("errorMessage".to_owned(), CAUSE.into())]),
            is_error: true,
            error_kind: FailureKind::Other,
        }
    }
}
