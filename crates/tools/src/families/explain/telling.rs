//! The lines that tell what one step caused.

use tabscope_explain::{
    Change, Event, EventKind, Explanation, Link, Reason, Render, Run, Standing, Thrown, Unrendered, Value,
};
use tabscope_source::Location;

use crate::prelude::*;
use crate::sections::{duration_of, request_line};

const MAX_EVENTS: usize = 14;
const MAX_BACKGROUND_EVENTS: usize = 3;
const MAX_RENDERS_APART: usize = 4;
/// Longer values are cut, and mostly look the same then.
const MAX_CHANGE_BYTES: usize = 230;
const MAX_NAMES: usize = 9;
/// Of the functions that are no causes.
const MAX_FOLDED_NAMES: usize = 3;

/// An event, with those that only repeat it.
struct Entry<'a> {
    event: &'a Event,
    text: Option<Untrusted>,
    count: u64,
}

/// Its events take about `room` bytes at most.
pub fn lines_of(explanation: &Explanation, watched: &[String], room: usize) -> Vec<Untrusted> {
    let mut entries = fold(explanation, watched);
    let excess = drop_least_telling(&mut entries, room);
    let (background, entries): (Vec<_>, Vec<_>) = entries.into_iter().partition(|it| it.event.is_background);
    let mut lines = entry_lines(&entries);
    let told: Vec<_> = entries.iter().chain(&background).flat_map(|entry| &entry.event.chain).collect();
    let functions = |standing, heading, limit| function_line(explanation, &told, standing, heading, limit);
    lines.extend(functions(Standing::Cause, if lines.is_empty() { "Ran" } else { "Also ran" }, MAX_NAMES));
    lines.extend(explanation.unrendered.iter().map(|it| unrendered_line(it, explanation.hears_renders)));
    lines.extend(other_renders(explanation));
    lines.extend(functions(Standing::InRender, "Ran in renders", MAX_FOLDED_NAMES));
    if !background.is_empty() {
        lines.push("Meanwhile, from a repeating timer:".into());
        lines.extend(entry_lines(&background).iter().map(|line| phrase!("  {}", line)));
    }
    lines.extend(functions(Standing::Background, "Ran from a repeating timer", MAX_FOLDED_NAMES));
    let has_run = explanation.ran.as_ref().map(|ran| ran.has_any);
    let has_rendered = explanation.events.iter().any(|event| matches!(event.kind, EventKind::Render(_)));
    let skipped = explanation.skipped + excess as u64;
    let remarks = [
        (!explanation.has_left && has_run == Some(false) && lines.is_empty()).then(|| {
            format!(
                "None of the app's own code ran{}.",
                if explanation.has_frames { " in the main frame, and others are not observed" } else { "" }
            )
        }),
        explanation.has_left.then(|| {
            "A new document was loaded. Its first renders, and what the old one did last, were not observed.".into()
        }),
        (explanation.hears_renders
            && has_run != Some(false)
            && explanation.is_complete
            && !has_rendered
            && explanation.skipped == 0)
            .then(|| "No component of the app rendered.".into()),
        (!explanation.is_complete)
            .then(|| "The page was busy or showed a dialog, so the functions that ran are not known.".into()),
        (skipped > 0).then(|| format!("{skipped} more events were left out.")),
        explanation
            .has_stopped_exceptions
            .then(|| "Exceptions came too fast, so the later ones were not followed.".into()),
        explanation.has_stopped_hits.then(|| "A line of at ran so often that its later runs were not read.".into()),
    ];
    lines.extend(remarks.into_iter().flatten().map(Untrusted::from));
    lines
}

fn entry_lines(entries: &[Entry]) -> Vec<Untrusted> {
    let (mut lines, mut chain) = (Vec::new(), &[][..]);
    for Entry { event, text, count } in entries {
        // A render follows from what stands above it, and so does what that writes.
        let follows = match &event.kind {
            EventKind::Render(render) => !render.sources.is_empty(),
            EventKind::WatchedWrite { component, .. } => component.is_some() && event.chain.is_empty(),
            _ => false,
        };
        if event.chain != chain && !follows {
            chain = &event.chain;
            lines.extend((!chain.is_empty()).then(|| chain_line(chain)));
        }
        let indent = if chain.is_empty() { "" } else { "  " };
        let text = match &event.kind {
            EventKind::Render(render) => Some(render_line(render, *count)),
            _ => text
                .as_ref()
                .map(|text| phrase!("{}{}", text, if *count > 1 { format!(", {count} times") } else { String::new() })),
        };
        lines.extend(text.map(|text| phrase!("{indent}{}", text)));
    }
    lines
}

