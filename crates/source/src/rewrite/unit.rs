//! One script that has been rewritten, and its sites as they were written.

use std::ops::{Range, RangeInclusive};
use std::sync::OnceLock;

use super::sites::{Form, Role, Site};
use crate::{Location, Position, Script, locate};

pub struct Unit {
    pub url: String,
    /// As it was served.
    pub script: Script,
    pub sites: Vec<Site>,
    descriptions: Vec<OnceLock<Box<Description>>>,
}

pub struct Description {
    /// For a function, this has its name.
    pub location: Location,
    /// The original code, on one line. Empty for a function.
    pub code: String,
    /// What is assigned to, or the name of the function that a function is passed to.
    pub target: String,
    /// A compiler has added this code. Of a function, it is the one that a bundler has put around a module.
    pub is_made_up: bool,
}

fn offsets(span: &Range<u32>) -> Range<usize> {
    span.start as usize..span.end as usize
}

impl Unit {
    pub(super) fn new(url: &str, script: Script, sites: Vec<Site>) -> Self {
        Self { url: url.into(), script, descriptions: sites.iter().map(|_| OnceLock::new()).collect(), sites }
    }

    /// A span of a site, as the script has it.
    pub fn generated(&self, span: &Range<u32>) -> &str {
        self.script.text().slice(&offsets(span))
    }

    /// Where a site begins, as V8 would say it of the script as it was served.
    pub fn position_of(&self, site: &Site) -> Position {
        self.script.first_mapped_in(&offsets(&site.span))
    }

    /// Whether the original file of a site has this text anywhere, as far as that is known.
    pub fn file_mentions(&self, site: &Site, text: &str) -> bool {
        self.script
            .file_at(self.position_of(site))
            .and_then(|file| file.text.as_ref())
            .is_none_or(|it| it.as_str().contains(text))
    }

    /// The lines of the script that a site lies on, from 0. Rewriting moves none.
    pub fn lines_of(&self, site: &Site) -> RangeInclusive<u32> {
        let line = |offset: u32| self.script.start().line + self.script.text().position_at(offset as usize).line;
        line(site.span.start)..=line(site.span.end)
    }

    /// `origin` is that of the page, with a slash at its end. The first answer for a site is kept.
    pub fn describe(&self, index: usize, origin: &str) -> &Description {
        let site = &self.sites[index];
        self.descriptions[index].get_or_init(|| {
            Box::new(if site.form == Form::Function { self.function(site, origin) } else { self.value(site, origin) })
        })
    }

    fn locate(&self, position: Position, running: &str, origin: &str) -> Location {
        locate(&position.frame(running, &self.url, ""), Some(&self.script), origin)
    }

    fn function(&self, site: &Site, origin: &str) -> Description {
        let position = self.position_of(site);
        let own = self.script.text().syntax().and_then(|it| it.function_at(site.span.start as usize));
        let mut location = self.locate(position, own.and_then(|it| it.name.as_deref()).unwrap_or_default(), origin);
        let is_made_up = self.script.wraps_module(site.span.start as usize, position);
        if is_made_up {
            location.function = Default::default();
        } else if location.is_mapped {
            location.position = self.script.written_parameters(position).or(location.position);
        }
        let target = self.script.written(&offsets(&site.target), Form::Variable).0;
        Description { location, code: String::new(), target, is_made_up }
    }

    fn value(&self, site: &Site, origin: &str) -> Description {
        let (code, is_written) = self.script.written(&offsets(&site.span), site.form);
        let target = match site.role {
            _ if site.target == site.span => code.clone(),
            Role::Assigned => self.script.written(&offsets(&site.target), Form::Member).0,
            _ => String::new(),
        };
        Description { location: self.locate(self.position_of(site), "", origin), code, target, is_made_up: !is_written }
    }
}
