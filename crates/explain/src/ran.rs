//! Which of the app's functions ran, and which of them lead to which.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use tabscope_cdp::profiler::{FunctionCoverage, ScriptCoverage};
use tabscope_model::{CallFrame, Reveal};
use tabscope_source::{Location, Position, Script, is_hook, is_library};

use crate::explanation::{Event, EventKind, Ran, RanFunction, Standing};
use crate::ranking::{Node, rank};
use crate::remote::Remote;

/// A name that more functions have does not tell which is meant.
const MAX_NAMESAKES: usize = 20;

/// A function of the app that ran.
struct Found {
    /// At its parameters.
    frame: CallFrame,
    script: Arc<Script>,
    count: u64,
    is_listener: bool,
    is_ticker: bool,
    location: Location,
    is_part_of_render: bool,
}

impl Found {
    fn position(&self) -> Position {
        Position::of_frame(&self.frame)
    }
}

/// The functions, with the ways to look one up.
struct Graph<'a> {
    functions: &'a [Found],
    by_place: HashMap<(&'a str, Position), usize>,
    by_name: HashMap<&'a str, Vec<usize>>,
    scripts: HashMap<&'a str, &'a Script>,
}

/// Also marks the events that come from the background.
pub(crate) async fn read(remote: &Remote, counts: Vec<ScriptCoverage>, events: &mut [Event]) -> Ran {
    let mut functions = find(remote, counts).await;
    let has_any = !functions.is_empty();
    functions.retain(|it| is_readable(&it.location));
    let graph = Graph::new(&functions);
    let has_rendered = events.iter().any(|event| matches!(event.kind, EventKind::Render(_)));
    let stacks: Vec<Vec<_>> =
        events.iter().map(|event| event.frames.iter().filter_map(|it| graph.place_of(it)).collect()).collect();
    let chains: Vec<Vec<_>> = stacks.iter().map(|stack| stack.iter().map(|(at, _)| *at).collect()).collect();
    // Where a function led on to an event, what it names nearest to that place matters most.
    let places = stacks.into_iter().rev().flatten().collect();
    let ranked = rank(&graph.nodes(&places, has_rendered), &chains);
    let background: HashSet<_> =
        ranked.iter().filter(|(_, it)| *it == Standing::Background).map(|(at, _)| at).collect();
    for (event, chain) in events.iter_mut().zip(&chains) {
        event.is_background = chain.first().is_some_and(|first| background.contains(first));
    }
    mark_renders(events);
    let told = ranked.iter().filter(|(at, _)| !graph.is_told_as_render(*at)).map(|&(at, standing)| RanFunction {
        position: functions[at].location.clone(),
        count: functions[at].count,
        standing,
    });
    Ran { functions: told.collect(), has_any }
}

/// A render is of the background if all of its updates are.
fn mark_renders(events: &mut [Event]) {
    let background = events.iter().filter(|event| event.is_background);
    let places: Vec<_> = background.filter_map(|event| Some(event.position.as_ref()?.place())).collect();
    for event in events {
        if let EventKind::Render(render) = &event.kind {
            event.is_background =
                !render.sources.is_empty() && render.sources.iter().all(|it| places.contains(&it.place()));
        }
    }
}

async fn find(remote: &Remote, mut counts: Vec<ScriptCoverage>) -> Vec<Found> {
    counts.retain(|script| script.functions.iter().any(|function| runs(function) > 0));
    let own_url = |script: &ScriptCoverage| remote.url_of(&script.script_id).filter(|url| !is_library(url));
    let own: Vec<_> = counts.iter().filter_map(|script| Some((script, own_url(script)?))).collect();
    let ends: Vec<_> = own.iter().map(|(script, url)| Position::END.frame("", url, &script.script_id)).collect();
    let mut found = Vec::new();
    for ((counted, url), script) in own.iter().zip(remote.scripts_of(&ends).await) {
        let Some(script) = script else { continue };
        let start_of =
            |function: &FunctionCoverage| Some(script.position_after_units(function.ranges.first()?.start_offset));
        let ran = counted.functions.iter().filter(|it| runs(it) > 0).filter_map(|it| Some((it, start_of(it)?)));
        // The top level of a script is no function.
        let ran: Vec<_> = ran
            .filter(|(it, start)| {
                script.is_own_at(*start) && (!it.function_name.is_empty() || *start != script.start())
            })
            .collect();
        if ran.is_empty() {
            continue;
        }
        let listeners = script.callbacks_of(&["addEventListener", "on"]);
        let tickers = script.callbacks_of(&["setInterval", "requestAnimationFrame"]);
        for (function, start) in ran {
            let position = script.parameters_at(start).unwrap_or(start);
            found.push(Found {
                frame: position.frame(&function.function_name, url, &counted.script_id),
                script: script.clone(),
                count: runs(function),
                is_listener: listeners.contains(&position),
                is_ticker: tickers.contains(&position),
                location: Location::default(),
                is_part_of_render: false,
            });
        }
    }
    let frames: Vec<_> = found.iter().map(|it| it.frame.clone()).collect();
    let located = |(found, location): (Found, Option<Location>)| {
        let location = location?;
        let is_part_of_render = is_part_of_render(&location.function.reveal(), &found.script, found.position());
        Some(Found { location, is_part_of_render, ..found })
    };
    found.into_iter().zip(remote.locate(&frames).await).filter_map(located).collect()
}

