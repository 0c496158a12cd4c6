//! Saves and loads what keeps a person signed in: cookies, web storage and IndexedDB.

mod format;
mod scratch;
mod session;
mod visits;

use std::sync::Arc;

pub use format::SavedState;
use format::{Cookie, Stored};
use futures::future::join_all;
pub(crate) use scratch::SCRATCH_URL;
use scratch::ScratchTab;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
pub(crate) use session::SeedsByContext;
use tabscope_model::{Reveal, Role, Untrusted, phrase};
pub(crate) use visits::VisitsByContext;
use visits::web_url;

use crate::cdp::indexed_db::DeleteDatabase;
use crate::cdp::network::GetAllCookies;
use crate::cdp::target::GetBrowserContexts;
use crate::page::Extension;
use crate::{Browser, Error, Page, Result};

/// Gives the state from which a new browser context starts, or what is wrong with its file.
pub type StateReader = Arc<dyn Fn() -> Result<SavedState, String> + Send + Sync>;

const SCRIPTS: Extension = Extension { name: "saved-state", scripts: &[tabscope_injected::SAVED_STATE] };
const MAX_WITNESSED_BYTES: usize = 256 << 10;

/// How much was saved or loaded, without any value.
#[derive(Default)]
pub struct Tally {
    pub cookies: usize,
    pub entries: usize,
    pub session_entries: usize,
    pub databases: usize,
    /// Those with entries or databases.
    pub origins: Vec<Untrusted>,
    /// A sentence for each thing that was left out.
    pub omissions: Vec<Untrusted>,
}

impl Tally {
    fn add(&mut self, stored: &Stored) {
        self.entries += stored.entries.len();
        self.session_entries += stored.session_entries.len();
        self.databases += stored.databases.len();
        self.origins.push((&stored.origin).into());
    }

    fn omit_files(&mut self, origin: &str, has_files: bool) {
        let sentence = || phrase!("The files of {origin} in the origin private file system (opfs) were left out.");
        self.omissions.extend(has_files.then(sentence));
    }

