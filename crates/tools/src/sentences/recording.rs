//! What a recorded page's replies say of the recording.

use tabscope_page::Page;
use tabscope_recording::{Obstacle, Untouched};
use tabscope_reply::{Untrusted, phrase};

use crate::names::NAVIGATE_PAGE;

const MAX_NAMED: usize = 3;

/// One line for each reason.
pub fn untouched(all: &[Untouched]) -> Vec<Untrusted> {
    let mut obstacles: Vec<Obstacle> = Vec::new();
    all.iter().for_each(|it| obstacles.extend(Some(it.obstacle).filter(|new| !obstacles.contains(new))));
    let line = |obstacle: Obstacle| {
        let urls: Vec<_> = all.iter().filter(|it| it.obstacle == obstacle).map(|it| it.url.clip(150)).collect();
        let more = if urls.len() > MAX_NAMED { format!(" and {} more", urls.len() - MAX_NAMED) } else { String::new() };
        let (what, why) = match obstacle {
            Obstacle::Minified => ("", "it is minified or a vendor's, and has no source map"),
            Obstacle::OtherSite => ("", "it comes from another site"),
            Obstacle::Pinned => ("", "an integrity attribute or a content security policy has its hash"),
            Obstacle::Unparsable => ("", "it could not be parsed"),
            Obstacle::OddText => ("", "it is not in UTF-8, or holds a vertical tab or the name $t$"),
            Obstacle::TooLarge => ("", "it has more than 40 MB"),
            Obstacle::NotFetched => ("", "a service worker, a cache or a mock answered for it"),
            Obstacle::Streamed => ("any inline script of ", "the server streams that document"),
            Obstacle::NotLocal => (
                "any inline script of ",
                "that document is not on localhost, is sandboxed, or is a frame of another origin",
            ),
        };
        phrase!("Not recorded: {what}{}{more}, as {why}.", Untrusted::join(urls.into_iter().take(MAX_NAMED), ", "))
    };
    obstacles.into_iter().map(line).collect()
}

/// For a reply whose figures come from the page's code.
pub fn distortion(page: &Page) -> Option<Untrusted> {
    tabscope_recording::is_recorded(page).then(|| {
        phrase!(
            "This page's calls are recorded, which adds time and memory, and moves the columns of its code. For true \
             figures, reload it by {NAVIGATE_PAGE} with recordCalls: false."
        )
    })
}
