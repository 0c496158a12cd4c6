//! Turns what frameworks send into the data that it carries.
//!
//! The result is written like JSON, and elements like markup. So each value stands right after its name, where the
//! masker looks for it. A string is written whole or not at all, since half a secret could not be recognised.

mod data;
mod devalue;
mod flight;
mod print;
mod sveltekit;
mod turbo_stream;
mod walk;

use print::print;
use walk::Walk;

/// A larger body is not decoded.
const MAX_BODY_BYTES: usize = 8 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// React's rows, which also carry the result of a server action.
    ServerComponents,
    /// What a page sends to a server action.
    ActionArguments,
    /// Of React Router and Remix.
    TurboStream,
    /// The data of a page, or the result of a form action, with devalue within.
    SvelteKit,
    /// As Nuxt sends it.
    Devalue,
}

impl Format {
    /// What a request's body may be, given a test for the request's headers.
    pub fn of_request(has_header: impl Fn(&str) -> bool) -> Option<Self> {
        ["next-action", "rsc-action-id"].into_iter().any(has_header).then_some(Self::ActionArguments)
    }

    /// What an answer may be. A static host does not know the frameworks' types, so the request counts too.
    pub fn of_response(url: &str, mime_type: &str, has_request_header: impl Fn(&str) -> bool) -> Option<Self> {
        let path = url.split(['?', '#']).next()?;
        match mime_type {
            "text/x-component" => Some(Self::ServerComponents),
            "text/x-script" | "text/x-turbo" => Some(Self::TurboStream),
            _ if has_request_header("rsc") => Some(Self::ServerComponents),
            _ if path.ends_with(".data") => Some(Self::TurboStream),
            _ if path.ends_with("__data.json") || has_request_header("x-sveltekit-action") => Some(Self::SvelteKit),
            _ if path.ends_with("/_payload.json") => Some(Self::Devalue),
            _ => None,
        }
    }

    /// The data in a body, or `None` if it is not of this format. The work is linear in the body's size.
    pub fn decode(self, body: &[u8]) -> Option<String> {
        if body.len() > MAX_BODY_BYTES {
            return None;
        }
        let walk = &mut Walk::for_body(body.len());
        let parts = match self {
            Self::ServerComponents => flight::decode_answer(body, walk)?,
            Self::ActionArguments => vec![flight::decode_arguments(body, walk)?.into()],
            Self::TurboStream => vec![turbo_stream::decode(body, walk)?.into()],
            Self::SvelteKit => sveltekit::decode(body, walk)?,
            Self::Devalue => {
                vec![devalue::decode(&serde_json::from_slice(body).ok()?, &Default::default(), walk)?.into()]
            }
        };
        Some(print(&parts, walk.errors()))
    }
}
