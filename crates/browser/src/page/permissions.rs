//! What a page may use without asking a person.

use super::Page;
use crate::cdp::browser::{Permission, SetPermission};
use crate::cdp::target::GetBrowserContexts;
use crate::{Error, Result};

/// By the names of the Permissions API.
pub const PERMISSIONS: [&str; 7] =
    ["camera", "clipboard-read", "clipboard-write", "geolocation", "microphone", "midi", "notifications"];

/// Permissions, and the origin that has them.
#[derive(Default)]
struct Granted(parking_lot::Mutex<Option<(String, Vec<&'static str>)>>);

impl Page {
    /// `None` for a page that has no web address.
    pub fn origin(&self) -> Option<String> {
        let origin = url::Url::parse(&self.address()).ok()?.origin();
        origin.is_tuple().then(|| origin.ascii_serialization())
    }

    /// Gives the page's origin these permissions, and takes back those that were given before.
    pub async fn grant(&self, names: Vec<&'static str>) -> Result<()> {
        if names.iter().any(|name| name.starts_with("clipboard")) && self.state.lock().is_private {
            return Err(Error::other(
                "On a shared server, all clients have one clipboard, so no page may use it. Leave that permission out.",
            ));
        }
        let origin = self.origin();
        if origin.is_none() && !names.is_empty() {
            return Err(Error::other("Permissions go to the page's origin, and it has none yet. Open the page first."));
        }
        let granted = self.slot::<Granted>();
        let earlier = granted.0.lock().take();
        if let Some((origin, names)) = earlier {
            for name in names {
                self.set_permission(name, false, Some(origin.clone())).await?;
            }
        }
        *granted.0.lock() = origin.clone().map(|origin| (origin, names.clone()));
        for name in names {
            self.set_permission(name, true, origin.clone()).await?;
        }
        Ok(())
    }

    /// Without the permission the page would never get the position.
    pub(super) async fn permit_geolocation(&self, granted: bool) {
        // In someone's own browser, other sites would get their real position.
        let origin = match self.origin() {
            _ if self.browser.is_launched() => None,
            None => return,
            origin => origin,
        };
        // If the browser keeps permissions to itself, the page still gets the position once a person allows it.
        let _ = self.set_permission("geolocation", granted, origin).await;
    }

    async fn set_permission(&self, name: &'static str, granted: bool, origin: Option<String>) -> Result<()> {
        let root = self.browser.session();
        let contexts = root.call(GetBrowserContexts {}).await.unwrap_or_default().browser_context_ids;
        root.call(SetPermission {
            permission: Permission { name },
            setting: if granted { "granted" } else { "prompt" },
            origin,
            browser_context_id: contexts.into_iter().find(|id| *id == self.context_id),
        })
        .await?;
        Ok(())
    }
}
