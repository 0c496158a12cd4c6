//! Where a browser saves downloads, and a name for each finished file that overwrites nothing.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use tabscope_cdp::Session;
use tabscope_cdp::browser::{DownloadProgress, SetDownloadBehavior};
use tabscope_model::DownloadState;

use crate::Source;

pub struct Downloads {
    root: Session,
    is_launched: bool,
    /// The browser's paths are those of another machine.
    is_remote: bool,
    /// Where a snap can write, if the browser is one.
    shared_folder: Option<PathBuf>,
    /// Where the browser was told to save, by browser context.
    folders: Mutex<HashMap<Option<String>, PathBuf>>,
}

impl Downloads {
    pub(crate) fn new(root: Session, source: &Source, shared_folder: Option<PathBuf>) -> Self {
        let (is_launched, is_remote) = (matches!(source, Source::Launch(_)), matches!(source, Source::WebDriver(_)));
        Self { root, is_launched, is_remote, shared_folder, folders: Mutex::default() }
    }

    /// A browser that we launched saves into `folder`, by default a new one. So does a context that we made, which would
    /// otherwise cancel each download. Elsewhere a browser saves where it always does.
    pub fn watch(&self, context: Option<&str>, folder: Option<&Path>) {
        // Chrome makes the folder, private to the user, at the first download.
        let fresh =
            |within: &Path| within.join(format!("tabscope-downloads-{:08x}", RandomState::new().hash_one(0) as u32));
        let folder = self.shared_folder.as_deref().map(fresh).or(folder.map(Path::to_owned));
        let folder =
            (self.is_launched || context.is_some()).then(|| folder.unwrap_or_else(|| fresh(&std::env::temp_dir())));
        self.folders.lock().extend(folder.clone().map(|folder| (context.map(str::to_owned), folder)));
        let behavior = SetDownloadBehavior {
            behavior: if folder.is_some() { "allowAndName" } else { "default" },
            browser_context_id: context.map(str::to_owned),
            download_path: folder.map(|folder| folder.to_string_lossy().into()),
            events_enabled: true,
        };
        // A browser that does not report downloads can still be driven.
        self.root.call(behavior).ignore();
    }

    pub fn forget(&self, context: &str) {
        self.folders.lock().remove(&Some(context.to_owned()));
    }

    /// How a download of a page in `context` has ended. `name` is the one that the page suggested.
    pub fn finish(&self, context: &str, name: &str, progress: DownloadProgress) -> DownloadState {
        if progress.state != "completed" {
            return DownloadState::Failed;
        }
        match progress.file_path.or_else(|| self.saved_path(context, &progress.guid)) {
            Some(path) if path.ends_with(&progress.guid) && path.exists() => {
                DownloadState::Saved(Some(give_name(path, name)))
            }
            _ if self.is_remote => DownloadState::Saved(None),
            path => DownloadState::Saved(path),
        }
    }

    /// Before Chrome 139 no event has the path. The file is named after the download's id.
    fn saved_path(&self, context: &str, guid: &str) -> Option<PathBuf> {
        let folders = self.folders.lock();
        Some(folders.get(&Some(context.to_owned())).or(folders.get(&None))?.join(guid))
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
