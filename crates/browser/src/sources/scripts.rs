//! Finds a page's scripts and their maps when a position is first asked for.
//!
//! This takes the debugger only for that moment: left on, it distorts traces.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use parking_lot::Mutex;
use serde::Serialize;
use tabscope_model::{CallFrame, Reveal, Untrusted, phrase};
use tokio::sync::OnceCell;
use tokio::time::timeout;
use url::Url;

use super::map::{SourceMap, excerpt, is_library, is_word};
use crate::Page;
use crate::cdp::Session;
use crate::cdp::debugger::{GetScriptSource, ScriptParsed};

/// For all the scripts and maps of one lookup. What is late is used by the next one.
const TIMEOUT: Duration = Duration::from_secs(3);
const MAX_CACHED: usize = 64;

/// Where some code is, for people: in the original file if a map covers it. Lines and columns count from 1.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Position {
    /// Relative to the project, or to the page's origin.
    pub path: Untrusted,
    pub line: u32,
    pub column: u32,
    /// The original name of the function, if it has one.
    pub function: Untrusted,
    pub source_line: Option<Untrusted>,
    /// In a library or on the map's ignore list.
    pub ignored: bool,
    pub mapped: bool,
}

impl Position {
    /// Such as `src/cart.js:12:5`.
    pub fn place(&self) -> Untrusted {
        phrase!("{}:{}:{}", &self.path, self.line, self.column)
    }
}

/// From a position in a script's own text to one in the document that it may be part of.
pub(crate) fn to_document(script: &ScriptParsed, (line, column): (u32, u32)) -> (u32, u32) {
    (
        line.saturating_add(script.start_line),
        if line == 0 { column.saturating_add(script.start_column) } else { column },
    )
}

pub(crate) fn from_document(script: &ScriptParsed, (line, column): (u32, u32)) -> (u32, u32) {
    let line = line.saturating_sub(script.start_line);
    (line, if line == 0 { column.saturating_sub(script.start_column) } else { column })
}

/// One script; a document's URL may have several.
struct Script {
    start: (u32, u32),
    text: String,
    map: Option<Arc<SourceMap>>,
}

type Scripts = Arc<OnceCell<Vec<Script>>>;

#[derive(Default)]
struct Cache {
    /// By URL, for the document in the first field.
    scripts: Mutex<(u64, HashMap<String, Scripts>)>,
}

/// A page's scripts and source maps.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    pub(crate) page: &'a Page,
}

impl Page {
    pub fn sources(&self) -> Sources<'_> {
        Sources { page: self }
    }

    /// The original positions of `frames`, in their order. Never takes more than a few seconds.
    pub async fn locate(self: &Arc<Self>, frames: &[CallFrame]) -> Vec<Position> {
        self.locate_within(frames, TIMEOUT).await
    }

    pub async fn locate_within(self: &Arc<Self>, frames: &[CallFrame], time_limit: Duration) -> Vec<Position> {
        let cache = self.slot::<Cache>();
        let document = self.state.lock().frames.main_document();
        let wanted: HashMap<&Untrusted, Scripts> = {
            let (of, scripts) = &mut *cache.scripts.lock();
            if std::mem::replace(of, document) != document || scripts.len() > MAX_CACHED {
                scripts.clear();
            }
            let urls: HashSet<_> = frames.iter().map(|frame| &frame.url).filter(|url| !url.is_empty()).collect();
            urls.into_iter().map(|url| (url, scripts.entry(url.reveal().into_owned()).or_default().clone())).collect()
        };
        let missing: Vec<_> = wanted
            .iter()
            .filter(|(_, it)| !it.initialized())
            .map(|(url, it)| (url.reveal().into_owned(), it.clone()))
            .collect();
        if !missing.is_empty() && self.dialog().is_none() && !self.has_crashed() {
            let page = self.clone();
            let _ = timeout(
                time_limit,
                tokio::spawn(async move { timeout(TIMEOUT * 5, page.sources().load_scripts(missing)).await }),
            )
            .await;
        }
        let origin = Url::parse(&self.address())
            .map(|url| format!("{}/", url.origin().ascii_serialization()))
            .unwrap_or_default();
        let scripts_of =
            |frame: &CallFrame| wanted.get(&frame.url).and_then(|it| it.get()).map_or(&[][..], Vec::as_slice);
        // Logs come from few places, and finding one may mean a search through its script.
        let mut found = HashMap::new();
        let position =
            |frame| found.entry(frame).or_insert_with(|| position(frame, scripts_of(frame), &origin)).clone();
        frames.iter().map(position).collect()
    }
}

