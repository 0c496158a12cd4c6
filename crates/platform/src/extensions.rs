//! Unpacked extensions.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use serde_json::Value;
use tabscope_cdp::extensions::{ExtensionInfo, GetExtensions, LoadUnpacked, TriggerAction, Uninstall};
use tabscope_cdp::runtime::Evaluate;
use tabscope_cdp::target::DetachFromTarget;
use tabscope_chrome::Policy;
use tabscope_model::{Reveal, Untrusted};
use tabscope_page::{Browser, Page, action, logs};
use tokio::time::timeout;

use crate::{Attempt, Error, Result, tabs};

/// How long a worker that the manifest names may take to start.
const WORKER_TIMEOUT: Duration = Duration::from_secs(10);
/// How long a popup or side panel may take to open, where the manifest names one and where a script may open one.
const VIEW_TIMEOUT: (Duration, Duration) = (Duration::from_secs(5), Duration::from_millis(500));
/// With these, an extension reaches servers by ways that interception does not see.
const UNGUARDED: [&str; 4] = ["downloads", "proxy", "debugger", "nativeMessaging"];

#[derive(Clone, Serialize)]
pub struct Extension {
    pub id: String,
    pub name: Untrusted,
    pub version: String,
    pub path: PathBuf,
    pub enabled: bool,
}

pub enum Worker {
    None,
    Running(Arc<Page>),
    /// The manifest names one, but it did not start. With the last error that it logged.
    Failed(Option<Untrusted>),
}

pub async fn list(browser: &Browser) -> Result<Vec<Extension>> {
    let all = browser.chrome().session().call(GetExtensions {}).await;
    let all = all.map_err(|error| Attempt::ListExtensions.failed(error))?.extensions;
    let extension = |ExtensionInfo { id, name, version, path, enabled }| Extension {
        id,
        name: name.into(),
        version,
        path,
        enabled,
    };
    Ok(all.into_iter().map(extension).collect())
}

/// Installs the extension in `folder`, or loads it again, and waits for its service worker.
pub async fn load(browser: &Browser, folder: &Path) -> Result<(Extension, Worker)> {
    check_guards(browser.chrome().policy(), folder)?;
    let earlier = browser.pages();
    let loaded = browser.chrome().session().call(LoadUnpacked { path: folder.to_string_lossy().into() });

    let loaded = loaded.await.map_err(|error| Attempt::LoadExtension(folder.into()).failed(error))?;
    let extension = list(browser).await?.into_iter().find(|extension| loaded.id == extension.id);
    let extension = extension.ok_or(Error::ExtensionRemoved)?;
    extension.let_go_of_workers(&earlier).await;
    if extension.manifest()["background"]["service_worker"].is_null() {
        return Ok((extension, Worker::None));
    }
    let started = browser.page_where(|it| it.is_worker() && extension.owns(it) && is_new(it, &earlier));
    let worker = match timeout(WORKER_TIMEOUT, started).await {
        Ok(Ok(worker)) if has_started(&worker).await => Worker::Running(worker),
        Ok(Ok(worker)) => {
            let logged = logs::messages(&worker, true).entries;
            Worker::Failed(logged.iter().rfind(|message| message.kind == "error").map(|message| message.text()))
        }
        _ => Worker::Failed(None),
    };
    Ok((extension, worker))
}

/// Refuses an extension that could get past a guard that is on.
fn check_guards(policy: &Policy, folder: &Path) -> Result<()> {
    policy.check_scripts("Loading an extension's code")?;
    if policy.no_files {
        return Err(Error::ExtensionReadsFiles);
    }
    if !policy.has_patterns() {
        return Ok(());
    }
    let manifest = read_manifest(folder).map_err(Error::ManifestUnreadable)?;
    // A permission is a name, or an object with the name as its key.
    let asked = ["permissions", "optional_permissions"].iter().filter_map(|list| manifest[list].as_array()).flatten();
    let is_asked = |name: &&str| asked.clone().any(|it| it == name || it.get(name).is_some());
    let unguarded: Vec<_> = UNGUARDED.into_iter().filter(is_asked).collect();
    if unguarded.is_empty() { Ok(()) } else { Err(Error::UnguardedPermissions(unguarded)) }
}

fn read_manifest(folder: &Path) -> io::Result<Value> {
    let path = folder.join("manifest.json");
    // Opening a pipe could wait for ever.
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    Ok(serde_json::from_str(std::fs::read_to_string(path)?.trim_start_matches('\u{feff}'))?)
}

/// Only then does it have its listeners. One whose script throws is stopped instead.
async fn has_started(worker: &Page) -> bool {
    let activated = async {
        worker.attach().await.ok()?;
        loop {
            let state = worker.session().ok()?.call(Evaluate::new("self.serviceWorker?.state")).await.ok()?;
            match state.result.value.as_str() {
                Some("activated") => return Some(()),
                Some("redundant") => return None,
                _ => tokio::time::sleep(Duration::from_millis(20)).await,
            }
        }
    };
    timeout(WORKER_TIMEOUT, activated).await.is_ok_and(|activated| activated.is_some())
}

fn is_new(page: &Page, earlier: &[Arc<Page>]) -> bool {
    earlier.iter().all(|other| other.target_id() != page.target_id())
}

impl Extension {
    fn owns(&self, page: &Page) -> bool {
        page.url().reveal().starts_with(&format!("chrome-extension://{}/", self.id))
    }

    /// Only to know what to wait for, so one that cannot be read here costs nothing but the waiting.
    fn manifest(&self) -> Value {
        read_manifest(&self.path).unwrap_or_default()
    }

    /// Chrome may keep the target of an unloaded worker for as long as someone is attached to it.
    async fn let_go_of_workers(&self, among: &[Arc<Page>]) {
        for worker in among.iter().filter(|page| page.is_worker() && self.owns(page)) {
            if let Ok(session) = worker.session() {
                // A worker that has gone already is refused, which is as good.
                let _ = worker.chrome().session().call(DetachFromTarget { session_id: session.id().into() }).await;
            }
        }
    }

    pub async fn uninstall(&self, browser: &Browser) -> Result<()> {
        let removed = browser.chrome().session().call(Uninstall { id: self.id.clone() }).await;
        removed.map_err(|error| Attempt::UninstallExtension.failed(error))?;
        self.let_go_of_workers(&browser.pages()).await;
        Ok(())
    }

    /// Presses its toolbar button over `page`, and gives the popup, side panel or tab of its own that this opens.
    pub async fn trigger(&self, page: &Page) -> Result<Option<Arc<Page>>> {
        let browser = page.browser();
        let (earlier, manifest) = (browser.pages(), self.manifest());
        let trigger = TriggerAction { id: self.id.clone(), target_id: tabs::front_tab(page).await? };
        action::note_input(page);
        let triggered = browser.chrome().session().call(trigger).await;
        triggered.map_err(|error| Attempt::TriggerAction.failed(error))?;
        let names_view = manifest["action"]["default_popup"].is_string() || manifest["side_panel"].is_object();
        let opened = async {
            // A popup gets its address a moment after it appears.
            loop {
                let is_view = |it: &Arc<Page>| !it.is_worker() && self.owns(it) && is_new(it, &earlier);
                match browser.pages().into_iter().find(is_view) {
                    Some(view) => return view,
                    None => tokio::time::sleep(Duration::from_millis(20)).await,
                }
            }
        };
        Ok(timeout(if names_view { VIEW_TIMEOUT.0 } else { VIEW_TIMEOUT.1 }, opened).await.ok())
    }
}
