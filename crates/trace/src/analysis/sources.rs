//! Takes places in the scripts that ran back to the files that people wrote, and tells the app's from its libraries'.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};

use tabscope_sourcemap::{SourceMap, decode, function_name, is_library, package_of, project_path, token_covering};
use url::Url;

use crate::Code;
use crate::recording::Recording;
use crate::recording::tables::{Site, Text};
use crate::sites::site;

/// Stands for the package of code that a build tool has added.
const BUNDLER: &str = "(bundler)";
/// The same for code without a URL, which is mostly a caller's or ours.
const EVALUATED: &str = "(evaluated)";

pub struct Sources<'a> {
    recording: &'a Recording,
    /// By script URL. A map is decoded when first needed.
    maps: HashMap<&'a str, LazyMap<'a>>,
    /// Those of the page and its frames. Empty if the trace has no page.
    own_sites: HashSet<String>,
    is_own: RefCell<HashMap<Site, bool>>,
}

struct LazyMap<'a> {
    encoded: Encoded<'a>,
    /// What its sources are relative to.
    base: &'a str,
    decoded: OnceCell<Option<Map>>,
}

enum Encoded<'a> {
    Json(&'a str),
    DataUrl(&'a str),
}

pub struct Map {
    pub mappings: SourceMap,
    /// By source id.
    pub files: Vec<File>,
}

pub struct File {
    /// In the project.
    pub path: String,
    /// As the map gives it, resolved.
    pub address: String,
    /// `None` for the app's own.
    pub package: Option<String>,
}

impl LazyMap<'_> {
    fn decode(&self) -> Option<Map> {
        let mappings = match self.encoded {
            Encoded::Json(json) => decode(json.as_bytes()),
            Encoded::DataUrl(url) => decode(&data_url::DataUrl::process(url).ok()?.decode_to_vec().ok()?.0),
        }?;
        let (base, ignored) = (Url::parse(self.base).ok(), mappings.ignore_list().collect::<HashSet<_>>());
        let file = |(id, source): (u32, &str)| {
            let path = project_path(source, base.as_ref(), |_| None);
            let address = Url::options().base_url(base.as_ref()).parse(source).map_or(source.into(), String::from);
            let package = (is_library(self.base) || is_library(&address) || ignored.contains(&id))
                .then(|| package_of(&path).or(package_of(self.base)).unwrap_or(BUNDLER).to_owned());
            File { path, address, package }
        };
        Some(Map { files: (0..).zip(mappings.sources()).map(file).collect(), mappings })
    }
}

impl Map {
    /// How many UTF-16 units of the generated text each file became, by source id. `measure` is given the offsets of
    /// each stretch, and says how much of it counts.
    pub fn sizes(&self, line_lengths: &[u32], measure: impl Fn(f64, f64) -> f64) -> Vec<f64> {
        let starts = line_lengths
            .iter()
            .scan(0.0, |next, &length| Some(std::mem::replace(next, *next + f64::from(length) + 1.0)));
        let (starts, mut sizes) = (starts.collect::<Vec<f64>>(), vec![0.0; self.files.len()]);
        let mut tokens = self.mappings.tokens().peekable();
        while let Some(token) = tokens.next() {
            let (line, column) = token.get_dst();
            let (Some(size), Some(&length)) =
                (sizes.get_mut(token.get_src_id() as usize), line_lengths.get(line as usize))
            else {
                continue;
            };
            let end =
                tokens.peek().filter(|next| next.get_dst_line() == line).map_or(length, |next| next.get_dst_col());
            let [from, to] =
                [column, end.max(column)].map(|column| starts[line as usize] + f64::from(column.min(length)));
            *size += measure(from, to);
        }
        sizes
    }
}

impl<'a> Sources<'a> {
    pub fn new(recording: &'a Recording) -> Self {
        let Recording { metadata, scripts, page, .. } = recording;
        let covered = metadata.coverage.iter().flat_map(|it| &it.files).map(|file| (&*file.url, &*file.map_url));
        let inline = (scripts.0.values().map(|script| (&*script.url, &*script.map_url)).chain(covered))
            .filter(|(_, map_url)| map_url.starts_with("data:"))
            .map(|(url, map_url)| (url, Encoded::DataUrl(map_url), url));
        let embedded = metadata.source_maps.iter().map(|map| {
            (&*map.url, Encoded::Json(map.source_map.get()), map.source_map_url.as_deref().unwrap_or(&map.url))
        });
        let maps = (inline.chain(embedded).filter(|(url, ..)| !url.is_empty()))
            .map(|(url, encoded, base)| (url, LazyMap { encoded, base, decoded: OnceCell::new() }))
            .collect();
        let frames = page.first_frames.iter().chain(page.committed_frames.iter().map(|commit| &commit.value));
        let loads = page.navigations.iter().map(|load| &load.data.url);
        let own_sites = frames.map(|frame| &frame.url).chain(loads).filter_map(|url| site(url)).collect();
        Self { recording, maps, own_sites, is_own: RefCell::default() }
    }

