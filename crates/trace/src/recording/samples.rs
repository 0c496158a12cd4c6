//! V8's CPU samples: which function each thread was in, and when.

use std::collections::{BTreeMap, HashMap};

use super::tables::{Handler, Site, Text, Texts};
use crate::args::data;
use crate::event::{Event, Micros, Span, Thread};
use crate::{Code, args};

/// Far past any stack worth reading, and a bound on a file whose nodes form a loop.
const MAX_STACK_DEPTH: usize = 256;

/// Keeps the offsets within a chunk exact, and a search within it short.
const MAX_CHUNK_SAMPLES: usize = 1000;

#[derive(Clone, Default)]
pub struct Samples {
    /// By process and profile id; the chunks come from the profiler's own thread.
    profiles: HashMap<(u32, String), Profile>,
}

#[derive(Clone, Default)]
pub struct Profile {
    thread: Option<Thread>,
    start: Micros,
    nodes: HashMap<u32, Node>,
    /// The nodes that were made for statements at the top level, by that level's node and their line and column.
    statements: HashMap<(u32, (u32, u32)), u32>,
    chunks: Vec<Chunk>,
}

#[derive(Clone, Default)]
struct Node {
    parent: Option<u32>,
    /// `None` for built-ins and for V8's own states, such as `(idle)`.
    site: Option<Site>,
    script: u64,
    is_garbage_collector: bool,
}

#[derive(Clone)]
struct Chunk {
    /// The event's time while reading; afterwards, the time that `runs` count from.
    start: Micros,
    length: Micros,
    /// Each change of node, as the offset at which it was first sampled.
    runs: Box<[(f32, u32)]>,
}

pub fn handler(name: &str) -> Option<Handler<Samples>> {
    matches!(name, "Profile" | "ProfileChunk").then_some(add)
}

fn add(samples: &mut Samples, texts: &mut Texts, event: &Event<'_>) -> Option<()> {
    let args::Profile { start_time, mut cpu_profile, time_deltas, lines, columns } = data(event)?;
    let profile = samples.profiles.entry((event.thread.pid, event.id.text().into())).or_default();
    if event.name == "Profile" {
        // `startTime` is on V8's clock, which on some systems is not the trace's.
        let start = start_time.filter(|start| (start - event.ts).abs() < 1e5).unwrap_or(event.ts);
        (profile.thread, profile.start) = (Some(event.thread), start);
        return Some(());
    }
    for node in cpu_profile.nodes {
        let site = match texts.site(&node.call_frame, 0) {
            site if site.line > 0 => Some(site),
            site if site.url == Text::default() || !node.call_frame.function_name.is_empty() => None,
            site => Some(Site { function: texts.intern(Code::TOP_LEVEL), line: 1, column: 1, ..site }),
        };
        let script = node.call_frame.script_id.as_u64().unwrap_or(0);
        let known = profile.nodes.entry(node.id).or_default();
        let is_garbage_collector = node.call_frame.function_name == "(garbage collector)";
        *known = Node { parent: node.parent.or(known.parent), site, script, is_garbage_collector };
        // A `.cpuprofile` links its nodes downwards.
        node.children.into_iter().for_each(|child| profile.nodes.entry(child).or_default().parent = Some(node.id));
    }
    if let Some(top_level) = texts.find(Code::TOP_LEVEL) {
        for (node, place) in cpu_profile.samples.iter_mut().zip(lines.into_iter().zip(columns)) {
            *node = profile.statement_at(*node, place, top_level).unwrap_or(*node);
        }
    }
    for (nodes, deltas) in cpu_profile.samples.chunks(MAX_CHUNK_SAMPLES).zip(time_deltas.chunks(MAX_CHUNK_SAMPLES)) {
        let (mut runs, mut offset, mut latest) = (Vec::<(f32, u32)>::new(), 0.0, 0.0_f64);
        for (&node, delta) in nodes.iter().zip(deltas) {
            // Samples can be slightly out of order.
            offset += delta;
            latest = latest.max(offset);
            if runs.last().is_none_or(|run| run.1 != node) {
                runs.push((latest as f32, node));
            }
        }
        profile.chunks.push(Chunk { start: event.ts, length: offset, runs: runs.into() });
    }
    Some(())
}

impl Samples {
    pub(super) fn finish(&mut self) {
        for profile in self.profiles.values_mut() {
            profile.share_urls();
            profile.chunks.sort_by(|a, b| a.start.total_cmp(&b.start));
            let mut start = profile.start;
            for chunk in &mut profile.chunks {
                chunk.start = start;
                start += chunk.length;
            }
        }
    }

    /// Every function that was sampled, some more than once.
    pub fn functions(&self) -> impl Iterator<Item = Site> {
        self.profiles.values().flat_map(|profile| profile.nodes.values()).filter_map(|node| node.site)
    }

