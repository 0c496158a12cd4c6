//! Installed web apps, each known by the id of its manifest.

use std::sync::Arc;

use serde::Serialize;
use tabscope_cdp::pwa::{self, ChangeAppUserSettings, GetOsAppState, Install, Launch, Uninstall};
use tabscope_model::Untrusted;
use tabscope_page::{Browser, Page};

use crate::{Attempt, Error, Result, tabs};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct OsState {
    pub badge_count: u64,
    pub file_handlers: Vec<FileHandler>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct FileHandler {
    pub action: Untrusted,
    pub accepts: Vec<Accepted>,
    pub display_name: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Accepted {
    pub media_type: String,
    pub file_extensions: Vec<String>,
}

impl From<pwa::FileHandler> for FileHandler {
    fn from(pwa::FileHandler { action, accepts, display_name }: pwa::FileHandler) -> Self {
        let accepted =
            |pwa::FileHandlerAccept { media_type, file_extensions }| Accepted { media_type, file_extensions };
        Self { action: action.into(), accepts: accepts.into_iter().map(accepted).collect(), display_name }
    }
}

pub struct App {
    browser: Arc<Browser>,
    manifest_id: String,
}

impl App {
    /// It need not be installed yet.
    pub fn new(browser: Arc<Browser>, manifest_id: &str) -> Result<Self> {
        if !browser.chrome().is_launched() {
            return Err(Error::NotLaunched);
        }
        Ok(Self { browser, manifest_id: manifest_id.trim().to_owned() })
    }

    /// `address` is a page that links the manifest, or a signed bundle.
    pub async fn install(&self, address: &str, display_mode: Option<&str>) -> Result<()> {
        let (root, url) = (self.browser.chrome().session(), self.browser.chrome().policy().check_navigation(address)?);
        let install = Install { manifest_id: self.manifest_id.clone(), install_url_or_bundle_url: url.into() };

        root.call(install).await.map_err(|error| Attempt::InstallApp.failed(error))?;
        if let Some(mode) = display_mode {
            let changed =
                root.call(ChangeAppUserSettings { manifest_id: self.manifest_id.clone(), display_mode: mode.into() });
            changed.await.map_err(|error| Attempt::SetDisplayMode.failed(error))?;
        }
        Ok(())
    }

    pub async fn os_state(&self) -> Result<OsState> {
        let state = self.browser.chrome().session().call(GetOsAppState { manifest_id: self.manifest_id.clone() }).await;
        let state = state.map_err(|error| match error {
            _ if error.says("Unknown web-app") => Error::UnknownApp { manifest_id: self.manifest_id.clone() },
            _ => Attempt::ReadAppState.failed(error),
        })?;
        let file_handlers = state.file_handlers.into_iter().map(FileHandler::from).collect();
        Ok(OsState { badge_count: state.badge_count, file_handlers })
    }

    pub async fn launch(&self, address: Option<&str>) -> Result<Arc<Page>> {
        self.os_state().await?;
        let url = address.map(|address| self.browser.chrome().policy().check_navigation(address)).transpose()?;
        let launch = Launch { manifest_id: self.manifest_id.clone(), url: url.map(String::from) };
        let launched = self.browser.chrome().session().call(launch).await;
        let launched = launched.map_err(|error| Attempt::LaunchApp.failed(error))?;
        let page = tabs::page_in(&self.browser, &launched.target_id).await?;
        page.attach().await?;
        Ok(page)
    }

    pub async fn uninstall(&self) -> Result<()> {
        // Chrome reports success for an app that it does not have.
        self.os_state().await?;
        let removed = self.browser.chrome().session().call(Uninstall { manifest_id: self.manifest_id.clone() }).await;
        removed.map(drop).map_err(|error| Attempt::UninstallApp.failed(error))
    }
}
