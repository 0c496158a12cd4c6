//! Takes places in the scripts that ran back to the files that people wrote.

use std::cell::OnceCell;
use std::collections::HashMap;

use tabscope_sourcemap::{SourceMap, decode, token_covering, token_starting_at};
use url::Url;

use crate::Code;
use crate::recording::Recording;
use crate::recording::tables::{Site, Text};

pub struct Sources<'a> {
    recording: &'a Recording,
    /// By script URL. A map is decoded when first needed.
    maps: HashMap<&'a str, Map<'a>>,
}

struct Map<'a> {
    encoded: Encoded<'a>,
    /// What its sources are relative to.
    base: &'a str,
    decoded: OnceCell<Option<SourceMap>>,
}

enum Encoded<'a> {
    Json(&'a str),
    DataUrl(&'a str),
}

impl Map<'_> {
    fn decode(&self) -> Option<SourceMap> {
        match self.encoded {
            Encoded::Json(json) => decode(json.as_bytes()),
            Encoded::DataUrl(url) => decode(&data_url::DataUrl::process(url).ok()?.decode_to_vec().ok()?.0),
        }
    }
}

impl<'a> Sources<'a> {
    pub fn new(recording: &'a Recording) -> Self {
        let inline = (recording.scripts.0.values().filter(|script| script.map_url.starts_with("data:")))
            .map(|script| (&*script.url, Encoded::DataUrl(&script.map_url), &*script.url));
        let embedded = recording.metadata.source_maps.iter().map(|map| {
            (&*map.url, Encoded::Json(map.source_map.get()), map.source_map_url.as_deref().unwrap_or(&map.url))
        });
        let maps = (inline.chain(embedded).filter(|(url, ..)| !url.is_empty()))
            .map(|(url, encoded, base)| (url, Map { encoded, base, decoded: OnceCell::new() }))
            .collect();
        Self { recording, maps }
    }

    pub fn map(&self, script_url: &str) -> Option<&SourceMap> {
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

    fn locate(&self, site: Site, declared: Option<Site>) -> Code {
        let name = declared.and_then(|declared| self.declared_name(declared));
        let (function, url) = (name.unwrap_or(self.text(site.function)).into(), self.text(site.url));
        match self.original(url, site) {
            Some((url, line, column)) => Code { function, url: url.into(), line, column },
            None => Code { function, url: url.into(), line: site.line, column: site.column },
        }
    }

    fn text(&self, id: Text) -> &str {
        self.recording.texts.get(id)
    }

    fn original(&self, script_url: &str, site: Site) -> Option<(String, u32, u32)> {
        let line = site.line.checked_sub(1)?;
        let token = token_covering(self.map(script_url)?, line, site.column.saturating_sub(1))?;
        let source = token.get_source()?;
        let resolved = Url::parse(self.maps.get(script_url)?.base).and_then(|base| base.join(source));
        let url = resolved.map_or_else(|_| source.into(), String::from);
        Some((url, token.get_src_line().saturating_add(1), token.get_src_col().saturating_add(1)))
    }

    /// The original of the identifier that ends where the parameter list starts.
    fn declared_name(&self, site: Site) -> Option<&str> {
        let length = self.text(site.function).rsplit('.').next()?.encode_utf16().count() as u32;
        let place = (site.line.checked_sub(1)?, site.column.checked_sub(1)?.checked_sub(length)?);
        let token = token_starting_at(self.map(self.text(site.url))?, place.0, place.1)?;
        token.get_name().filter(|_| length > 0)
    }
}
