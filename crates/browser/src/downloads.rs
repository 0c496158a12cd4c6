//! Follows downloads, and gives each finished file a name that overwrites nothing.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::json;
use tabscope_model::{Download, DownloadState};

use crate::cdp::Event;
use crate::{Browser, Page};

#[derive(Default)]
pub(crate) struct Downloads {
    /// By id: the name, and the page that began it.
    running: Mutex<HashMap<String, (String, Weak<Page>)>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Update {
    guid: String,
    frame_id: Option<String>,
    suggested_filename: Option<String>,
    state: Option<String>,
    file_path: Option<PathBuf>,
}

impl Downloads {
    /// A browser that we launched saves into `folder`, by default a new one; someone else's saves where it always does.
    pub fn watch(&self, browser: &Browser, context: Option<&str>, folder: Option<&Path>) {
        let mut params = json!({"behavior": "default", "eventsEnabled": true});
        if browser.is_launched() {
            // Chrome makes the folder, private to the user, at the first download.
            let fresh = || {
                std::env::temp_dir().join(format!("tabscope-downloads-{:08x}", RandomState::new().hash_one(0) as u32))
            };
            params["behavior"] = "allowAndName".into();
            params["downloadPath"] = folder.map_or_else(fresh, Path::to_owned).to_string_lossy().into();
        }
        if let Some(context) = context {
            params["browserContextId"] = context.into();
        }
        browser.session().send("Browser.setDownloadBehavior", params);
    }

    pub fn on_event(&self, browser: &Browser, event: Event) {
        let Some(update) = event.parse::<Update>() else { return };
        if let (Some(frame), Some(name)) = (&update.frame_id, update.suggested_filename) {
            let Some(page) = browser.pages().into_iter().find(|page| page.has_frame(frame)) else { return };
            // A tab opened only for the download closes again, so its opener hears of it.
            let page = page.opener().filter(|_| page.is_untouched()).unwrap_or(page);
            self.running.lock().insert(update.guid.clone(), (name.clone(), Arc::downgrade(&page)));
            return page.on_download(&update.guid, Download { name: name.into(), state: DownloadState::Running });
        }
        if update.state.as_deref() == Some("inProgress") {
            return;
        }
        let Some((name, page)) = self.running.lock().remove(&update.guid) else { return };
        let state = match update.file_path {
            _ if update.state.as_deref() != Some("completed") => DownloadState::Failed,
            Some(path) if browser.is_launched() => DownloadState::Saved(Some(give_name(path, &name))),
            path => DownloadState::Saved(path),
        };
        page.upgrade().inspect(|page| page.on_download(&update.guid, Download { name: name.into(), state }));
    }
}

fn give_name(saved: PathBuf, name: &str) -> PathBuf {
    let name = Path::new(Path::new(name).file_name().unwrap_or("download".as_ref()));
    let stem = name.file_stem().unwrap_or_default().display();
    let extension = name.extension().map(|it| format!(".{}", it.display())).unwrap_or_default();
    let numbered = (2..).map(|number| saved.with_file_name(format!("{stem} ({number}){extension}")));
    let free = [saved.with_file_name(name)].into_iter().chain(numbered).find(|path| !path.exists());
    free.filter(|path| std::fs::rename(&saved, path).is_ok()).unwrap_or(saved)
}