    /// The sampled function of that name that starts closest before `site`.
    pub fn function_around(&self, site: Site) -> Option<Site> {
        self.functions()
            .filter(|found| (found.function, found.url) == (site.function, site.url) && *found <= site)
            .max()
    }

    /// Each thread that was sampled, with the time of its first and its last sample.
    pub fn threads(&self) -> BTreeMap<Thread, Span> {
        let mut threads = BTreeMap::new();
        for profile in self.profiles.values() {
            let Some((thread, end)) = profile.thread.zip(profile.end()) else { continue };
            let span = threads.entry(thread).or_insert((profile.start, end));
            *span = (span.0.min(profile.start), span.1.max(end));
        }
        threads
    }

    /// What `thread` was sampled doing during `spans`, which must not overlap.
    pub fn during(&self, thread: Thread, spans: &[Span]) -> Option<Sampled<'_>> {
        // Two profilers can run at once, ours and that of an open DevTools; they saw the same thing.
        let profiles = self.profiles.iter().filter(|(_, profile)| profile.thread == Some(thread));
        let sampled = profiles.map(|(id, profile)| {
            let mut sampled = Sampled { profile, spent: BTreeMap::new(), garbage_collection: 0.0 };
            spans.iter().for_each(|&span| sampled.add(span));
            (id, sampled)
        });
        sampled.max_by_key(|(id, sampled)| (sampled.spent.len(), *id)).map(|(_, sampled)| sampled)
    }
}

pub struct Sampled<'a> {
    profile: &'a Profile,
    /// By node.
    spent: BTreeMap<u32, Micros>,
    /// A collection in the midst of a script counts for that script too.
    pub garbage_collection: Micros,
}

impl Sampled<'_> {
    /// The script stacks, innermost function first, and the time spent in each. Deep ones are large, so they are made
    /// one at a time.
    pub fn stacks(self) -> impl Iterator<Item = (Vec<Site>, Micros)> {
        let stacks = self.spent.into_iter().map(|(node, time)| (self.profile.stack(node), time));
        stacks.filter(|(stack, _)| !stack.is_empty())
    }

    fn add(&mut self, (from, to): Span) {
        let profile = self.profile;
        let first = profile.chunks.partition_point(|chunk| chunk.start < from).saturating_sub(2);
        let mut runs = (profile.chunks[first..].iter())
            .flat_map(|chunk| chunk.runs.iter().map(|&(at, node)| (chunk.start + f64::from(at), node)))
            .peekable();
        let mut previous = None;
        while let Some((start, mut node)) = runs.next().filter(|(start, _)| *start <= to) {
            let next = runs.peek().copied();
            let time = (next.map(|next| next.0).or(profile.end()).unwrap_or(from).min(to) - start.max(from)).max(0.0);
            // V8 samples no stack while it collects.
            if profile.nodes.get(&node).is_some_and(|node| node.is_garbage_collector) {
                self.garbage_collection += time;
                let goes_on = next.is_some_and(|next| next.1 == node || !profile.stack(next.1).is_empty());
                if goes_on {
                    node = previous.unwrap_or(node);
                }
            }
            previous = Some(node);
            if time > 0.0 {
                *self.spent.entry(node).or_default() += time;
            }
        }
    }
}

impl Profile {
    /// The top level of a bundle is one function for all its modules. Only a sample's own position tells whose it was.
    fn statement_at(&mut self, leaf: u32, (line, column): (u32, u32), top_level: Text) -> Option<u32> {
        if line == 0 {
            return None;
        }
        let sampled = self.nodes.get(&leaf)?;
        let id = if sampled.site.is_some() { leaf } else { sampled.parent? };
        let node = self.nodes.get(&id)?;
        let site = Site { line, column, ..node.site.filter(|site| site.function == top_level)? };
        let statement = Node { site: Some(site), ..node.clone() };
        // V8 counts its ids up from 1.
        let unused_id = u32::MAX - self.statements.len() as u32;
        let id = *self.statements.entry((id, (line, column))).or_insert(unused_id);
        self.nodes.insert(id, statement);
        Some(id)
    }

    /// V8 gives some functions of a script that names itself no URL.
    fn share_urls(&mut self) {
        let named = self.nodes.values().filter_map(|node| Some((node.script, node.site?.url)));
        let urls: HashMap<_, _> = named.filter(|&(script, url)| script != 0 && url != Text::default()).collect();
        for Node { site, script, .. } in self.nodes.values_mut() {
            if let Some((site, url)) = site.as_mut().filter(|site| site.url == Text::default()).zip(urls.get(script)) {
                site.url = *url;
            }
        }
    }

    fn end(&self) -> Option<Micros> {
        self.chunks.last().map(|chunk| chunk.start + chunk.length)
    }

    fn stack(&self, node: u32) -> Vec<Site> {
        std::iter::successors(self.nodes.get(&node), |node| self.nodes.get(&node.parent?))
            .take(MAX_STACK_DEPTH)
            .filter_map(|node| node.site)
            .collect()
    }
}
