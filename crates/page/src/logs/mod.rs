//! What a page has logged and fetched.

mod bodies;
mod entries;

pub use bodies::{Body, NoBody, request_body, response_body};
pub use entries::{
    build_error, catch_up, document_request, document_start, documents_left, is_current_message,
    may_lack_first_requests, message, messages, request, request_by_protocol_id, requests, session_of, set_build_error,
};
pub use tabscope_model::{
    Affected, Argument, BlockedCookie, Digest, Direction, Failure, Headers, Kept, Message, Request,
};
pub use tabscope_payload::Format;