    pub fn map(&self, script_url: &str) -> Option<&Map> {
        let map = self.maps.get(script_url)?;
        map.decoded.get_or_init(|| map.decode()).as_ref()
    }

    /// A function, from the place of its parameter list, which is how the profiler identifies it.
    pub fn function(&self, site: Site) -> Code {
        self.locate(site, Some(site))
    }

    /// A place inside a function. Stack traces do not say where that function starts, but the profiler may know.
    pub fn statement(&self, site: Site) -> Code {
        self.locate(site, self.recording.samples.function_around(site))
    }

    /// The innermost statement of a stack that is the app's, or else its top.
    pub fn own_statement(&self, stack: &[Site]) -> Option<Code> {
        stack.iter().find(|&&site| self.is_own(site)).or(stack.first()).map(|&site| self.statement(site))
    }

    /// For a statement at the top level: its original file and line.
    pub fn top_level_line(&self, site: Site) -> Option<(&str, u32)> {
        let as_run = (self.text(site.url), site.line);
        (self.text(site.function) == Code::TOP_LEVEL)
            .then(|| self.original(site).map_or(as_run, |(file, line, _)| (&file.path, line)))
    }

    /// Whether the place is in one of tabscope's scripts.
    pub fn is_tooling(&self, site: Site) -> bool {
        self.text(site.url).starts_with("tabscope:")
    }

    pub fn is_own(&self, site: Site) -> bool {
        *self.is_own.borrow_mut().entry(site).or_insert_with(|| self.package(site).is_none())
    }

    /// `None` for the app's own code.
    pub fn package(&self, site: Site) -> Option<String> {
        let url = self.text(site.url);
        match self.original(site) {
            Some((file, ..)) => file.package.clone(),
            // What a map does not cover, the bundler has added.
            None => self.package_of_script(url).or_else(|| self.map(url).map(|_| BUNDLER.into())),
        }
    }

    /// For a script without a map, by what its URL says.
    pub fn package_of_script(&self, url: &str) -> Option<String> {
        let path = url.split(['?', '#']).next().unwrap_or_default();
        let name = path.rsplit('/').next().unwrap_or_default();
        let other_site = || site(url).filter(|site| !self.own_sites.is_empty() && !self.own_sites.contains(site));
        match path {
            "" => Some(EVALUATED.into()),
            _ if is_library(path) => Some(package_of(path).unwrap_or(BUNDLER).into()),
            _ if path.starts_with("node:") => Some("node".into()),
            _ if name.ends_with(".min.js") || path.contains("/vendor") => Some(name.into()),
            _ => other_site(),
        }
    }

    fn locate(&self, site: Site, declared: Option<Site>) -> Code {
        let name = declared.and_then(|declared| self.declared_name(declared));
        let function = name.as_deref().unwrap_or(self.text(site.function)).into();
        let original = self.original(site).map(|(file, line, column)| (&*file.path, line, column));
        let (url, line, column) = original.unwrap_or((self.text(site.url), site.line, site.column));
        Code { function, url: url.into(), line, column, package: self.package(site).map(Into::into) }
    }

    fn text(&self, id: Text) -> &str {
        self.recording.texts.get(id)
    }

    fn original(&self, site: Site) -> Option<(&File, u32, u32)> {
        let (map, line) = (self.map(self.text(site.url))?, site.line.checked_sub(1)?);
        let token = match (self.text(site.function), site.line, site.column) {
            // The top level as a whole is a file's only if the script is made of one.
            (Code::TOP_LEVEL, 1, 1) => {
                map.mappings.tokens().find(|it| it.has_source()).filter(|_| map.files.len() == 1)
            }
            _ => token_covering(&map.mappings, line, site.column.saturating_sub(1)),
        }?;
        let file = map.files.get(token.get_src_id() as usize)?;
        Some((file, token.get_src_line().saturating_add(1), token.get_src_col().saturating_add(1)))
    }

    fn declared_name(&self, site: Site) -> Option<String> {
        let (map, line, column) =
            (self.map(self.text(site.url))?, site.line.checked_sub(1)?, site.column.checked_sub(1)?);
        function_name(&map.mappings, self.text(site.function), line, column)
            .filter(|_| self.text(site.function) != Code::TOP_LEVEL)
    }
}
