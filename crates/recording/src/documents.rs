//! Rewrites the inline scripts of a document on its way to the page.

use std::sync::Arc;
use std::time::Duration;

use tabscope_cdp::Session;
use tabscope_cdp::fetch::{FulfillRequest, RequestPaused, TakeResponseBodyAsStream};
use tabscope_chrome::Stream;
use tabscope_page::{Page, permissions};
use tabscope_scripts::paths;
use tabscope_source::rewrite::{Rewrite, inline_scripts};
use tokio::time::timeout;
use url::Url;

use crate::cache;
use crate::responses::{self, header, obstacle_of};
use crate::state::{Obstacle, note_untouched, state};

/// A document of unknown length that has not ended by then is one that its server streams.
const END_TIMEOUT: Duration = Duration::from_secs(1);

pub(crate) async fn edit(page: Arc<Page>, session: Session, paused: RequestPaused) -> Option<FulfillRequest> {
    let is_redirect = paused.response_status_code.is_none_or(|status| (300..400).contains(&status) || status == 204);
    let is_download = header(&paused, "content-disposition").is_some_and(|it| it.starts_with("attachment"));
    if is_redirect || is_download || !header(&paused, "content-type")?.starts_with("text/html") {
        return None;
    }
    let policies = paused.response_headers.iter().filter(|it| it.name.eq_ignore_ascii_case("content-security-policy"));
    let is_sandboxed =
        policies.clone().any(|it| it.value.contains("sandbox") && !it.value.contains("allow-same-origin"));
    policies.for_each(|policy| responses::learn_digests(&page, &policy.value));
    let (address, url) = (&paused.request.url, Url::parse(&paused.request.url).ok()?);
    let is_main = paused.frame_id == page.target_id();
    // Chrome takes a document that we serve for one from the internet. Only a tab's own origin can be given its access
    // to this machine back.
    let is_local = url.scheme() == "file"
        || paths::is_loopback(&url)
            && !is_sandboxed
            && (is_main || page.origin() == Some(url.origin().ascii_serialization()));
    let is_whole = url.scheme() == "file" || header(&paused, "content-length").is_some();
    let body = if is_whole {
        responses::body(&session, &paused).await?
    } else {
        // The inline scripts of Next.js only carry data.
        let has_only_data = header(&paused, "vary").is_some_and(|it| it.to_lowercase().contains("rsc"));
        if has_only_data
            || !is_local
            || paused.request.method != "GET"
            || state(&page).lock().streamed.contains(address)
        {
            state(&page).lock().has_unread_document |= is_main;
            if !has_only_data {
                note_untouched(&page, address, if is_local { Obstacle::Streamed } else { Obstacle::NotLocal });
            }
            return None;
        }
        match take_body(&session, &paused).await {
            Some(body) => body,
            None => return Some(ask_again(&page, &paused)),
        }
    };
    let html = rewritten(&page, address, &body, is_local)
        .await
        .inspect_err(|it| note_untouched(&page, address, *it))
        .ok()
        .flatten();
    if html.is_none() && is_whole {
        return None;
    }
    if url.scheme() != "file" {
        permissions::allow_local_network(&page, url.origin().ascii_serialization()).await;
    }
    Some(responses::with_body(&paused, html.as_ref().map_or(&body, |it| it.as_bytes()), None))
}

/// After this, the request must be answered by us.
async fn take_body(session: &Session, paused: &RequestPaused) -> Option<Vec<u8>> {
    let taken = session.call(TakeResponseBodyAsStream { request_id: paused.request_id.clone() }).await.ok()?;
    let (mut stream, mut body) = (Stream::new(session.clone(), taken.stream), Vec::new());
    let read = async {
        while let Some(piece) = stream.next().await.ok().filter(|_| body.len() <= responses::MAX_BYTES)? {
            body.extend(piece);
        }
        Some(())
    };
    timeout(END_TIMEOUT, read).await.ok()??;
    Some(body)
}

/// A stream cannot be handed on, so the browser is sent to the same address, and that answer is left alone.
fn ask_again(page: &Page, paused: &RequestPaused) -> FulfillRequest {
    state(page).lock().streamed.insert(paused.request.url.clone());
    let redirect = responses::with_body(paused, &[], Some(("Location", &paused.request.url)));
    FulfillRequest { response_code: 307, response_phrase: "Temporary Redirect".into(), ..redirect }
}

async fn rewritten(page: &Arc<Page>, url: &str, body: &[u8], is_local: bool) -> Result<Option<Arc<str>>, Obstacle> {
    responses::learn_digests_of_document(page, &String::from_utf8_lossy(body));
    let html = responses::text_of(body)?;
    let (page, url, html) = (page.clone(), url.to_owned(), Arc::<str>::from(html));
    let rewrite = move || {
        let mut scripts = inline_scripts(&html);
        // What a development server adds to start its own client is not the app's.
        scripts.retain(|span| !html[span.clone()].contains("/@react-refresh"));
        if scripts.is_empty() {
            return Ok(None);
        } else if !is_local {
            return Err(Obstacle::NotLocal);
        }
        let count = scripts.len();
        // The parser makes each line break a line feed before the script is hashed.
        scripts.retain(|span| !responses::is_pinned(&page, &html[span.clone()].replace("\r\n", "\n")));
        if scripts.len() < count {
            note_untouched(&page, &url, Obstacle::Pinned);
        }
        let key = cache::key_of(&format!("{url} {scripts:?}"), &html);
        let known = match cache::find(&page, &key) {
            Some(known) => known,
            None => {
                cache::add(&page, key, Rewrite::of_document(&url, html.clone(), scripts).map_err(obstacle_of)?, &html)
            }
        };
        Ok(known.served_to(&page))
    };
    tokio::task::spawn_blocking(rewrite).await.unwrap_or(Err(Obstacle::Unparsable))
}
