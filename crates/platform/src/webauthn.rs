//! A virtual authenticator for one page, which answers passkey prompts with no person present.

use parking_lot::Mutex;
use serde::Serialize;
use serde_json::{Value, json};
use tabscope_browser::{Page, Result};

use crate::explain;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Authenticator {
    pub protocol: &'static str,
    pub transport: &'static str,
    pub has_resident_key: bool,
    pub has_user_verification: bool,
    pub is_user_verified: bool,
}

/// What became of the credentials of the page's earlier authenticator.
pub enum Credentials {
    Kept(usize),
    Dropped(usize),
}

/// With its id in the protocol.
#[derive(Default)]
struct Current(Mutex<Option<(String, Authenticator)>>);

pub fn current(page: &Page) -> Option<Authenticator> {
    page.slot::<Current>().0.lock().as_ref().map(|(_, authenticator)| *authenticator)
}

/// `None` gives the page its real authenticators back.
pub async fn configure(page: &Page, wanted: Option<Authenticator>) -> Result<Credentials> {
    let (session, current) = (page.session()?, page.slot::<Current>());
    let earlier = current.0.lock().clone();
    let mut count = 0;
    if let Some((id, earlier)) = earlier {
        let held: Value = session.call("WebAuthn.getCredentials", json!({"authenticatorId": id})).await?;
        count = held["credentials"].as_array().map_or(0, Vec::len);
        let is_same_device =
            |it: &Authenticator| *it == Authenticator { is_user_verified: it.is_user_verified, ..earlier };
        if let Some(wanted) = wanted.filter(is_same_device) {
            let params = json!({"authenticatorId": id, "isUserVerified": wanted.is_user_verified});
            session.run("WebAuthn.setUserVerified", params).await?;
            *current.0.lock() = Some((id, wanted));
            return Ok(Credentials::Kept(count));
        }
    }
    *current.0.lock() = None;
    session.run("WebAuthn.disable", json!({})).await?;
    if let Some(wanted) = wanted {
        session.run("WebAuthn.enable", json!({"enableUI": false})).await?;
        let added = session.call::<Value>("WebAuthn.addVirtualAuthenticator", json!({"options": wanted})).await;
        let added = added.map_err(|error| {
            // With no authenticator at all, the page's prompts would wait for ever.
            session.send("WebAuthn.disable", json!({}));
            explain(error, "add that authenticator", "The page has no virtual one now. Try other options.")
        })?;
        *current.0.lock() = Some((added["authenticatorId"].as_str().unwrap_or_default().to_owned(), wanted));
    }
    Ok(Credentials::Dropped(count))
}
