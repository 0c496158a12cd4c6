//! A virtual authenticator for one page, which answers passkey prompts with no person present.

use parking_lot::Mutex;
use tabscope_cdp::web_authn::{AddVirtualAuthenticator, Disable, Enable, GetCredentials, SetUserVerified};
use tabscope_page::Page;

use crate::{Attempt, Result};

pub use tabscope_cdp::web_authn::AuthenticatorOptions as Authenticator;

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
        count = session.call(GetCredentials { authenticator_id: id.clone() }).await?.credentials.len();
        let is_same_device =
            |it: &Authenticator| *it == Authenticator { is_user_verified: it.is_user_verified, ..earlier };
        if let Some(wanted) = wanted.filter(is_same_device) {
            session
                .call(SetUserVerified { authenticator_id: id.clone(), is_user_verified: wanted.is_user_verified })
                .await?;
            *current.0.lock() = Some((id, wanted));
            return Ok(Credentials::Kept(count));
        }
    }
    *current.0.lock() = None;
    session.call(Disable {}).await?;
    if let Some(wanted) = wanted {
        session.call(Enable { enable_ui: false }).await?;
        let added = session.call(AddVirtualAuthenticator { options: wanted }).await;
        let added = added.map_err(|error| {
            // With no authenticator at all, the page's prompts would wait for ever.
            session.call(Disable {}).ignore();
            Attempt::AddAuthenticator.failed(error)
        })?;
        *current.0.lock() = Some((added.authenticator_id, wanted));
    }
    Ok(Credentials::Dropped(count))
}
