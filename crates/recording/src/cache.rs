//! The scripts that a browser's pages have had rewritten, by their content. This also gives out the numbers of sites.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use sha2::{Digest, Sha256};
use tabscope_page::Page;
use tabscope_source::rewrite::{MAX_SITE, Rewrite};

use crate::state::{kept, state};

/// Of rewritten text. The sites and the map of a script take a few times as much.
const MAX_BYTES: usize = 48 << 20;

pub(crate) type Key = [u8; 32];

#[derive(Clone)]
pub(crate) struct Rewritten {
    pub rewrite: Arc<Rewrite>,
    pub first_site: u32,
    pub text: Arc<str>,
}

#[derive(Default)]
struct Cache {
    /// Each with the count of uses at which it was last used.
    all: HashMap<Key, (Rewritten, u64)>,
    uses: u64,
    bytes: usize,
    last_site: u32,
}

pub(crate) fn key_of(url: &str, text: &str) -> Key {
    Sha256::new().chain_update(url).chain_update([0]).chain_update(text).finalize().into()
}

pub(crate) fn find(page: &Page, key: &Key) -> Option<Rewritten> {
    let cache = page.browser().slot::<Mutex<Cache>>();
    let Cache { all, uses, .. } = &mut *cache.lock();
    let (found, used) = all.get_mut(key)?;
    *uses += 1;
    *used = *uses;
    Some(found.clone())
}

/// Gives the sites their numbers, and applies the rewrite to the text that it was made for.
pub(crate) fn add(page: &Page, key: Key, rewrite: Rewrite, text: &str) -> Rewritten {
    let cache = page.browser().slot::<Mutex<Cache>>();
    let first_site = {
        let mut cache = cache.lock();
        if cache.last_site.saturating_add(rewrite.site_count()) > MAX_SITE {
            *cache = Cache::default();
        }
        let first = cache.last_site + 1;
        cache.last_site += rewrite.site_count();
        first
    };
    let text = if rewrite.units.is_empty() { String::new() } else { rewrite.apply(text, first_site) };
    let rewritten = Rewritten { rewrite: Arc::new(rewrite), first_site, text: text.into() };
    let Cache { all, uses, bytes, .. } = &mut *cache.lock();
    *uses += 1;
    *bytes += size_of_entry(&rewritten);
    all.insert(key, (rewritten.clone(), *uses));
    while *bytes > MAX_BYTES
        && let Some(oldest) = all.iter().min_by_key(|(_, (_, used))| *used).map(|(key, _)| *key)
        && let Some((dropped, _)) = all.remove(&oldest)
    {
        *bytes = bytes.saturating_sub(size_of_entry(&dropped));
    }
    rewritten
}

fn size_of_entry(rewritten: &Rewritten) -> usize {
    rewritten.text.len() + 1000
}

impl Rewritten {
    /// Tells the page's catalog of its sites. `None` if it has none, and is to be served as it is.
    pub fn served_to(self, page: &Page) -> Option<Arc<str>> {
        let action = state(page).lock().action.max(1);
        kept(page).lock().catalog.add(&self.rewrite, self.first_site, action);
        (!self.rewrite.units.is_empty()).then_some(self.text)
    }
}