fn place(position: &Option<Location>) -> Option<Untrusted> {
    position.as_ref().map(Location::place)
}

fn is_plain(render: &Render) -> bool {
    matches!(render.why, Reason::Parent | Reason::Mounted)
}

fn fold<'a>(explanation: &'a Explanation, watched: &[String]) -> Vec<Entry<'a>> {
    let mut entries: Vec<Entry> = Vec::new();
    let is_watched = |event: &&Event| matches!(event.kind, EventKind::WatchedWrite { .. });
    let watched_places: Vec<_> =
        explanation.events.iter().filter(is_watched).map(|event| place(&event.position)).collect();
    let is_told_otherwise = |event: &Event| match &event.kind {
        EventKind::Render(render) => is_plain(render),
        EventKind::Write { .. } => watched_places.contains(&place(&event.position)),
        _ => false,
    };
    for event in explanation.events.iter().filter(|event| !is_told_otherwise(event)) {
        let (text, count) =
            (event_line(event, watched), if let EventKind::Render(it) = &event.kind { it.count } else { 1 });
        // A few renders from one line are each worth their values. Many are not.
        let is_namesake = |other: &&Event| matches!((&other.kind, &event.kind), (EventKind::Render(a), EventKind::Render(b)) if a.name == b.name && !is_plain(a));
        let is_ticking = explanation.events.iter().filter(is_namesake).nth(MAX_RENDERS_APART).is_some();
        let is_same = |other: &&mut Entry| match (&other.event.kind, &event.kind) {
            (EventKind::Render(a), EventKind::Render(b)) => {
                a.name == b.name
                    && a.why == b.why
                    && (a.changes == b.changes || is_ticking)
                    && a.sources.iter().map(Location::place).eq(b.sources.iter().map(Location::place))
            }
            // The variables are read only the first time.
            (EventKind::Thrown(a), EventKind::Thrown(b)) => a.text == b.text,
            (EventKind::Update, EventKind::Update) if is_repeating(event) => other.event.chain == event.chain,
            _ => other.text == text && other.event.chain == event.chain,
        };
        match entries.iter_mut().find(is_same) {
            Some(earlier) => earlier.count += count,
            None => entries.push(Entry { event, text, count }),
        }
    }
    entries
}

fn is_repeating(event: &Event) -> bool {
    event.is_background || event.chain.iter().any(|link| matches!(link, Link::Interval | Link::AnimationFrame))
}

/// Gives how many it dropped.
fn drop_least_telling(entries: &mut Vec<Entry>, room: usize) -> usize {
    let is_change = |it: &&Event| matches!(it.kind, EventKind::Update | EventKind::Write { .. }) && !it.is_background;
    let first_change = entries.iter().map(|entry| entry.event).find(is_change);
    let worth = |entry: &Entry| match &entry.event.kind {
        // Its chain is the path from the handler.
        _ if first_change.is_some_and(|first| std::ptr::eq(first, entry.event)) => 4,
        EventKind::Reached(run) if run.number > 1 => 3,
        EventKind::Thrown(_) | EventKind::Reached(_) | EventKind::WatchedWrite { .. } => 4,
        _ if entry.event.is_background => 0,
        EventKind::Request(request, _) => 2 + u8::from(request.has_failed()),
        EventKind::Render(_) => 2,
        EventKind::Update | EventKind::Write { .. } => u8::from(!is_repeating(entry.event)),
    };
    let size = |Entry { event, text, count }: &Entry| match &event.kind {
        // The runs of a line mostly share their chain.
        EventKind::Reached(run) if run.number > 1 => text.as_ref().map_or(0, Untrusted::len),
        EventKind::Render(render) => render_line(render, *count).len(),
        _ => text.as_ref().map_or(0, Untrusted::len) + chain_line(&event.chain).len() / 2,
    };
    let (before, mut background) = (entries.len(), 0..);
    entries.retain(|it| !it.event.is_background || worth(it) > 0 || background.next() < Some(MAX_BACKGROUND_EVENTS));
    let mut bytes = entries.iter().map(size).sum::<usize>();
    let runs = entries.iter().filter(|entry| matches!(entry.event.kind, EventKind::Reached(_))).count();
    while entries.len() > MAX_EVENTS + runs || bytes > room && entries.len() > 1 {
        let Some(least) = (0..entries.len()).rev().min_by_key(|at| worth(&entries[*at])) else { break };
        bytes -= size(&entries.remove(least));
    }
    before - entries.len()
}

