//! V8's CPU samples: which function each thread was in, and when.

use std::collections::HashMap;

use super::tables::Site;
use super::{Handler, Recording, args, data};
use crate::event::{Event, Micros, Thread};

/// Far past any stack worth reading, and a bound on a file whose nodes form a loop.
const MAX_STACK_DEPTH: usize = 256;

#[derive(Default)]
pub struct Samples {
    /// By process and profile id; the chunks come from the profiler's own thread.
    profiles: HashMap<(u32, String), Profile>,
}

#[derive(Default)]
pub struct Profile {
    thread: Option<Thread>,
    start: Micros,
    nodes: HashMap<u32, Node>,
    chunks: Vec<Chunk>,
}

struct Node {
    parent: Option<u32>,
    /// `None` for built-ins and for V8's own states, such as `(idle)`.
    site: Option<Site>,
}

struct Chunk {
    /// The event's time while reading; afterwards, the time that `runs` count from.
    start: Micros,
    length: Micros,
    /// Each change of node, as the offset at which it was first sampled.
    runs: Box<[(f32, u32)]>,
}

pub fn handler(name: &str) -> Option<Handler> {
    matches!(name, "Profile" | "ProfileChunk").then_some(add)
}

fn add(recording: &mut Recording, event: &Event<'_>) -> Option<()> {
    let args::Profile { start_time, cpu_profile, time_deltas } = data(event)?;
    let profile = recording.samples.profiles.entry((event.thread.pid, event.id.text().into())).or_default();
    if event.name == "Profile" {
        // `startTime` is on V8's clock, which on some systems is not the trace's.
        let start = start_time.filter(|start| (start - event.ts).abs() < 1e5).unwrap_or(event.ts);
        (profile.thread, profile.start) = (Some(event.thread), start);
        return Some(());
    }
    for node in cpu_profile.nodes {
        let site = Some(recording.texts.site(&node.call_frame, 0)).filter(|site| site.line > 0);
        profile.nodes.insert(node.id, Node { parent: node.parent, site });
    }
    let (mut runs, mut offset, mut latest) = (Vec::<(f32, u32)>::new(), 0.0, 0.0_f64);
    for (node, delta) in cpu_profile.samples.into_iter().zip(time_deltas) {
        // Samples can be slightly out of order.
        offset += delta;
        latest = latest.max(offset);
        if runs.last().is_none_or(|run| run.1 != node) {
            runs.push((latest as f32, node));
        }
    }
    profile.chunks.push(Chunk { start: event.ts, length: offset, runs: runs.into() });
    Some(())
}

impl Samples {
    pub(super) fn finish(&mut self) {
        for profile in self.profiles.values_mut() {
            profile.chunks.sort_by(|a, b| a.start.total_cmp(&b.start));
            let mut start = profile.start;
            for chunk in &mut profile.chunks {
                chunk.start = start;
                start += chunk.length;
            }
        }
    }

    /// The sampled function of that name that starts closest before `site`.
    pub fn function_around(&self, site: Site) -> Option<Site> {
        let functions = self.profiles.values().flat_map(|profile| profile.nodes.values()).filter_map(|node| node.site);
        functions.filter(|found| (found.function, found.url) == (site.function, site.url) && *found <= site).max()
    }

    /// The script stacks sampled on `thread` in `from..to`, innermost function first, and the time spent in each.
    pub fn stacks(&self, thread: Thread, from: Micros, to: Micros) -> Vec<(Vec<Site>, Micros)> {
        // Two profilers can run at once, ours and that of an open DevTools; they saw the same thing.
        let profiles = self.profiles.iter().filter(|(_, profile)| profile.thread == Some(thread));
        let spent = profiles.map(|(id, profile)| (id, profile, profile.time_by_node(from, to)));
        let Some((_, profile, spent)) = spent.max_by_key(|(id, _, spent)| (spent.len(), *id)) else {
            return Vec::new();
        };
        let mut spent: Vec<_> = spent.into_iter().collect();
        spent.sort_by_key(|(node, _)| *node);
        spent
            .into_iter()
            .map(|(node, time)| (profile.stack(node), time))
            .filter(|(stack, _)| !stack.is_empty())
            .collect()
    }
}

impl Profile {
    fn time_by_node(&self, from: Micros, to: Micros) -> HashMap<u32, Micros> {
        let first = self.chunks.partition_point(|chunk| chunk.start < from).saturating_sub(2);
        let chunks = self.chunks[first..].iter().take_while(|chunk| chunk.start <= to);
        let mut runs = chunks
            .flat_map(|chunk| chunk.runs.iter().map(|&(at, node)| (chunk.start + f64::from(at), node)))
            .peekable();
        let last_sample = self.chunks.last().map_or(from, |chunk| chunk.start + chunk.length);
        let mut spent = HashMap::new();
        while let Some((start, node)) = runs.next() {
            let time = runs.peek().map_or(last_sample, |next| next.0).min(to) - start.max(from);
            if time > 0.0 {
                *spent.entry(node).or_default() += time;
            }
        }
        spent
    }

    fn stack(&self, node: u32) -> Vec<Site> {
        std::iter::successors(self.nodes.get(&node), |node| self.nodes.get(&node.parent?))
            .take(MAX_STACK_DEPTH)
            .filter_map(|node| node.site)
            .collect()
    }
}
