//! Saves and loads what keeps a person signed in: cookies, web storage and IndexedDB.

use std::sync::Arc;

use futures::future::join_all;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tabscope_cdp::indexed_db::DeleteDatabase;
use tabscope_cdp::network::GetAllCookies;
use tabscope_injected as js;
use tabscope_model::{Reveal, Role, Untrusted};
use tabscope_page::world;
use tabscope_page::{Browser, Page, witness};

use super::format::{Cookie, SavedState, Stored};
use super::scratch::ScratchTab;
use super::tally::{Omission, Tally};
use super::visits::{self, web_url};
use crate::error::{Error, Result};

/// Gives the state from which a new browser context starts, or what is wrong with its file.
pub type StateReader = Arc<dyn Fn() -> Result<SavedState, String> + Send + Sync>;

const MAX_WITNESSED_BYTES: usize = 256 << 10;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Reading {
    stored: Stored,
    /// The kinds of value for which the format has no place.
    lost: Vec<Untrusted>,
    has_files: bool,
}

/// Of the sites that the page's browser context has used.
pub async fn save(page: &Arc<Page>) -> Result<(SavedState, Tally)> {
    visits::note(page, &page.url().reveal(), true);
    page.frames().iter().for_each(|frame| visits::note(page, &frame.url().reveal(), false));
    let visits = visits::update(page, |visits| visits.clone());
    let mut cookies = all_cookies(page).await?;
    cookies.retain(|cookie| visits.gets_cookies_of(&cookie.domain));
    let mut tally = Tally { cookies: cookies.len(), ..Tally::default() };
    let (mut state, mut scratch) = (SavedState { cookies, ..SavedState::default() }, None);
    for origin in &visits.origins {
        let Some(shown) = document_of(page, origin, &mut scratch, &mut tally).await? else { continue };
        let Reading { mut stored, lost, has_files } = with_storage(&shown, js::read_storage_as_text(origin)).await?;
        if !Arc::ptr_eq(&shown, page) {
            stored.session_entries.clear();
        }
        if has_files {
            tally.omissions.push(Omission::Files(origin.clone()));
        }
        if !lost.is_empty() {
            tally.omissions.push(Omission::Records { origin: origin.clone(), holding: lost });
        }
        if stored.entries.len() + stored.session_entries.len() + stored.databases.len() > 0 {
            tally.add(&stored);
            state.origins.push(stored);
        }
    }
    witness_state(page, &state);
    Ok((state, tally))
}

/// Sets what the state has, in place of anything of the same name. The rest stays.
pub async fn load(page: &Arc<Page>, state: &SavedState) -> Result<Tally> {
    let tally = load_state_with(page, state, None).await?;
    super::session::accept(page).await?;
    Ok(tally)
}

async fn load_state_with(page: &Arc<Page>, state: &SavedState, mut scratch: Option<ScratchTab>) -> Result<Tally> {
    witness_state(page, state);
    let mut tally = load_cookies(page, &state.cookies).await?;
    if !state.credentials.is_empty() {
        tally.omissions.push(Omission::Passkeys(state.credentials.len()));
    }
    for stored in &state.origins {
        let origin = web_url(&stored.origin).map(|url| url.origin().ascii_serialization()).unwrap_or_default();
        if origin.is_empty() {
            tally.omissions.push(Omission::NotAnOrigin((&stored.origin).into()));
            continue;
        }
        let Some(shown) = document_of(page, &origin, &mut scratch, &mut tally).await? else { continue };
        for database in &stored.databases {
            // Unlike a script, the browser does not wait for the app to close its connections.
            let delete = DeleteDatabase { security_origin: origin.clone(), database_name: database.name.clone() };
            shown.session()?.call(delete).await?;
        }
        let argument = json!({"origin": origin, "localStorage": stored.entries, "sessionStorage": stored.session_entries, "indexedDB": stored.databases});
        with_storage::<bool>(&shown, js::write_storage_from_text(&argument.to_string())).await?;
        if !stored.session_entries.is_empty() {
            super::session::offer(page, &origin, &stored.session_entries, Arc::ptr_eq(&shown, page));
        }
        if !stored.opfs.is_empty() {
            tally.omissions.push(Omission::Files(origin.clone()));
        }
        visits::note(page, &origin, true);
        tally.add(stored);
    }
    Ok(tally)
}

