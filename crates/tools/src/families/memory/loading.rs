//! Loads snapshots and runs analyses off the async threads, with progress and cancellation.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Weak;

use parking_lot::Mutex;
use tabscope_chrome::OnDrop;
use tabscope_heap::{Cache, Error, Snapshot, Watch};

use super::tool_names::{DETAILS, QUERY, SUMMARY, TAKE};
use crate::prelude::*;

const MAX_SNAPSHOTS: usize = 4;
/// Room for two snapshots of a gigabyte, to compare them.
const MAX_FILE_BYTES: u64 = 2_500_000_000;
const PROGRESS_INTERVAL: Duration = Duration::from_millis(500);

pub struct Heaps {
    cache: Cache,
    /// The page and the document that each file was taken of.
    origins: Mutex<HashMap<PathBuf, (Weak<Page>, u64)>>,
}

impl Default for Heaps {
    fn default() -> Self {
        Self { cache: Cache::new(MAX_SNAPSHOTS, MAX_FILE_BYTES), origins: Mutex::default() }
    }
}

impl Heaps {
    pub fn note_taken(&self, path: &Path, page: &Arc<Page>) {
        self.cache.close(path);
        let mut origins = self.origins.lock();
        origins.retain(|_, (page, _)| page.strong_count() > 0);
        origins.extend(page.main_frame().map(|frame| (path.to_owned(), (Arc::downgrade(page), frame.document))));
    }

    /// After a reload, the same URL may be another build, whose source map would give wrong positions.
    fn page_of(&self, path: &Path) -> Option<Arc<Page>> {
        let (page, document) = self.origins.lock().get(path).cloned()?;
        page.upgrade().filter(|page| !page.has_ended() && page.main_frame().is_ok_and(|now| now.document == document))
    }
}

pub struct Loaded {
    pub snapshot: Arc<Snapshot>,
    /// The page that it was taken of, while that still runs the same scripts.
    pub page: Option<Arc<Page>>,
}

impl Loaded {
    pub async fn from(cx: &Cx, path: &FilePath) -> Result<Self> {
        let (path, file) = cx.files().open(path)?;
        let heaps = cx.slot::<Heaps>();
        let (page, name) = (heaps.page_of(&path), path.display().to_string());
        let loaded = in_background(cx, move |watch| Ok(heaps.cache.load(&path, file, watch))).await?;
        let snapshot = loaded.map_err(|error| {
            Failure::new(format!("Cannot load {name}: {error}."))
                .next_with(TAKE, format!("Check the path, or make a new snapshot with {TAKE}."))
        })?;
        Ok(Self { snapshot, page })
    }

    pub async fn ask<T: Send + 'static>(
        &self,
        cx: &Cx,
        question: impl FnOnce(&Snapshot, &Watch) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let snapshot = self.snapshot.clone();
        in_background(cx, move |watch| question(&snapshot, watch)).await
    }
}

/// Adds the answer to one question about one file to the reply.
pub async fn answer<S: Section + Send + 'static>(
    cx: &Cx,
    path: &FilePath,
    question: impl FnOnce(&Snapshot, &Watch) -> Result<S> + Send + 'static,
) -> Result {
    cx.add(Loaded::from(cx, path).await?.ask(cx, question).await?);
    Ok(())
}

/// The work is cancelled when this future is dropped.
pub async fn in_background<T: Send + 'static>(
    cx: &Cx,
    work: impl FnOnce(&Watch) -> Result<T> + Send + 'static,
) -> Result<T> {
    let watch = Arc::new(Watch::default());
    let _cancel = OnDrop(|| watch.cancel());
    let shared = watch.clone();
    let mut running = tokio::task::spawn_blocking(move || work(&shared));
    loop {
        match tokio::time::timeout(PROGRESS_INTERVAL, &mut running).await {
            Ok(done) => return done.map_err(|error| Failure::new(format!("The heap analysis failed: {error}.")))?,
            Err(_) => cx.progress(watch.percent().into(), None, "Analysing the heap snapshot"),
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let cause = error.to_string();
        let mut letters = cause.chars();
        let first = letters.next().unwrap_or_default().to_ascii_uppercase();
        let failure = Self::new(format!("{first}{}.", clip(letters.as_str(), 500)));
        match error {
            Error::NoSuchNode(_) => failure.next(format!("Take an id from this same file, as {QUERY} gives them.")),
            Error::NoSuchClass(_) => failure.next(format!("{DETAILS} lists the classes of this file.")),
            Error::NotANativeContext(_) => failure.next(format!("{SUMMARY} lists the native contexts.")),
            Error::NoScopes => failure.next_with(TAKE, format!("Take one of a recent Chrome with {TAKE}.")),
            _ => failure,
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Close {
    file_path: FilePath,
}

pub async fn close(cx: Cx, args: Close) -> Result {
    let path = cx.files().resolve(&args.file_path)?;
    if !cx.slot::<Heaps>().cache.close(&path) {
        return Err(Failure::new(format!("{} is not loaded, so there is nothing to free.", path.display())));
    }
    cx.say(format_args!("Closed heap snapshot: {}", path.display()));
    Ok(())
}
