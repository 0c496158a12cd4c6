//! Takes places in the scripts that ran back to the files that people wrote, and tells the app's from its libraries'.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};

use tabscope_model::is_our_script;
use tabscope_source::{Owner, Position, SourceFile, SourceMap};
use url::Url;

use crate::Code;
use crate::recording::Recording;
use crate::recording::tables::{Site, Text};
use crate::sites::site;

/// Stands for the package of code without a URL, which is mostly a caller's or ours.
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
    decoded: OnceCell<Option<SourceMap>>,
}

enum Encoded<'a> {
    Json(&'a str),
    DataUrl(&'a str),
}

impl LazyMap<'_> {
    fn decode(&self) -> Option<SourceMap> {
        let parse = |json: &[u8]| SourceMap::parse(json, Url::parse(self.base).ok().as_ref(), |_| None);
        match self.encoded {
            Encoded::Json(json) => parse(json.as_bytes()),
            Encoded::DataUrl(url) => parse(&data_url::DataUrl::process(url).ok()?.decode_to_vec().ok()?.0),
        }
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

    pub fn map(&self, script_url: &str) -> Option<&SourceMap> {
        let map = self.maps.get(script_url)?;
        map.decoded.get_or_init(|| map.decode()).as_ref()
    }

    /// A function, from the place of its parameter list, which is how the profiler identifies it.
    pub fn function(&self, site: Site) -> Code {
        self.locate(site, |map, running, position| map.name_of_function(running, position))
    }

    /// A place inside a function. Stack traces do not say where that function starts, but the profiler may know.
    pub fn statement(&self, site: Site) -> Code {
        let parameters = || position_of(self.recording.samples.function_around(site)?);
        self.locate(site, |map, running, position| map.function_name(running, position, parameters))
    }

    /// The innermost statement of a stack that is the app's, or else its top.
    pub fn own_statement(&self, stack: &[Site]) -> Option<Code> {
        stack.iter().find(|&&site| self.is_own(site)).or(stack.first()).map(|&site| self.statement(site))
    }

    /// For a statement at the top level: its original file and line.
    pub fn top_level_line(&self, site: Site) -> Option<(&str, u32)> {
        let as_run = (self.text(site.url), site.line);
        (self.text(site.function) == Code::TOP_LEVEL)
            .then(|| self.original(site).map_or(as_run, |(file, at)| (&file.path, at.one_based().0)))
    }

    /// Whether the place is in one of tabscope's scripts.
    pub fn is_tooling(&self, site: Site) -> bool {
        is_our_script(self.text(site.url))
    }

    pub fn is_own(&self, site: Site) -> bool {
        *self.is_own.borrow_mut().entry(site).or_insert_with(|| self.package(site).is_none())
    }

    /// `None` for the app's own code.
    pub fn package(&self, site: Site) -> Option<String> {
        let url = self.text(site.url);
        match self.original(site) {
            Some((file, _)) => file.owner.name().map(String::from),
            // What a map does not cover, the bundler has added.
            None => self.package_of_script(url).or_else(|| self.map(url).and(Owner::Bundler.name()).map(String::from)),
        }
    }

    /// For a script without a map, by what its URL says.
    pub fn package_of_script(&self, url: &str) -> Option<String> {
        if url.is_empty() {
            return Some(EVALUATED.into());
        }
        let other_site = || site(url).filter(|site| !self.own_sites.is_empty() && !self.own_sites.contains(site));
        Owner::likely(url).name().map(String::from).or_else(other_site)
    }

    fn locate(&self, site: Site, name: impl for<'m> FnOnce(&'m SourceMap, &'m str, Position) -> &'m str) -> Code {
        let (running, url) = (self.text(site.function), self.text(site.url));
        let function = match self.map(url).zip(position_of(site)) {
            Some((map, position)) if running != Code::TOP_LEVEL => name(map, running, position),
            _ => running,
        };
        let original = self.original(site).map(|(file, at)| (&*file.path, at.one_based()));
        let (url, (line, column)) = original.unwrap_or((url, (site.line, site.column)));
        Code { function: function.into(), url: url.into(), line, column, package: self.package(site).map(Into::into) }
    }

    fn text(&self, id: Text) -> &str {
        self.recording.texts.get(id)
    }

    fn original(&self, site: Site) -> Option<(&SourceFile, Position)> {
        let (map, position) = (self.map(self.text(site.url))?, position_of(site)?);
        if self.text(site.function) != Code::TOP_LEVEL || position != Position::START {
            return map.original(position);
        }
        // The top level as a whole is a file's only if the script is made of one.
        if map.files().len() == 1 { map.first_original() } else { None }
    }
}

fn position_of(site: Site) -> Option<Position> {
    Position::from_one_based(site.line, site.column)
}
