//! Under `--recordCalls`: rewrites the app's scripts as Node loads them, and keeps them for the clients.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::Value;
use tabscope_channel::{News, RewrittenScript, now};
use tabscope_source::rewrite::{MAX_SITE, Rewrite, is_minified, may_have_modules};
use tabscope_source::{is_library, with_shifted_map};
use url::Url;

use crate::scripts::{MAX_SOURCE_FILE_BYTES, read_file, read_map, url_of};

/// Of scripts and maps, both as they came and rewritten. A new client is sent about half of that.
const MAX_BYTES: usize = 48 << 20;
const MAX_SCRIPT_BYTES: usize = 16 << 20;
/// Where package managers and build tools keep code of their own, within a project.
const TOOL_FOLDERS: [&str; 5] = ["/.yarn/", "/.pnp.", "/.cache/", "/.next/build/", "/.next/dev/build/"];

/// Code that Node is about to run.
#[derive(Deserialize)]
pub(crate) struct Loading {
    /// A path or a `file:` URL.
    address: String,
    text: String,
}

pub(crate) struct Rewriting {
    /// That of the workspace or the repository, whose other packages are the app's too.
    root: PathBuf,
    folder: String,
    store: Mutex<Store>,
}

#[derive(Default)]
struct Store {
    /// The latest version of each script, with its rewritten text. The oldest first.
    scripts: VecDeque<(RewrittenScript, Arc<str>)>,
    bytes: usize,
    last_site: u32,
}

impl Rewriting {
    pub fn new(folder: &Path) -> Self {
        let is_project = |it: &&Path| ["package.json", ".git"].iter().any(|name| it.join(name).exists());
        let root = folder.ancestors().filter(is_project).last().unwrap_or(folder);
        Self { root: root.into(), folder: folder.to_string_lossy().into(), store: Mutex::default() }
    }

    /// For a new client.
    pub fn news(&self) -> Vec<News> {
        self.store.lock().scripts.iter().map(|(script, _)| News::Rewritten(script.clone())).collect()
    }

    /// Gives the path from the root on, if the file may be the app's.
    fn within_app(&self, file: &Path) -> Option<String> {
        let path = format!("/{}", file.strip_prefix(&self.root).ok()?.to_string_lossy().replace('\\', "/"));
        let is_config =
            file.file_name()?.to_string_lossy().contains(".config.") && file.with_file_name("package.json").exists();
        (!is_library(&path) && !is_config && !TOOL_FOLDERS.iter().any(|it| path.contains(it))).then_some(path)
    }

    /// With absolute names for its files, and with their texts, which tsx leaves out.
    fn whole_map(&self, url: &Url, text: &str) -> Option<Value> {
        let (json, base) = read_map(url.as_str(), text)?;
        let mut map: Value = serde_json::from_slice(&json).ok().filter(Value::is_object)?;
        let Some(names) = map["sources"].as_array().filter(|_| map["sections"].is_null()) else { return Some(map) };
        let root = map["sourceRoot"].as_str().filter(|it| !it.is_empty()).map(|it| it.trim_end_matches('/'));
        let complete = |(at, name): (usize, &Value)| {
            let Some(name) = name.as_str() else { return (Value::Null, Value::Null) };
            let joined = || base.as_ref()?.join(&root.map_or(name.into(), |root| format!("{root}/{name}"))).ok();
            let address = url_of(name).or_else(joined);
            let on_disk = || {
                let file = address.as_ref()?.to_file_path().ok().filter(|it| self.within_app(it).is_some())?;
                String::from_utf8(read_file(&file, MAX_SOURCE_FILE_BYTES)?).ok()
            };
            let content = map["sourcesContent"][at].as_str().map(String::from).or_else(on_disk);
            (address.map_or(name.into(), String::from).into(), content.into())
        };
        let (names, contents): (Vec<Value>, Vec<Value>) = names.iter().enumerate().map(complete).unzip();
        (map["sources"], map["sourcesContent"], map["sourceRoot"]) = (names.into(), contents.into(), "".into());
        Some(map)
    }

    /// `None` if the code is to run as it is. `tell` gets the news for the clients.
    pub fn rewrite(&self, Loading { address, text }: Loading, tell: impl FnOnce(&News)) -> Option<Arc<str>> {
        let url = url_of(&address)?;
        let file = url.to_file_path().ok()?;
        let is_built = self.within_app(&file).filter(|_| text.len() <= MAX_SCRIPT_BYTES)?.contains("/.");
        // A hot update has the path of its chunk, and its module as the query.
        let path = file.to_string_lossy().into_owned() + &url.query().map(|it| format!("?{it}")).unwrap_or_default();
        let map = self.whole_map(&url, &text);
        let json = map.as_ref().map(Value::to_string);
        let is_same = |it: &RewrittenScript| it.path == path && it.text == text && it.map == json;
        if let Some((_, known)) = self.store.lock().scripts.iter().find(|(it, _)| is_same(it)) {
            return Some(known.clone());
        }
        // Only a map, or the names of evaluated modules, tell the app's code from the rest in what a tool has built.
        if map.is_none() && !may_have_modules(&text) && (is_built || is_minified(&text)) {
            return None;
        }
        let rewrite = Rewrite::of_server_script(&path, text.as_str().into(), json.as_deref(), &self.folder).ok()?;
        let sites = Some(rewrite.site_count()).filter(|it| *it > 0)?;
        let first_site = self.store.lock().take_sites(sites)?;
        let rewritten: Arc<str> = with_shifted_map(rewrite.apply(&text, first_site), &map.unwrap_or_default()).into();
        let script = RewrittenScript { path, text, map: json, first_site, sites, time: now() };
        self.store.lock().add(script.clone(), rewritten.clone());
        tell(&News::Rewritten(script));
        Some(rewritten)
    }
}

impl Store {
    /// Gives the first of their numbers.
    fn take_sites(&mut self, count: u32) -> Option<u32> {
        let last = self.last_site.checked_add(count).filter(|last| *last <= MAX_SITE)?;
        Some(std::mem::replace(&mut self.last_site, last) + 1)
    }

    fn add(&mut self, script: RewrittenScript, rewritten: Arc<str>) {
        let size = |(script, rewritten): &(RewrittenScript, Arc<str>)| script.size() + rewritten.len();
        let older = self.scripts.iter().position(|(it, _)| it.path == script.path);
        self.bytes -= older.and_then(|at| self.scripts.remove(at)).map_or(0, |it| size(&it));
        let entry = (script, rewritten);
        self.bytes += size(&entry);
        self.scripts.push_back(entry);
        while self.bytes > MAX_BYTES
            && let Some(oldest) = self.scripts.pop_front()
        {
            self.bytes -= size(&oldest);
        }
    }
}
