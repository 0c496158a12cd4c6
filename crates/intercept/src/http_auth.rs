//! Answers one origin's HTTP authentication.

use std::collections::VecDeque;

use parking_lot::Mutex;
use tabscope_cdp::fetch::{AuthRequired, ChallengeResponse, ContinueWithAuth, RequestPaused};
use tabscope_cdp::{Event, Session};
use tabscope_page::Page;

/// A request that is challenged again has the wrong password, and is not answered twice.
const MAX_ANSWERED: usize = 500;

#[derive(Default)]
struct SignIn(Mutex<Option<Account>>);

#[derive(Clone)]
struct Account {
    user: String,
    password: String,
    /// `None` until a page that had no origin navigates.
    origin: Option<String>,
    answered: VecDeque<String>,
}

pub(crate) fn set(page: &Page, user_and_password: Option<(String, String)>) {
    let account = |(user, password)| Account { user, password, origin: page.origin(), answered: VecDeque::new() };
    *page.slot::<SignIn>().0.lock() = user_and_password.map(account);
}

/// Those that have no origin yet are for one that the caller opens, not a page.
pub(crate) fn inherit(page: &Page, opener: &Page) {
    let account = opener.slot::<SignIn>().0.lock().clone();
    *page.slot::<SignIn>().0.lock() = account.filter(|it| it.origin.is_some());
}

pub(crate) fn is_set(page: &Page) -> bool {
    page.slot::<SignIn>().0.lock().is_some()
}

pub(crate) fn pin_origin(page: &Page, paused: &RequestPaused) {
    let is_navigation = paused.resource_type == "Document" && paused.frame_id == page.target_id();
    if let Some(account) = page.slot::<SignIn>().0.lock().as_mut().filter(|it| is_navigation && it.origin.is_none()) {
        account.origin = url::Url::parse(&paused.request.url).ok().map(|url| url.origin().ascii_serialization());
    }
}

pub(crate) fn on_auth_required(page: &Page, session: &Session, event: Event) {
    let Some(AuthRequired { request_id, auth_challenge: challenge }) = event.parse() else { return };
    let sign_in = page.slot::<SignIn>();
    let mut account = sign_in.0.lock();
    let is_own = |it: &&mut Account| challenge.source != "Proxy" && it.origin.as_ref() == Some(&challenge.origin);
    let auth_challenge_response = match account.as_mut().filter(is_own).filter(|it| !it.answered.contains(&request_id))
    {
        Some(account) => {
            account.answered.push_back(request_id.clone());
            account.answered.drain(..account.answered.len().saturating_sub(MAX_ANSWERED));
            let (username, password) = (Some(account.user.clone()), Some(account.password.clone()));
            ChallengeResponse { response: "ProvideCredentials", username, password }
        }
        None => ChallengeResponse { response: "CancelAuth", username: None, password: None },
    };
    session.call(ContinueWithAuth { request_id, auth_challenge_response }).ignore();
}