async fn load_cookies(page: &Page, cookies: &[Cookie]) -> Result<Tally> {
    let (expired, fresh): (Vec<_>, Vec<_>) = cookies.iter().partition(|cookie| cookie.has_expired());
    let session = page.session()?;
    // The browser drops some cookies without a refusal, so the outcome is read back instead.
    join_all(fresh.iter().map(|cookie| session.call(cookie.setter()))).await;
    let now = all_cookies(page).await?;
    let (set, refused): (Vec<_>, Vec<_>) = fresh.iter().partition(|it| now.iter().any(|own| own.is_same_as(it)));
    visits::update(page, |visits| {
        set.iter().for_each(|it: &&Cookie| visits.add_host(it.domain.trim_start_matches('.')))
    });
    let mut tally = Tally { cookies: set.len(), ..Tally::default() };
    tally.omit_cookies(&expired, Omission::ExpiredCookies);
    tally.omit_cookies(&refused, Omission::RefusedCookies);
    Ok(tally)
}

async fn all_cookies(page: &Page) -> Result<Vec<Cookie>> {
    Ok(page.session()?.call(GetAllCookies {}).await?.cookies.into_iter().map(Cookie::from).collect())
}

/// This page or a scratch tab, showing a document of `origin`. `None` if the guards rule that out.
async fn document_of(
    page: &Arc<Page>,
    origin: &str,
    scratch: &mut Option<ScratchTab>,
    tally: &mut Tally,
) -> Result<Option<Arc<Page>>> {
    let own: String = world::call(page, &page.main_frame()?, js::document_origin()).await?;
    if own == origin {
        return Ok(Some(page.clone()));
    } else if page.chrome().policy().check_navigation(origin).is_err() {
        tally.omissions.push(Omission::RuledOut(origin.into()));
        return Ok(None);
    }
    let tab = match scratch.take() {
        Some(tab) => tab,
        None => ScratchTab::open(page.browser(), page.chrome().context_parameter(page.context_id()).await?).await?,
    };
    Ok(Some(scratch.insert(tab).enter(origin).await?.clone()))
}

/// For a call that gives the JSON of a `Result`.
async fn with_storage<T: DeserializeOwned>(page: &Page, call: js::Call) -> Result<T> {
    let answer: String = world::call(page, &page.main_frame()?, call).await?;
    let failure = |why| Error::Storage { url: page.url(), why };
    match serde_json::from_str::<Result<T, Untrusted>>(&answer) {
        Ok(result) => result.map_err(|why| failure(Some(why))),
        Err(_) => Err(failure(None)),
    }
}

/// A page may show the file, or any value of it.
fn witness_state(page: &Page, state: &SavedState) {
    for Cookie { name, value, http_only, .. } in &state.cookies {
        let role = Role::Cookie { name: name.as_str().into(), is_http_only: *http_only };
        witness::tell(page, &Untrusted::with_role(value, role));
    }
    let is_small = |text: &str| text.len() <= MAX_WITNESSED_BYTES;
    for stored in &state.origins {
        for entry in stored.entries.iter().chain(&stored.session_entries).filter(|entry| is_small(&entry.value)) {
            witness::tell(page, &Untrusted::with_role(&entry.value, Role::Field(entry.name.as_str().into())));
        }
        let stores = stored.databases.iter().flat_map(|database| &database.stores).map(Value::to_string);
        stores.filter(|text| is_small(text)).for_each(|text| witness::tell(page, &text.into()));
    }
}

/// Gives a new context a saved state. `context_id` is `None` for the default one.
pub(crate) async fn start_context(
    browser: &Arc<Browser>,
    context_id: Option<String>,
    read: StateReader,
) -> Result<Vec<Omission>> {
    let state = tokio::task::spawn_blocking(move || read()).await.map_err(|_| tabscope_chrome::Error::BrowserGone)?;
    let state = state.map_err(Error::StateFile)?;
    let scratch = ScratchTab::open(browser, context_id).await?;
    Ok(load_state_with(&scratch.0.clone(), &state, Some(scratch)).await?.omissions)
}
