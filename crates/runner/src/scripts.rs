//! The scripts that Node's processes have sent, and the original lines of their frames.

use std::collections::{HashMap, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use serde::Deserialize;
use tabscope_channel::Place;
use tabscope_model::{Reveal, Untrusted, clip};
use tabscope_source::{
    Location, Position, PromiseUse, Script, SourceMap, is_library, locate, map_reference, project_path,
};
use url::Url;

/// Of text. What is parsed from it takes a few times as much.
const MAX_BYTES: usize = 96 << 20;
const MAX_FILE_BYTES: u64 = 100 << 20;
pub(crate) const MAX_SOURCE_FILE_BYTES: u64 = 1 << 20;
const MAX_PLACES: usize = 8;
const MAX_SOURCE_LINE: usize = 200;

/// A script as V8 runs it.
#[derive(Deserialize)]
pub(crate) struct Loaded {
    hash: String,
    url: String,
    text: String,
}

/// Lines and columns count from 1.
#[derive(Deserialize)]
pub(crate) struct Frame {
    hash: String,
    url: String,
    line: u32,
    column: u32,
    function: String,
}

pub(crate) struct Known {
    pub url: String,
    pub script: Script,
    bytes: usize,
    /// Most frames come again and again.
    places: Mutex<HashMap<Position, Option<Place>>>,
}

pub(crate) struct Scripts {
    /// With a slash at its end.
    folder: String,
    known: Mutex<Store>,
}

#[derive(Default)]
struct Store {
    by_hash: HashMap<String, Arc<Known>>,
    order: VecDeque<String>,
    bytes: usize,
}

impl Scripts {
    pub fn new(folder: &Path) -> Self {
        let folder = folder.to_string_lossy().replace('\\', "/").trim_end_matches('/').to_owned() + "/";
        Self { folder, known: Mutex::default() }
    }

    pub fn get(&self, hash: &str) -> Option<Arc<Known>> {
        self.known.lock().by_hash.get(hash).cloned()
    }

    pub fn add(&self, Loaded { hash, url, text }: Loaded) -> Arc<Known> {
        let name = self.name_of(&url);
        if let Some(known) = self.get(&hash).filter(|it| it.url == name) {
            return known;
        }
        let map = if is_library(&url) { None } else { self.map_of(&url, &text) };
        let script = Script::new(Position::START, &text, map.map(Arc::new));
        let known = Arc::new(Known { url: name, script, bytes: text.len(), places: Mutex::default() });
        let store = &mut *self.known.lock();
        store.bytes += known.bytes;
        store.order.push_back(hash.clone());
        store.bytes -= store.by_hash.insert(hash, known.clone()).map_or(0, |old| old.bytes);
        while store.bytes > MAX_BYTES
            && let Some(oldest) = store.order.pop_front()
        {
            store.bytes -= store.by_hash.remove(&oldest).map_or(0, |old| old.bytes);
        }
        known
    }

    /// The map that a script names, from its text or from the disk.
    pub fn map_of(&self, url: &str, text: &str) -> Option<SourceMap> {
        let (json, base) = read_map(url, text)?;
        SourceMap::parse(&json, base.as_ref(), |path| self.within_folder(path))
    }

    fn within_folder(&self, path: &str) -> Option<String> {
        path.strip_prefix(&self.folder).map(String::from)
    }

    /// A file's path, relative to our folder if it lies in that. Any other URL stays as it is.
    pub fn name_of(&self, url: &str) -> String {
        match url_of(url).filter(|it| it.scheme() == "file") {
            Some(file) => project_path(file.as_str(), None, |path| self.within_folder(path)),
            None => url.into(),
        }
    }

    /// Those that are the app's own.
    pub fn places_of(&self, frames: &[Frame]) -> Vec<Place> {
        let mut places: Vec<_> = frames.iter().filter_map(|frame| self.place_of(frame)).collect();
        places.dedup();
        places
    }

    fn place_of(&self, frame: &Frame) -> Option<Place> {
        let position = Position::from_one_based(frame.line, frame.column)?;
        match self.get(&frame.hash) {
            Some(known) => known.place_at(position, &frame.function),
            None => place_from(locate(&position.frame(&frame.function, &self.name_of(&frame.url), ""), None, "null/")),
        }
    }

    /// For the stack of an exception: the app's line whose `try` it reaches, if there is one. `None` if it never gets to
    /// the app's code, as a library's `try` comes first.
    pub fn catcher_of(&self, frames: &[Frame]) -> Option<Option<Place>> {
        let (mut has_reached_app, mut is_rejection) = (false, false);
        for frame in frames {
            let (position, place) = (Position::from_one_based(frame.line, frame.column)?, self.place_of(frame));
            has_reached_app |= place.is_some();
            let Some(known) = self.get(&frame.hash) else { continue };
            match is_rejection.then(|| known.script.use_of_promise_at(position)) {
                Some(PromiseUse::Other) => break,
                None | Some(PromiseUse::Awaits) if known.script.is_caught_at(position) => {
                    return has_reached_app.then_some(place);
                }
                _ => {}
            }
            is_rejection |= known.script.is_async_at(position);
        }
        has_reached_app.then_some(None)
    }

    /// The app's frames of a traceback that was printed.
    pub fn places_of_traceback(&self, frames: &[tabscope_output::Frame]) -> Vec<Place> {
        let place = |(at, frame): (usize, &tabscope_output::Frame)| {
            let path = self.name_of(&frame.file);
            let source = (at == 0).then(|| self.line_of_file(&path, frame.line)).flatten();
            Place {
                path,
                line: frame.line,
                column: frame.column.unwrap_or(0),
                function: frame.function.clone(),
                source,
            }
        };
        // A message such as `ECONNREFUSED 127.0.0.1:80` can be printed where a frame belongs.
        let is_file = |file: &str| {
            file.rsplit_once('.').is_some_and(|(_, end)| end.starts_with(char::is_alphabetic))
                || file.contains(['/', '\\'])
        };
        frames
            .iter()
            .filter(|frame| !frame.is_library && is_file(&frame.file))
            .take(MAX_PLACES)
            .enumerate()
            .map(place)
            .collect()
    }

    /// Anyone who can make the server print could name a file, so only code within our folder is read.
    fn line_of_file(&self, path: &str, line: u32) -> Option<String> {
        const CODE: [&str; 12] = ["js", "mjs", "cjs", "jsx", "ts", "mts", "tsx", "py", "rb", "go", "java", "kt"];
        let file = Path::new(&self.folder).join(path).canonicalize().ok()?;
        let is_code = CODE.contains(&file.extension()?.to_str()?);
        if !is_code || !file.starts_with(Path::new(&self.folder).canonicalize().ok()?) {
            return None;
        }
        let text = String::from_utf8(read_file(&file, MAX_SOURCE_FILE_BYTES)?).ok()?;
        Some(clip(text.lines().nth(line.checked_sub(1)? as usize)?.trim(), MAX_SOURCE_LINE))
    }
}

impl Known {
    /// `None` for a library's code.
    pub fn place_at(&self, position: Position, function: &str) -> Option<Place> {
        let find = || place_from(locate(&position.frame(function, &self.url, ""), Some(&self.script), "null/"));
        self.places.lock().entry(position).or_insert_with(find).clone()
    }
}

fn place_from(location: Location) -> Option<Place> {
    let text = |text: &Untrusted| text.reveal().into_owned();
    (!location.is_library).then(|| Place {
        path: text(&location.path),
        line: location.line(),
        column: location.column(),
        function: text(&location.function),
        source: location.source_line.as_ref().map(text),
    })
}

/// The JSON of the map that a script names, and what its files are relative to.
pub(crate) fn read_map(url: &str, text: &str) -> Option<(Vec<u8>, Option<Url>)> {
    let (reference, base) = (map_reference(text)?, url_of(url));
    match data_url::DataUrl::process(reference) {
        Ok(data) => Some((data.decode_to_vec().ok()?.0, base)),
        Err(_) => {
            let address = base?.join(reference).ok()?;
            Some((read_file(&address.to_file_path().ok()?, MAX_FILE_BYTES)?, Some(address)))
        }
    }
}

/// A CommonJS script has a path for its name.
pub(crate) fn url_of(name: &str) -> Option<Url> {
    Url::from_file_path(PathBuf::from(name)).ok().or_else(|| Url::parse(name).ok())
}

pub(crate) fn read_file(path: &Path, max_bytes: u64) -> Option<Vec<u8>> {
    fs::metadata(path).ok().filter(|it| it.is_file() && it.len() <= max_bytes)?;
    fs::read(path).ok()
}