impl<'a> Graph<'a> {
    fn new(functions: &'a [Found]) -> Self {
        let mut graph = Self { functions, by_place: HashMap::new(), by_name: HashMap::new(), scripts: HashMap::new() };
        for (at, function) in functions.iter().enumerate() {
            graph.by_place.insert((&function.frame.script_id, function.position()), at);
            graph.scripts.insert(&function.frame.script_id, &function.script);
            if let Some(name) = function.script.declared_name(function.position()) {
                graph.by_name.entry(name).or_default().push(at);
            }
        }
        graph
    }

    /// The function that a frame is in, if that ran, and the frame's position.
    fn place_of(&self, frame: &CallFrame) -> Option<(usize, Position)> {
        let ((id, script), position) = (self.scripts.get_key_value(&*frame.script_id)?, Position::of_frame(frame));
        Some((*self.by_place.get(&(id, script.parameters_at(position)?))?, position))
    }

    /// The function that holds this one, if that ran.
    fn outer(&self, at: usize) -> Option<usize> {
        let function = &self.functions[at];
        self.by_place.get(&(&function.frame.script_id, function.script.outer_function(function.position())?)).copied()
    }

    fn is_told_as_render(&self, at: usize) -> bool {
        let is_part = |at: usize| self.functions[at].is_part_of_render;
        let mut around = std::iter::successors(self.outer(at), |at| self.outer(*at)).take(self.functions.len());
        is_part(at) || self.functions[at].location.function.is_empty() && around.any(is_part)
    }

    fn nodes(&self, places: &HashMap<usize, Position>, has_rendered: bool) -> Vec<Node> {
        let node = |at| self.node(at, places.get(&at).copied(), has_rendered);
        let mut nodes: Vec<_> = (0..self.functions.len()).map(node).collect();
        for (at, function) in self.functions.iter().enumerate() {
            // What a component holds under a name is mostly a handler, which its render does not call.
            if let Some(outer) = self.outer(at).map(|outer| &mut nodes[outer])
                && (!outer.is_render || function.script.declared_name(function.position()).is_none())
                && !outer.leads_to.contains(&at)
            {
                outer.leads_to.push(at);
            }
        }
        nodes
    }

    fn node(&self, at: usize, place: Option<Position>, has_rendered: bool) -> Node {
        let Found { script, location, count, .. } = &self.functions[at];
        let (function, name) = (&self.functions[at], location.function.reveal());
        let is_render = has_rendered && function.is_part_of_render;
        let used = script.names_used_at(place.unwrap_or(function.position()));
        let (mut leads_to, mut seen) = (Vec::new(), HashSet::from([at]));
        for (name, is_called) in &used {
            let named = self.by_name.get(name).filter(|all| all.len() <= MAX_NAMESAKES).into_iter().flatten();
            let led_to = named.filter(|next| *is_called || !is_render || self.outer(**next) != Some(at));
            leads_to.extend(led_to.filter(|next| seen.insert(**next)));
        }
        let uses = |wanted: &str| used.iter().any(|(name, _)| *name == wanted);
        let sets_itself_again = uses("setTimeout") && script.declared_name(function.position()).is_some_and(uses);
        let own_name = name.rsplit('.').next().unwrap_or_default();
        Node {
            leads_to,
            count: *count,
            is_named: !name.is_empty(),
            is_listener: function.is_listener || own_name.starts_with("on") || own_name.starts_with("handle"),
            is_ticker: (function.is_ticker || sets_itself_again) && !function.is_listener,
            is_render,
        }
    }
}

/// In a minified bundle without a map, the app's code cannot be told from that of its libraries.
fn is_readable(location: &Location) -> bool {
    location.is_mapped || location.column() < 1000
}

fn runs(function: &FunctionCoverage) -> u64 {
    function.ranges.first().map_or(0, |whole| whole.count)
}

/// A component, a hook, a compiled template or a bundler's wrapper. Renders are told by themselves.
fn is_part_of_render(name: &str, script: &Script, position: Position) -> bool {
    if name.contains('/') || name == "the template" {
        return true;
    }
    let name = name.rsplit('.').next().unwrap_or_default();
    is_hook(name)
        || name.starts_with(char::is_uppercase) && !name.ends_with("_listener")
        || name.starts_with("get ")
        || script.has_made_up(name, position)
}
