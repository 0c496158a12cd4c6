//! Rewrites a script of the app's on its way to the page.

use std::sync::Arc;
use std::time::Duration;

use tabscope_cdp::Session;
use tabscope_cdp::fetch::{FulfillRequest, RequestPaused};
use tabscope_model::Reveal;
use tabscope_page::{Page, logs};
use tabscope_scripts::{Sources, paths};
use tabscope_source::rewrite::{Rewrite, is_minified, own_url};
use tabscope_source::{Owner, is_asset, is_library, map_reference};
use tokio::time::timeout;
use url::Url;

use crate::cache::{self, Rewritten};
use crate::responses::{self, header, obstacle_of};
use crate::state::{MAX_REMEMBERED, Obstacle, note_untouched, state};

/// The script waits this long for its map, which tells the app's code from that of libraries.
const MAP_TIMEOUT: Duration = Duration::from_secs(5);
const DOCUMENT_TIMEOUT: Duration = Duration::from_millis(500);

pub(crate) fn may_be_apps(url: &str) -> bool {
    !is_library(url) && !is_asset(url) && !url.starts_with("chrome")
}

pub(crate) async fn edit(page: Arc<Page>, session: Session, paused: RequestPaused) -> Option<FulfillRequest> {
    let url = &paused.request.url;
    // A worker's script has no type of its own. That of a service worker would be stored as we serve it.
    let is_script =
        paused.resource_type == "Script" || header(&paused, "content-type").is_some_and(|it| it.contains("script"));
    if !is_script
        || paused.response_status_code != Some(200)
        || paused.request.header("service-worker").is_some()
        || !may_be_apps(url)
    {
        return None;
    }
    {
        let state = state(&page);
        let seen = &mut state.lock().seen;
        if seen.len() < MAX_REMEMBERED {
            seen.insert(url.clone());
        }
    }
    let body = responses::body(&session, &paused).await?;
    let text =
        rewritten(&page, &session, &paused, &body).await.inspect_err(|it| note_untouched(&page, url, *it)).ok()?;
    let text = text.served_to(&page)?;
    Sources::of(&page).note_replaced(url, paused.network_id.as_deref(), text.clone());
    // The memory cache must not hand it to a page that is not recorded. The HTTP cache lies before us.
    Some(responses::with_body(&paused, text.as_bytes(), Some(("Cache-Control", "no-store"))))
}

async fn rewritten(
    page: &Arc<Page>,
    session: &Session,
    paused: &RequestPaused,
    body: &[u8],
) -> Result<Rewritten, Obstacle> {
    let (url, code) = (&paused.request.url, responses::text_of(body)?);
    read_document_for_digests(page).await;
    responses::learn_digests(page, code);
    if responses::is_pinned(page, code) {
        return Err(Obstacle::Pinned);
    }
    if is_of_other_site(page, url) {
        return Err(Obstacle::OtherSite);
    }
    let reference = header(paused, "sourcemap").or(header(paused, "x-sourcemap")).or_else(|| map_reference(code));
    rewrite_with_map(page, session, url, code, reference.unwrap_or_default()).await
}

/// `reference` is the address of the script's map, or empty.
pub(crate) async fn rewrite_with_map(
    page: &Arc<Page>,
    session: &Session,
    url: &str,
    code: &str,
    reference: &str,
) -> Result<Rewritten, Obstacle> {
    let key = cache::key_of(url, code);
    if let Some(known) = cache::find(page, &key) {
        return Ok(known);
    }
    let map = timeout(MAP_TIMEOUT, Sources::of(page).source_map(session, url, reference));
    let map = map.await.ok().flatten();
    // A bundle of evaluated modules has long lines too, and each module has its own name.
    if map.is_none() && own_url(code).is_none() && (is_minified(code) || Owner::likely(url).is_library()) {
        return Err(Obstacle::Minified);
    }
    let (page, url, code) = (page.clone(), url.to_owned(), Arc::<str>::from(code));
    let rewrite = move || {
        let has_own_code = map.as_ref().is_none_or(|map| map.files().iter().any(|file| !file.owner.is_library()));
        let rewrite = match has_own_code {
            true => {
                Rewrite::of_script(&url, code.clone(), map, Sources::of(&page).inline_maps()).map_err(obstacle_of)?
            }
            false => Rewrite::default(),
        };
        Ok(cache::add(&page, key, rewrite, &code))
    };
    tokio::task::spawn_blocking(rewrite).await.unwrap_or(Err(Obstacle::Unparsable))
}

/// A document that was passed on unread may pin scripts too. The network log has as much of it as has come.
async fn read_document_for_digests(page: &Page) {
    let turn = page.slot::<DocumentReading>();
    let _turn = turn.0.lock().await;
    if std::mem::take(&mut state(page).lock().has_unread_document)
        && let Some(request) = logs::document_request(page)
        && let Ok(Ok(body)) = timeout(DOCUMENT_TIMEOUT, logs::response_body(page, &request)).await
        && let Some(html) = body.text()
    {
        responses::learn_digests_of_document(page, &html.reveal());
    }
}

#[derive(Default)]
struct DocumentReading(tokio::sync::Mutex<()>);

/// Such a script is an advertiser's or a library's. A development server on this machine never is.
fn is_of_other_site(page: &Page, url: &str) -> bool {
    let site_of = |url: &str| {
        let url = Url::parse(url).ok().filter(|url| !paths::is_loopback(url))?;
        let labels: Vec<_> = url.host_str()?.rsplit('.').take(2).collect();
        Some(labels.join("."))
    };
    site_of(url).is_some_and(|site| site_of(&page.url().reveal()) != Some(site))
}