/// A file is named once, for as long as the chain stays in it.
fn chain_line(chain: &[Link]) -> Untrusted {
    let mut file = None;
    let words = chain.iter().map(|link| match link {
        Link::Function(position) => {
            let is_same_file = file.replace(&position.path) == Some(&position.path) && !position.needs_column();
            let place = if is_same_file { phrase!("line {}", position.line()) } else { position.file_and_line() };
            phrase!("{} ({})", position.function.or("a callback"), place)
        }
        Link::Timer(Some(delay)) => phrase!("a {delay} ms timer"),
        Link::Timer(None) => "a timer".into(),
        Link::Interval => "an interval".into(),
        Link::AnimationFrame => "an animation frame".into(),
        Link::More(count) => phrase!("{count} more"),
    });
    Untrusted::join(words.collect::<Vec<_>>(), " > ")
}

fn event_line(Event { kind, position, variables, .. }: &Event, watched: &[String]) -> Option<Untrusted> {
    let at = position.as_ref().map(|position| phrase!(" at {}", position.file_and_line())).unwrap_or_default();
    let with = if variables.is_empty() { Untrusted::default() } else { phrase!(", where {}", assignments(variables)) };
    Some(match kind {
        EventKind::Request(request, rival) => {
            let rival = rival.map(|id| format!(", answered after the later reqid={id}"));
            phrase!("{}{}{}", request_line(request), duration_of(request), rival.unwrap_or_default())
        }
        EventKind::Thrown(Thrown { text, logged, is_uncaught, is_in_library }) => {
            let how = if *is_uncaught { "Uncaught" } else { "Caught" };
            let library = if *is_in_library { ", thrown by a library that was called" } else { "" };
            let logged = logged.first().map(|id| format!(" (msgid={id})")).unwrap_or_default();
            phrase!("{how} {}{logged}{library}{}{}", text.clip(300), at, with)
        }
        EventKind::Reached(Run { number, total, is_certain }) => {
            let source = position.as_ref()?.source_line.clone().unwrap_or_default().quoted();
            let what = match (*number, is_certain) {
                (1, true) => phrase!("Reached {}", source),
                (1, false) => phrase!("Ran the statement with {}", source),
                (_, true) => "Reached it again".into(),
                (_, false) => "Ran its statement again".into(),
            };
            let run = if *total > 1 { format!(" (run {number} of {total})") } else { String::new() };
            phrase!("{}{}{run}{}", what, at, with)
        }
        EventKind::Update if variables.is_empty() => return None,
        EventKind::Update => phrase!("Set a state{}{}", at, with),
        EventKind::Render(_) => return None,
        EventKind::Write { element, part } => phrase!("Set the {} of {}{}", part, element, at),
        EventKind::WatchedWrite { watch, part, is_added, component } => {
            let node = Untrusted::from(watched.get(*watch)?).clip(100);
            let what = match part {
                Some(part) => phrase!("Set the {} of {}", part, node),
                None => phrase!("{} {}", if *is_added { "Added" } else { "Removed" }, node),
            };
            let render = component.as_ref().map(|name| phrase!(" in a render of {}", name)).unwrap_or_default();
            phrase!("{}{}{}", what, render, at.or(", from a render, a library or an unknown line"))
        }
    })
}

fn times(count: u64) -> String {
    if count == 1 { "once".into() } else { format!("{count} times") }
}

fn changes_text(changes: &[Change]) -> Untrusted {
    let text =
        |Change { name, before, after, is_function, is_equal }: &Change| match before.as_ref().zip(after.as_ref()) {
            Some((before, after)) if before.text.len() + after.text.len() > MAX_CHANGE_BYTES => {
                phrase!("{} is another value", name.or("it"))
            }
            Some((before, after)) => {
                phrase!("{}{}{} > {}", name, if name.is_empty() { "" } else { " " }, &before.text, &after.text)
            }
            None if *is_function => phrase!("{} is a new function", name.or("it")),
            None => phrase!("{} is {}", name.or("it"), if *is_equal { "new, but equal" } else { "another value" }),
        };
    Untrusted::join(changes.iter().map(text), ", ")
}

