//! What a page may use without asking a person.

use parking_lot::Mutex;

use super::Page;
use crate::cdp::Session;
use crate::cdp::browser::{Permission, SetPermission};
use crate::cdp::target::GetBrowserContexts;
use crate::{Error, Result};

/// By the names of the Permissions API.
pub const PERMISSIONS: [&str; 7] =
    ["camera", "clipboard-read", "clipboard-write", "geolocation", "microphone", "midi", "notifications"];

/// The commands that take back what a page was given. They are sent when it closes, too.
#[derive(Default)]
struct Granted(Mutex<Vec<(Session, SetPermission)>>);

impl Drop for Granted {
    fn drop(&mut self) {
        self.0.get_mut().drain(..).for_each(|(session, revoke)| session.call(revoke).ignore());
    }
}

impl Page {
    /// `None` for a page that has no web address.
    pub fn origin(&self) -> Option<String> {
        let origin = url::Url::parse(&self.address()).ok()?.origin();
        origin.is_tuple().then(|| origin.ascii_serialization())
    }

    /// Fails if [`Self::grant`] would.
    pub fn check_grant(&self, names: &[&str]) -> Result<()> {
        if names.iter().any(|name| name.starts_with("clipboard")) && self.state.lock().is_private {
            return Err(Error::other(
                "On a shared server, all clients have one clipboard, so no page may use it. Leave that permission out.",
            ));
        }
        if self.origin().is_none() && !names.is_empty() {
            return Err(Error::other("Permissions go to the page's origin, and it has none yet. Open the page first."));
        }
        Ok(())
    }

    /// Gives the page's origin these permissions, and takes back those that were given before.
    pub async fn grant(&self, mut names: Vec<&'static str>) -> Result<()> {
        self.check_grant(&names)?;
        let (granted, root, origin) = (self.slot::<Granted>(), self.browser.session(), self.origin());
        let earlier = std::mem::take(&mut *granted.0.lock());
        for (_, revoke) in earlier {
            root.call(revoke).await?;
        }
        // An origin's own setting wins over the one for all origins.
        names.extend((origin.is_some() && self.emulation().geolocation.is_some()).then_some("geolocation"));
        for name in names {
            let revoke = self.permission(name, false, origin.clone()).await;
            granted.0.lock().push((root.clone(), revoke));
            root.call(self.permission(name, true, origin.clone()).await).await?;
        }
        Ok(())
    }

    /// Without the permission the page would never get the position.
    pub(super) async fn permit_geolocation(&self, granted: bool) {
        // In someone's own browser, other sites would get their real position.
        let origin = match self.origin() {
            _ if self.browser.is_ours() => None,
            None => return,
            origin => origin,
        };
        // If the browser keeps permissions to itself, the page still gets the position once a person allows it.
        let _ = self.browser.session().call(self.permission("geolocation", granted, origin).await).await;
    }

    async fn permission(&self, name: &'static str, granted: bool, origin: Option<String>) -> SetPermission {
        let root = self.browser.session();
        let contexts = root.call(GetBrowserContexts {}).await.unwrap_or_default().browser_context_ids;
        SetPermission {
            permission: Permission { name },
            setting: if granted { "granted" } else { "prompt" },
            origin,
            browser_context_id: contexts.into_iter().find(|id| *id == self.context_id),
        }
    }
}