    fn omit_cookies(&mut self, cookies: &[&Cookie], why: &str) {
        let names = cookies.iter().take(10).map(|cookie| Untrusted::from(&cookie.name).clip(60));
        let sentence = || phrase!("Cookies {why} ({}): {}.", cookies.len(), Untrusted::join(names, ", "));
        self.omissions.extend((!cookies.is_empty()).then(sentence));
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Reading {
    stored: Stored,
    /// The kinds of value for which the format has no place.
    lost: Vec<Untrusted>,
    has_files: bool,
}

impl Page {
    /// Of the sites that the page's browser context has used.
    pub async fn save_state(self: &Arc<Self>) -> Result<(SavedState, Tally)> {
        self.note_visit(&self.address(), true);
        self.frames().iter().for_each(|frame| self.note_visit(&frame.url, false));
        let visits = self.with_visits(|visits| visits.clone());
        let mut cookies = self.all_cookies().await?;
        cookies.retain(|cookie| visits.gets_cookies_of(&cookie.domain));
        let mut tally = Tally { cookies: cookies.len(), ..Tally::default() };
        let (mut state, mut scratch) = (SavedState { cookies, ..SavedState::default() }, None);
        for origin in &visits.origins {
            let Some(page) = self.document_of(origin, &mut scratch, &mut tally).await? else { continue };
            let Reading { mut stored, lost, has_files } = page.with_storage("readStorage", json!(origin)).await?;
            stored.session_entries.retain(|_| Arc::ptr_eq(&page, self));
            tally.omit_files(origin, has_files);
            let lost = (!lost.is_empty()).then(|| Untrusted::join(lost, ", "));
            tally.omissions.extend(lost.map(|it| phrase!("Records of {origin} were left out, as they hold: {}.", it)));
            if stored.entries.len() + stored.session_entries.len() + stored.databases.len() > 0 {
                tally.add(&stored);
                state.origins.push(stored);
            }
        }
        self.witness_state(&state);
        Ok((state, tally))
    }

    /// Sets what the state has, in place of anything of the same name. The rest stays.
    pub async fn load_state(self: &Arc<Self>, state: &SavedState) -> Result<Tally> {
        let tally = self.load_state_with(state, None).await?;
        self.accept_session_entries().await?;
        Ok(tally)
    }

    async fn load_state_with(self: &Arc<Self>, state: &SavedState, mut scratch: Option<ScratchTab>) -> Result<Tally> {
        self.witness_state(state);
        let mut tally = self.load_cookies(&state.cookies).await?;
        let passkeys = || phrase!("Passkeys (credentials) were left out: {}.", state.credentials.len());
        tally.omissions.extend((!state.credentials.is_empty()).then(passkeys));
        for stored in &state.origins {
            let origin = web_url(&stored.origin).map(|url| url.origin().ascii_serialization()).unwrap_or_default();
            if origin.is_empty() {
                let given = Untrusted::from(&stored.origin).clip(100).quoted();
                tally.omissions.push(phrase!("{} is no http or https origin, and was left out.", given));
                continue;
            }
            let Some(page) = self.document_of(&origin, &mut scratch, &mut tally).await? else { continue };
            for database in &stored.databases {
                // Unlike a script, the browser does not wait for the app to close its connections.
                let delete = DeleteDatabase { security_origin: origin.clone(), database_name: database.name.clone() };
                page.session()?.call(delete).await?;
            }
            let argument = json!({"origin": origin, "localStorage": stored.entries, "sessionStorage": stored.session_entries, "indexedDB": stored.databases});
            page.with_storage::<bool>("writeStorage", argument).await?;
            if !stored.session_entries.is_empty() {
                self.offer_session_entries(&origin, &stored.session_entries, Arc::ptr_eq(&page, self));
            }
            tally.omit_files(&origin, !stored.opfs.is_empty());
            self.note_visit(&origin, true);
            tally.add(stored);
        }
        Ok(tally)
    }

    async fn load_cookies(&self, cookies: &[Cookie]) -> Result<Tally> {
        let (expired, fresh): (Vec<_>, Vec<_>) = cookies.iter().partition(|cookie| cookie.has_expired());
        let session = self.session()?;
        // The browser drops some cookies without a refusal, so the outcome is read back instead.
        join_all(fresh.iter().map(|cookie| session.call(cookie.setter()))).await;
        let now = self.all_cookies().await?;
        let (set, refused): (Vec<_>, Vec<_>) = fresh.iter().partition(|it| now.iter().any(|own| own.is_same_as(it)));
        self.with_visits(|visits| {
            set.iter().for_each(|it: &&Cookie| visits.add_host(it.domain.trim_start_matches('.')))
        });
        let mut tally = Tally { cookies: set.len(), ..Tally::default() };
        tally.omit_cookies(&expired, "that have expired");
        tally.omit_cookies(&refused, "that the browser refused");
        Ok(tally)
    }

    async fn all_cookies(&self) -> Result<Vec<Cookie>> {
        Ok(self.session()?.call(GetAllCookies {}).await?.cookies.into_iter().map(Cookie::from).collect())
    }

    /// This page or a scratch tab, showing a document of `origin`. `None` if the guards rule that out.
    async fn document_of(
        self: &Arc<Self>,
        origin: &str,
        scratch: &mut Option<ScratchTab>,
        tally: &mut Tally,
    ) -> Result<Option<Arc<Self>>> {
        let own: String = self.call_isolated(&self.main_frame()?, "() => self.origin", json!([])).await?;
        if own == origin {
            return Ok(Some(self.clone()));
        } else if self.browser().settings.policy.check_navigation(origin).is_err() {
            tally
                .omissions
                .push(phrase!("The storage of {origin} was left out, as the URL guards rule out {origin}/."));
            return Ok(None);
        }
        let tab = match scratch.take() {
            Some(tab) => tab,
            None => {
                let made = self.browser().session().call(GetBrowserContexts {}).await?.browser_context_ids;
                ScratchTab::open(self.browser(), made.into_iter().find(|id| id == self.context_id())).await?
            }
        };
        Ok(Some(scratch.insert(tab).enter(origin).await?.clone()))
    }

    /// Calls a function of `js/saved-state.js`.
    async fn with_storage<T: DeserializeOwned>(&self, function: &str, argument: Value) -> Result<T> {
        let (frame, source) = (self.main_frame()?, format!("text => answerAsText({function}, text)"));
        self.extend_world(&frame, &SCRIPTS).await?;
        let answer: String = self.call_isolated(&frame, &source, json!([argument.to_string()])).await?;
        let unreadable = |_| "it holds text that is not valid Unicode, or a value that is nested too deep".to_owned();
        serde_json::from_str::<Result<T, String>>(&answer).map_err(unreadable).flatten().map_err(|why| {
            let (url, why) = (self.url().clip(100), Untrusted::from(why).clip(300));
            Error::Other(phrase!("The storage of {} could not be saved or loaded: {}. Check that part.", url, why))
        })
    }

    /// A page may show the file, or any value of it.
    fn witness_state(&self, state: &SavedState) {
        for Cookie { name, value, http_only, .. } in &state.cookies {
            let role = Role::Cookie { name: name.as_str().into(), is_http_only: *http_only };
            self.witness(&Untrusted::with_role(value, role));
        }
        let is_small = |text: &str| text.len() <= MAX_WITNESSED_BYTES;
        for stored in &state.origins {
            for entry in stored.entries.iter().chain(&stored.session_entries).filter(|entry| is_small(&entry.value)) {
                self.witness(&Untrusted::with_role(&entry.value, Role::Field(entry.name.as_str().into())));
            }
            let stores = stored.databases.iter().flat_map(|database| &database.stores).map(Value::to_string);
            stores.filter(|text| is_small(text)).for_each(|text| self.witness(&text.into()));
        }
    }
}

impl Browser {
    /// Gives a new context the state of the settings, if they have one. `context_id` is `None` for the default one.
    pub(crate) async fn start_context(self: &Arc<Self>, context_id: Option<String>) -> Result<Vec<Untrusted>> {
        let Some(read) = self.settings.saved_state.clone() else { return Ok(Vec::new()) };
        let state = tokio::task::spawn_blocking(move || read()).await.map_err(|_| Error::BrowserGone)?;
        let state = state.map_err(|cause| Error::Start { cause, fix: "Mend that file, or save it again.".into() })?;
        let scratch = ScratchTab::open(self, context_id).await?;
        Ok(scratch.0.clone().load_state_with(&state, Some(scratch)).await?.omissions)
    }
}
