//! Takes what servers have noted for a page's requests into the page's record.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use parking_lot::Mutex;
use tabscope_calls::SentRequest;
use tabscope_model::{Request, phrase};
use tabscope_page::Page;
use tabscope_servers::{FollowedRequest, RecordedPart, RewrittenScript, followed_requests};
use tabscope_source::rewrite::Rewrite;

use crate::cache::{self, Rewritten};
use crate::state::{Kept, kept, state};

const MAX_UNRECORDED: usize = 1000;

#[derive(Default)]
struct Taken {
    /// By a server's id of a request: how many of its messages the record has.
    notes: HashMap<String, usize>,
    /// By reqid, with its action: the requests for documents and data that went to a Node server which records nothing.
    unrecorded: BTreeMap<u32, u32>,
}

pub async fn collect_from_servers(page: &Arc<Page>) {
    let (followed, page) = (followed_requests(page).await, page.clone());
    if !followed.is_empty() {
        let _ = tokio::task::spawn_blocking(move || take_in(&page, &followed)).await;
    }
}

/// The reqids of those that were followed into a Node server without `--recordCalls`, each with its action.
pub fn unrecorded_requests(page: &Page) -> Vec<(u32, u32)> {
    page.slot::<Mutex<Taken>>().lock().unrecorded.clone().into_iter().collect()
}

fn take_in(page: &Page, followed: &[FollowedRequest]) {
    let taken = page.slot::<Mutex<Taken>>();
    let taken = &mut *taken.lock();
    let earlier = std::mem::take(&mut taken.notes);
    for FollowedRequest { request, parts } in followed {
        let sent = sent_request(request);
        let Some(phase) = state(page).lock().phase_at(sent.time) else { continue };
        if !sent.is_for_asset && parts.iter().any(|it| !it.is_recorded) {
            taken.unrecorded.insert(request.id, phase.0);
        }
        let mut news = Vec::new();
        for part in parts {
            let known = earlier.get(&part.id).copied();
            if known != Some(part.notes.len()) {
                add_loaded_scripts(page, part, phase.0);
            }
            news.extend(part.notes.iter().skip(known.unwrap_or(0)).map(|(time, notes)| (*time, &**notes, part)));
            taken.notes.insert(part.id.clone(), part.notes.len());
        }
        news.sort_by(|a, b| a.0.total_cmp(&b.0));
        news.into_iter().for_each(|(_, notes, part)| add_notes(page, &sent, phase, notes, part));
    }
    while taken.unrecorded.len() > MAX_UNRECORDED {
        taken.unrecorded.pop_first();
    }
}

fn sent_request(request: &Request) -> SentRequest {
    SentRequest {
        reqid: request.id,
        label: phrase!("{} {}", tabscope_model::clip(&request.method, 30), request.url().clip_with(120, "…")),
        time: request.wall_time * 1000.0,
        stack: request.initiator.stack.clone(),
        is_for_asset: !request.is_fetch() && !matches!(request.kind.as_str(), "document" | "eventsource"),
    }
}

/// Adds the last version of each script by the end of a request, so that a question can be about code that did not run.
fn add_loaded_scripts(page: &Page, part: &RecordedPart, action: u32) {
    let end = part.notes.last().map_or(part.start, |(time, _)| *time);
    let loaded = part.scripts.all.iter().filter(|it| it.time <= end);
    let mut latest: Vec<_> = loaded.map(|it| (&it.path, it)).collect::<HashMap<_, _>>().into_values().collect();
    latest.sort_by_key(|it| it.first_site);
    for rewritten in latest.into_iter().filter_map(|script| rewrite_again(page, script, &part.folder)) {
        kept(page).lock().catalog.add_from_server(&rewritten.rewrite, rewritten.first_site, action);
    }
}

fn add_notes(page: &Page, sent: &SentRequest, phase: (u32, bool), notes: &str, part: &RecordedPart) {
    let kept = kept(page);
    let Kept { record, catalog } = &mut *kept.lock();
    // By the runner's number of a script's first site: how many it has, and ours of the first.
    let mut met = BTreeMap::<u32, (u32, Option<u32>)>::new();
    let own_site = |site: u32| {
        if met.range(..=site).next_back().is_none_or(|(first, (count, _))| site >= first + count) {
            let script = part.scripts.with_site(site)?;
            let rewritten = rewrite_again(page, script, &part.folder);
            rewritten.iter().for_each(|it| catalog.add_from_server(&it.rewrite, it.first_site, phase.0));
            met.insert(script.first_site, (script.sites, rewritten.map(|it| it.first_site)));
        }
        let (first, (_, own_first)) = met.range(..=site).next_back()?;
        Some((*own_first)? + (site - first))
    };
    record.add_from_server(sent, phase, notes, own_site);
}

/// `None` if it does not come out as it did in the runner, which may be of another release.
fn rewrite_again(page: &Page, script: &RewrittenScript, folder: &str) -> Option<Rewritten> {
    let RewrittenScript { path, text, map, first_site, sites, time } = script;
    let key = cache::key_of(path, &format!("{first_site} {time}"));
    let rewritten = cache::find(page, &key).unwrap_or_else(|| {
        let rewrite = Rewrite::of_server_script(path, text.as_str().into(), map.as_deref(), folder);
        cache::add(page, key, rewrite.unwrap_or_default(), text)
    });
    (rewritten.rewrite.site_count() == *sites).then_some(rewritten)
}
