//! A reply while a call fills it, and as a front end gets it.

use serde_json::{Map, Value};
use tabscope_page::action::Observed;
use tabscope_page::snapshot::Change;
use tabscope_reply::Reply;

use crate::failure::{Explained, FailureKind};

#[derive(Default)]
pub struct Answer {
    pub reply: Reply,
    pub images: Vec<Image>,
    pub failure: Option<Explained>,
    /// Lines that end the message.
    pub notes: Vec<String>,
    /// The lines that the call changed, if they could be read.
    pub changes: Option<Vec<Change>>,
    pub observed: Observed,
    /// The call gave input, so it is news if nothing came of that.
    pub tells_no_change: bool,
    /// The call read the page, so it is news if an edit is not yet in.
    pub has_read_page: bool,
    /// The reply has a whole snapshot.
    pub shows_page: bool,
    /// The message already says where the page went.
    pub told_arrival: bool,
    /// The msgids and reqids that the reply lists itself.
    pub told_messages: Vec<u32>,
    pub told_requests: Vec<u32>,
    /// The reqids whose work on the server it shows.
    pub told_work: Vec<u32>,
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
