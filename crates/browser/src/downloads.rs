//! Follows downloads, and gives each finished file a name that overwrites nothing.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use tabscope_model::{Download, DownloadState};

use crate::cdp::Event;
use crate::cdp::browser::{DownloadProgress, DownloadWillBegin, SetDownloadBehavior};
use crate::{Browser, Page};

#[derive(Default)]
pub(crate) struct Downloads {
    /// By id: the name, and the page that began it.
    running: Mutex<HashMap<String, (String, Weak<Page>)>>,
    /// Where the browser was told to save, by browser context.
    folders: Mutex<HashMap<Option<String>, PathBuf>>,
}

impl Downloads {
    /// A browser that we launched saves into `folder`, by default a new one. So does a context that we made, which would
    /// otherwise cancel each download. Elsewhere a browser saves where it always does.
    pub fn watch(&self, browser: &Browser, context: Option<&str>, folder: Option<&Path>) {
        // Chrome makes the folder, private to the user, at the first download.
        let fresh =
            |within: &Path| within.join(format!("tabscope-downloads-{:08x}", RandomState::new().hash_one(0) as u32));
        let folder = browser.shared_folder.as_deref().map(fresh).or(folder.map(Path::to_owned));
        let folder = (browser.is_launched() || context.is_some())
            .then(|| folder.unwrap_or_else(|| fresh(&std::env::temp_dir())));
        self.folders.lock().extend(folder.clone().map(|folder| (context.map(str::to_owned), folder)));
        let behavior = SetDownloadBehavior {
            behavior: if folder.is_some() { "allowAndName" } else { "default" },
            browser_context_id: context.map(str::to_owned),
            download_path: folder.map(|folder| folder.to_string_lossy().into()),
            events_enabled: true,
        };
        // A browser that does not report downloads can still be driven.
        browser.session().call(behavior).ignore();
    }

    pub fn forget(&self, context: &str) {
        self.folders.lock().remove(&Some(context.to_owned()));
    }

    /// Before Chrome 139 no event has the path. The file is named after the download's id.
    fn saved_path(&self, page: &Page, guid: &str) -> Option<PathBuf> {
        let folders = self.folders.lock();
        Some(folders.get(&Some(page.context_id().to_owned())).or(folders.get(&None))?.join(guid))
    }

    pub fn on_event(&self, browser: &Browser, event: Event) {
        if let Some(download) = event.parse() {
            self.begin(browser, download);
        } else if let Some(progress) = event.parse::<DownloadProgress>().filter(|it| it.state != "inProgress") {
            self.end(browser, progress);
        }
    }

    fn begin(
        &self,
        browser: &Browser,
        DownloadWillBegin { guid, frame_id, suggested_filename: name }: DownloadWillBegin,
    ) {
        let Some(page) = browser.pages().into_iter().find(|page| page.has_frame(&frame_id)) else { return };
        // A tab opened only for the download closes again, so its opener hears of it.
        let page = page.opener().filter(|_| page.is_untouched()).unwrap_or(page);
        self.running.lock().insert(guid.clone(), (name.clone(), Arc::downgrade(&page)));
        page.on_download(&guid, Download { name: name.into(), state: DownloadState::Running });
    }

    fn end(&self, browser: &Browser, update: DownloadProgress) {
        let Some((name, page)) = self.running.lock().remove(&update.guid) else { return };
        let page = page.upgrade();
        let state = match update.file_path.or_else(|| self.saved_path(page.as_ref()?, &update.guid)) {
            _ if update.state != "completed" => DownloadState::Failed,
            Some(path) if path.ends_with(&update.guid) && path.exists() => {
                DownloadState::Saved(Some(give_name(path, &name)))
            }
            // That path is on another machine.
            _ if browser.webdriver.is_some() => DownloadState::Saved(None),
            path => DownloadState::Saved(path),
        };
        page.inspect(|page| page.on_download(&update.guid, Download { name: name.into(), state }));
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
