//! The rewritten scripts that a page has been served, and those of its servers, by the numbers of their sites.

use std::collections::BTreeMap;
use std::sync::Arc;

use tabscope_source::rewrite::{Description, Rewrite, Site, Unit};
use tabscope_source::{without_query, words};

/// Each version of a script has its sites, its text and its map.
const MAX_SITES: usize = 1_500_000;

#[derive(Default)]
pub struct Catalog {
    /// By the number of its first site.
    units: BTreeMap<u32, Served>,
    sites: usize,
    /// That of the page, with a slash at its end.
    pub origin: String,
}

struct Served {
    rewrite: Arc<Rewrite>,
    index: usize,
    /// The first and the last action in which it was served.
    actions: (u32, u32),
    is_on_server: bool,
}

/// A site with its script.
#[derive(Clone, Copy)]
pub(crate) struct Place<'a> {
    pub number: u32,
    pub site: &'a Site,
    pub unit: &'a Unit,
    pub is_on_server: bool,
    first: u32,
    origin: &'a str,
}

impl Catalog {
    pub fn add(&mut self, rewrite: &Arc<Rewrite>, first_site: u32, action: u32) {
        self.add_units(rewrite, first_site, action, false);
    }

    /// For a script that a server had loaded when it answered a request of that action.
    pub fn add_from_server(&mut self, rewrite: &Arc<Rewrite>, first_site: u32, action: u32) {
        self.add_units(rewrite, first_site, action, true);
    }

    fn add_units(&mut self, rewrite: &Arc<Rewrite>, mut first_site: u32, action: u32, is_on_server: bool) {
        for (index, unit) in rewrite.units.iter().enumerate() {
            let served = self.units.entry(first_site).or_insert_with(|| {
                self.sites += unit.sites.len();
                Served { rewrite: rewrite.clone(), index, actions: (action, action), is_on_server }
            });
            served.actions = (served.actions.0.min(action), served.actions.1.max(action));
            first_site += unit.sites.len() as u32;
        }
        while self.sites > MAX_SITES
            && let Some(first) = self.outdated()
            && let Some(served) = self.units.remove(&first)
        {
            self.sites -= served.unit().sites.len();
        }
    }

    /// The oldest script of which a later version has been served.
    fn outdated(&self) -> Option<u32> {
        let is_later = |old: &Served, new: &Served| {
            new.actions.1 > old.actions.1 && without_query(&new.unit().url) == without_query(&old.unit().url)
        };
        let mut outdated = self.units.iter().filter(|(_, old)| self.units.values().any(|new| is_later(old, new)));
        outdated.next().map(|(first, _)| *first)
    }

    pub fn is_empty(&self) -> bool {
        self.units.is_empty()
    }

    pub(crate) fn place(&self, number: u32) -> Option<Place<'_>> {
        let (first, served) = self.units.range(..=number).next_back()?;
        let unit = served.unit();
        Some(Place {
            number,
            site: unit.sites.get((number - first) as usize)?,
            unit,
            is_on_server: served.is_on_server,
            first: *first,
            origin: &self.origin,
        })
    }

    /// The first site of each script that an action could have run, the oldest script first.
    pub(crate) fn scripts_by(&self, action: u32) -> Vec<Place<'_>> {
        let mut served: Vec<_> = self.units.iter().filter(|(_, it)| it.actions.0 <= action).collect();
        served.sort_by_key(|(_, it)| if it.actions.1 <= action { it.actions.1 } else { it.actions.0 });
        served.into_iter().filter_map(|(first, _)| self.place(*first)).collect()
    }
}

impl Served {
    fn unit(&self) -> &Unit {
        &self.rewrite.units[self.index]
    }
}

impl<'a> Place<'a> {
    /// Another site of its script, by its index.
    pub fn sibling(self, index: u32) -> Self {
        Self { number: self.first + index, site: &self.unit.sites[index as usize], ..self }
    }

    pub fn all_of_script(self) -> impl Iterator<Item = Self> {
        (0..self.unit.sites.len() as u32).map(move |index| self.sibling(index))
    }

    /// The number of its script's first site.
    pub fn script(self) -> u32 {
        self.first
    }

    pub fn parent(self) -> Option<Self> {
        self.site.parent.map(|index| self.sibling(index))
    }

    pub fn function(self) -> Option<Self> {
        self.site.function.map(|index| self.sibling(index))
    }

    pub fn guard(self) -> Option<Self> {
        self.site.branch.map(|branch| self.sibling(branch.guard))
    }

    /// Itself, and the expressions that it lies in.
    pub fn and_around(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |it| it.parent())
    }

    pub fn is_within(self, outer: Self) -> bool {
        self.and_around().skip(1).any(|it| it.number == outer.number)
    }

    pub fn describe(self) -> &'a Description {
        self.unit.describe((self.number - self.first) as usize, self.origin)
    }

    /// Its code as it runs.
    pub fn code(self) -> &'a str {
        self.unit.generated(&self.site.span)
    }

    pub fn target(self) -> &'a str {
        self.unit.generated(&self.site.target)
    }

    /// The running name of the function that it is or calls, or of the property that it reads.
    pub fn name(self) -> &'a str {
        last_word(self.unit.generated(&self.site.name))
    }
}

pub(crate) fn last_word(code: &str) -> &str {
    words(code).last().unwrap_or_default()
}
