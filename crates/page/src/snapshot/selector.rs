//! Finds elements by a CSS selector, in every frame and open shadow root.

use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use tabscope_injected as js;
use tabscope_model::{Untrusted, phrase};
use tabscope_outline::{Key, Line, NodeId};
use tokio::time::timeout;

use super::candidates::{MAX_CANDIDATES, Matches, listed};
use super::matching::resembling;
use super::mirror::with_mirror;
use crate::{Error, Page, Result, frames, world};

const FRAME_TIMEOUT: Duration = Duration::from_secs(2);

pub(super) async fn selected(page: &Page, root: &Arc<Line>, selector: &str) -> Result<Matches> {
    let frames = frames::readable(page);
    let select = |frame| {
        world::call::<Option<Vec<(NodeId, Untrusted)>>>(page, frame, js::select_nodes(selector, MAX_CANDIDATES))
    };
    let answers = join_all(frames.iter().map(|frame| timeout(page.stretch(FRAME_TIMEOUT), select(frame)))).await;
    let wanted = phrase!("css={}", Untrusted::from(selector).clip(200));
    let (mut lines, mut hints) = (Vec::new(), Vec::new());
    for (frame, answer) in frames.iter().zip(answers) {
        let Ok(Ok(found)) = answer else { continue };
        let invalid = || Error::InvalidSelector(wanted.clone());
        for (node, markup) in found.ok_or_else(invalid)? {
            let key = Key { document: frame.document, node, part: 0 };
            let line = root.descendants().find(|(line, _)| line.key == key).map(|(line, _)| line.clone());
            let is_shown = line.is_some() || with_mirror(page, frame, |mirror| mirror.shows(node));
            hints.push(phrase!(" <{}>{}", markup, if is_shown { "" } else { " invisible" }));
            lines.push(line.unwrap_or_else(|| Line::unlisted(frame.document, node)));
        }
    }
    Ok(Matches { hints, ..listed(page, lines.iter().collect(), wanted) })
}

/// Those that the end or the start of the selector matches, or else lines that share its words.
pub(super) async fn nearly_selected(page: &Page, root: &Arc<Line>, selector: &str) -> Result<Matches> {
    let wanted = phrase!("css={}", Untrusted::from(selector).clip(200));
    let selector = selector.trim();
    let last = selector.rsplit([' ', '>', '+', '~']).next().unwrap_or_default();
    let start = selector.rfind([' ', '>', '.', '#', '[', ':']).map_or("", |at| &selector[..at]);
    for part in [last, start].into_iter().filter(|part| !part.is_empty() && *part != selector) {
        if let Some(matches) = selected(page, root, part).await.ok().filter(|matches| !matches.nodes.is_empty()) {
            return Ok(Matches { wanted, ..matches });
        }
    }
    let words: Vec<_> = selector.split(|it: char| !it.is_alphabetic()).filter(|word| word.len() > 2).collect();
    let mut lines = resembling(root, "", &words.join(" "));
    if lines.is_empty() {
        lines.extend(root.descendants().map(|(line, _)| line).filter(|line| line.interactive).take(MAX_CANDIDATES));
    }
    Ok(listed(page, lines, wanted))
}
