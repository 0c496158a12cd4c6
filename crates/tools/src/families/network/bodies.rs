//! A request's or an answer's body in a reply: shown, decoded or saved.

use tabscope_page::logs::{self, Body, Format, Request};
use tokio::time::timeout;

use crate::files::Destination;
use crate::prelude::*;

const MAX_BODY: usize = 10_000;
/// A body may have to come from a page that is stuck.
const BODY_TIMEOUT: Duration = Duration::from_secs(12);

pub enum Shown {
    Content(Untrusted),
    /// The data that it carries.
    Decoded(Format, Untrusted),
    /// Our own words about it.
    Note(Untrusted),
}

impl Serialize for Shown {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (Self::Content(text) | Self::Decoded(_, text) | Self::Note(text)) = self;
        text.serialize(serializer)
    }
}

impl Shown {
    pub fn decoded_from(&self) -> Option<&'static str> {
        let Self::Decoded(format, _) = self else { return None };
        Some(match format {
            Format::ServerComponents => "React's server components",
            Format::ActionArguments => "a server action's arguments",
            Format::TurboStream => "turbo-stream",
            Format::SvelteKit | Format::Devalue => "devalue",
        })
    }

    /// `whose` is "Request" or "Response".
    pub fn render(&self, whose: &str, out: &mut Text) {
        out.line(format_args!("### {whose} Body"));
        if let Some(format) = self.decoded_from() {
            let has_elements = matches!(self, Self::Decoded(Format::ServerComponents, _));
            let left_out = if has_elements { ", without classes, styles and the router's parts" } else { "" };
            out.line(format_args!(
                "Decoded from {format}{left_out}; {}FilePath saves the raw body.",
                whose.to_lowercase()
            ));
        }
        match self {
            Self::Content(text) | Self::Decoded(_, text) => out.block("", text.clone()),
            Self::Note(note) => out.line(note),
        }
    }
}

pub async fn show_body(
    cx: &Cx,
    request: &Request,
    whose: &str,
    exists: bool,
    fetch: impl Future<Output = Result<Body, logs::NoBody>>,
    path: Option<Destination>,
) -> Result<Option<Shown>> {
    let body = match exists {
        true => timeout(BODY_TIMEOUT, fetch)
            .await
            .map_or(Err("the page is not responding"), |it| it.map_err(crate::sentences::no_body)),
        false if path.is_none() => return Ok(None),
        false => Err("there is none"),
    };
    let lower = whose.to_lowercase();
    Ok(Some(match (body, path) {
        (Err(why), Some(_)) => return Err(Failure::new(phrase!("The {lower} body was not saved: {}.", why))),
        (Err(why), None) => Shown::Note(phrase!("<{whose} body not available: {}>", why)),
        (Ok(body), Some(destination)) => {
            let size = body.size();
            let path = cx.save(&destination, move |file| body.save(file)).await?;
            Shown::Note(phrase!("Saved to {} ({size} bytes).", path.display()))
        }
        (Ok(body), None) => content_of(&body, request, &lower),
    }))
}

fn content_of(body: &Body, request: &Request, whose: &str) -> Shown {
    if let Some((format, text)) = body.decoded(request) {
        return Shown::Decoded(format, text.clip_with(MAX_BODY, "... <truncated>"));
    }
    match (body.text(), body.size()) {
        (Some(text), _) if text.is_empty() => Shown::Note("<empty>".into()),
        (Some(text), size) => Shown::Content(
            text.clip_with(MAX_BODY, format!("... <truncated>\n({size} bytes in all; {whose}FilePath saves them)")),
        ),
        (None, size) => Shown::Note(phrase!("<binary data, {size} bytes; {whose}FilePath saves them>")),
    }
}
