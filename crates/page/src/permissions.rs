//! What a page may use without asking a person.

use parking_lot::Mutex;
use tabscope_cdp::Session;
use tabscope_cdp::browser::{Permission, SetPermission};

use crate::{Error, Page, Result};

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

/// Fails if [`grant`] would.
pub fn check_grant(page: &Page, names: &[&str]) -> Result<()> {
    if names.iter().any(|name| name.starts_with("clipboard")) && page.status().is_private {
        return Err(Error::SharedClipboard);
    }
    if page.origin().is_none() && !names.is_empty() {
        return Err(Error::NoOriginForPermissions);
    }
    Ok(())
}

/// Gives the page's origin these permissions, and takes back those that were given before.
pub async fn grant(page: &Page, mut names: Vec<&'static str>) -> Result<()> {
    check_grant(page, &names)?;
    let (granted, root, origin) = (page.slot::<Granted>(), page.chrome().session(), page.origin());
    let earlier = std::mem::take(&mut *granted.0.lock());
    for (_, revoke) in earlier {
        root.call(revoke).await?;
    }
    // An origin's own setting wins over the one for all origins.
    if origin.is_some() && page.emulation().geolocation.is_some() {
        names.push("geolocation");
    }
    for name in names {
        let revoke = permission(page, name, false, origin.clone()).await;
        granted.0.lock().push((root.clone(), revoke));
        root.call(permission(page, name, true, origin.clone()).await).await?;
    }
    Ok(())
}

/// Without the permission the page would never get the position.
pub(crate) async fn permit_geolocation(page: &Page, granted: bool) {
    // In someone's own browser, other sites would get their real position.
    let origin = match page.origin() {
        _ if page.chrome().is_ours() => None,
        None => return,
        origin => origin,
    };
    // If the browser keeps permissions to itself, the page still gets the position once a person allows it.
    let _ = page.chrome().session().call(permission(page, "geolocation", granted, origin).await).await;
}

/// For an origin on this machine, which has that access by nature unless its document came from us. Browsers differ in
/// the names that they know.
pub async fn allow_local_network(page: &Page, origin: String) {
    for name in ["local-network-access", "local-network", "loopback-network"] {
        let _ = page.chrome().session().call(permission(page, name, true, Some(origin.clone())).await).await;
    }
}

async fn permission(page: &Page, name: &'static str, granted: bool, origin: Option<String>) -> SetPermission {
    let browser_context_id = page.chrome().context_parameter(&page.context_id).await.unwrap_or_default();
    SetPermission {
        permission: Permission { name },
        setting: if granted { "granted" } else { "prompt" },
        origin,
        browser_context_id,
    }
}