impl Sources<'_> {
    async fn load_scripts(self, missing: Vec<(String, Scripts)>) {
        let sessions = [self.page.frame_sessions(), self.page.worker_sessions()].concat();
        let debuggers = join_all(sessions.iter().map(|session| timeout(TIMEOUT / 2, self.page.debug(session)))).await;
        // A page that is busy now may answer next time.
        if debuggers.first().is_none_or(Result::is_err) {
            return;
        }
        let parsed = self.page.parsed_scripts();
        join_all(missing.iter().map(|(url, cell)| cell.get_or_init(|| self.scripts_at(url, &parsed)))).await;
    }

    async fn scripts_at(self, url: &str, parsed: &[(Session, Arc<ScriptParsed>)]) -> Vec<Script> {
        let mut scripts: Vec<Script> = Vec::new();
        for (session, script) in parsed.iter().rev().filter(|(_, script)| script.url == url).take(50) {
            // A script that names itself counts its lines from its own start.
            let start = if script.has_source_url { (0, 0) } else { (script.start_line, script.start_column) };
            if scripts.iter().all(|other| other.start != start) {
                let text = self.script_text(session, script).await;
                scripts.push(Script { start, text, map: self.source_map(session, url, &script.source_map_url).await });
            }
        }
        // The script has been collected or its document is gone. Fetching anything but a script again is not safe.
        let was_script = || {
            self.page
                .logs()
                .requests(true)
                .entries
                .iter()
                .any(|request| request.kind == "script" && request.url() == url)
        };
        if let (true, Ok(session), Ok(address)) =
            (scripts.is_empty() && was_script(), self.page.session(), Url::parse(url))
        {
            let text =
                String::from_utf8_lossy(&self.fetch_source(&session, &address).await.unwrap_or_default()).into_owned();
            let reference = sourcemap::locate_sourcemap_reference_slice(text.as_bytes()).ok().flatten();
            let map = self.source_map(&session, url, reference.as_ref().map_or("", |it| it.get_url())).await;
            scripts.push(Script { start: (0, 0), text, map });
        }
        scripts
    }

    /// Needs the debugger on.
    pub(crate) async fn script_text(self, session: &Session, script: &ScriptParsed) -> String {
        let source = session.call(GetScriptSource { script_id: script.script_id.clone() }).await;
        source.map(|source| source.script_source).unwrap_or_default()
    }

    /// The map that the script or style sheet at `url` refers to. `None` under `--no-source-maps`.
    pub async fn source_map(self, session: &Session, url: &str, reference: &str) -> Option<Arc<SourceMap>> {
        if reference.is_empty() || !self.page.browser().settings.source_maps {
            return None;
        }
        let base = Url::parse(url).or_else(|_| Url::parse(&self.page.address())).ok();
        let address = Url::options().base_url(base.as_ref()).parse(reference).ok()?;
        let bytes = self.fetch_source(session, &address).await?;
        let base = if address.scheme() == "data" { base } else { Some(address) };
        tokio::task::spawn_blocking(move || SourceMap::parse(&bytes, base).map(Arc::new)).await.ok()?
    }
}

fn position(frame: &CallFrame, scripts: &[Script], origin: &str) -> Position {
    let (line, column) = (frame.line.try_into().unwrap_or(0u32), frame.column.try_into().unwrap_or(0u32));
    let script = scripts.iter().filter(|script| script.start <= (line, column)).max_by_key(|script| script.start);
    // Within a document, a script's own lines start where it does.
    let inner = script.map(|it| (it, line - it.start.0, if line == it.start.0 { column - it.start.1 } else { column }));
    let mapped = inner.and_then(|(script, line, column)| {
        let map = script.map.as_ref()?;
        let function = original_name(&frame.function.reveal(), &script.text, map, line, column)
            .map_or(frame.function.clone(), Into::into);
        Some(Position { function, ..map.original(line, column)? })
    });
    mapped.unwrap_or_else(|| {
        let url = frame.url.reveal();
        let address = url.split(['?', '#']).next().unwrap_or_default();
        let path = address.strip_prefix(origin).filter(|path| !path.is_empty()).unwrap_or(address);
        Position {
            path: if path.is_empty() { "<anonymous>".into() } else { Untrusted::from(path).clip(200) },
            line: line.saturating_add(1),
            column: column.saturating_add(1),
            function: frame.function.clone(),
            source_line: inner
                .and_then(|(it, line, column)| Some(excerpt(it.text.lines().nth(line as usize)?, column))),
            ignored: is_library(address) || address.starts_with("chrome-extension:") && !origin.starts_with("null"),
            mapped: false,
        }
    })
}

/// A map has no scopes, so this finds the nearest definition of the minified name before the position, and asks the
/// map what was written there.
fn original_name(function: &str, text: &str, map: &SourceMap, line: u32, column: u32) -> Option<String> {
    let name = function.rsplit(['.', ' ']).next().filter(|name| !name.is_empty())?;
    let lines: Vec<_> = text.lines().take(line as usize + 1).collect();
    lines.iter().enumerate().rev().take(300).find_map(|(number, text)| {
        let end =
            if number == line as usize { text.char_indices().nth(column as usize).map(|(at, _)| at) } else { None };
        let is_definition = |&(at, _): &(usize, &str)| {
            let (before, after) = (&text[..at], text[at + name.len()..].trim_start());
            let value = after.strip_prefix(['=', ':']).map(str::trim_start);
            let is_function = |value: &str| {
                ["function", "async", "("].iter().any(|it| value.starts_with(it))
                    || value.trim_start_matches(is_word).starts_with("=>")
            };
            !before.ends_with(is_word)
                && (before.trim_end().ends_with("function") && after.starts_with('(') || value.is_some_and(is_function))
        };
        let (at, _) = text[..end.unwrap_or(text.len())].rmatch_indices(name).find(is_definition)?;
        Some(map.name_at(number as u32, text[..at].encode_utf16().count() as u32))
    })?
}