fn render_line(Render { name, why, changes, sources, .. }: &Render, count: u64) -> Untrusted {
    let source =
        (!sources.is_empty()).then(|| Untrusted::join(sources.iter().take(3).map(Location::file_and_line), " and "));
    let (what, verb) = match why {
        Reason::State => ("its state", "set"),
        Reason::Store => ("its store", "set"),
        Reason::Context => ("a context", "set"),
        Reason::Props => ("its props", "given"),
        Reason::Remounted => {
            let at = source.as_ref().map(|it| phrase!(", at {}", it)).unwrap_or_default();
            return phrase!("{} was mounted anew and lost its state ({}){}", name, changes_text(changes), at);
        }
        _ => return phrase!("{} rendered {}", name, times(count)),
    };
    let changes = if changes.is_empty() {
        Untrusted::default()
    } else {
        phrase!(" ({}{})", if count > 1 { "first: " } else { "" }, changes_text(changes))
    };
    let source = source.as_ref().map(|it| phrase!(", {verb} at {}", it)).unwrap_or_default();
    phrase!("{} rendered {}: {what} changed{}{}", name, times(count), changes, source)
}

fn other_renders(explanation: &Explanation) -> Vec<Untrusted> {
    let listed = |(why, heading): (Reason, &str)| {
        let mut counts: Vec<(&Untrusted, u64)> = Vec::new();
        for event in &explanation.events {
            let EventKind::Render(render) = &event.kind else { continue };
            match counts.iter_mut().find(|(name, _)| **name == render.name) {
                _ if render.why != why => {}
                Some((_, count)) => *count += render.count,
                None => counts.push((&render.name, render.count)),
            }
        }
        counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        list(heading, counts.into_iter().map(|(name, count)| counted(name.clone(), count)).collect(), MAX_NAMES)
    };
    [(Reason::Parent, "Rendered with a parent"), (Reason::Mounted, "Mounted")].into_iter().filter_map(listed).collect()
}

fn counted(name: Untrusted, count: u64) -> Untrusted {
    if count > 1 { phrase!("{} ×{count}", name) } else { name }
}

fn list(heading: &str, items: Vec<Untrusted>, limit: usize) -> Option<Untrusted> {
    let more = items.len().checked_sub(limit + 1).map(|more| format!(" and {} more", more + 1)).unwrap_or_default();
    (!items.is_empty()).then(|| phrase!("{heading}: {}{more}", Untrusted::join(items.iter().take(limit), ", ")))
}

fn unrendered_line(Unrendered { name, changes, is_mutated, copy }: &Unrendered, hears_renders: bool) -> Untrusted {
    let copy = copy.as_ref().map(|(name, position)| {
        let at = position.as_ref().map(|it| phrase!(", made at {}", it.file_and_line())).unwrap_or_default();
        phrase!(". {} is a plain copy{}", name, at)
    });
    let but = match (is_mutated, hears_renders) {
        (true, _) => " by a mutation, which React does not notice by itself",
        (false, true) => ", but it did not render",
        (false, false) => "",
    };
    phrase!("The state of {} changed ({}){but}{}", name, changes_text(changes), copy.unwrap_or_default())
}

/// The functions of one standing, but for those that a chain has `told`.
fn function_line(
    explanation: &Explanation,
    told: &[&Link],
    standing: Standing,
    heading: &str,
    limit: usize,
) -> Option<Untrusted> {
    let is_told = |position: &Location| {
        told.iter().any(|link| match link {
            Link::Function(told) if told.path == position.path && told.function == position.function => {
                !position.function.is_empty() || told.line().abs_diff(position.line()) <= 2
            }
            _ => false,
        })
    };
    let untold =
        explanation.ran.as_ref()?.functions.iter().filter(|it| it.standing == standing && !is_told(&it.position));
    let named = untold.map(|it| {
        counted(phrase!("{} ({})", it.position.function.or("a callback"), it.position.file_and_line()), it.count)
    });
    list(heading, named.collect(), limit)
}

/// Such as `qty = 1, name = "Ada"`.
pub fn assignments(values: &[Value]) -> Untrusted {
    Untrusted::join(values.iter().map(|Value { name, text }| phrase!("{} = {}", name, text)), ", ")
}
