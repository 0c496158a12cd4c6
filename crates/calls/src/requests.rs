//! Where a server's notes of a request belong among those of the page: at the statement that sent it.

use rustc_hash::{FxHashMap, FxHashSet};
use tabscope_model::{CallFrame, Reveal};
use tabscope_source::rewrite::{Form, Role};

use crate::catalog::{Catalog, Place};
use crate::record::{Phase, SentRequest};
use crate::stream::Entry;

/// A library may send a request this long after the app has asked for it, when later code has run meanwhile.
const MAX_SENDING_MS: f64 = 20.0;
/// A page's clock counts whole milliseconds, and blurs them.
const CLOCK_ERROR_MS: f64 = 1.0;

/// The index of a phase among those of its action, and that of one of its entries.
pub(crate) type EntryIndex = (usize, usize);

/// The place of a server's phase.
pub(crate) struct Placed<'a> {
    pub phase: &'a Phase,
    pub before: EntryIndex,
    /// The page's id of the call that sent the request, and a site of that call.
    pub sender: Option<(u32, u32)>,
}

/// One run of a statement of the page's, at its first wait or else at its end.
struct StatementRun {
    at: EntryIndex,
    call: u32,
    /// It ran no earlier.
    time: f64,
    has_request: bool,
}

/// By the URL of their script, and then by their site.
type Statements<'a> = FxHashMap<&'a str, FxHashMap<u32, (Place<'a>, Vec<StatementRun>)>>;

/// `phases` are those of one action. Gives the servers' among them, in the order in which they are to be read.
pub(crate) fn place_requests<'a>(phases: &'a [Phase], catalog: &'a Catalog) -> Vec<Placed<'a>> {
    let mut requests: Vec<_> = phases.iter().filter_map(|it| Some((it, it.request.as_deref()?))).collect();
    requests.sort_by_key(|(_, request)| request.reqid);
    let has_stacks = requests.iter().any(|(_, request)| !request.stack.is_empty());
    let mut statements = if has_stacks { statements_of(phases, catalog) } else { Statements::default() };
    let roots = if requests.is_empty() { Vec::new() } else { ends_of_roots(phases) };
    let place = |(phase, request): (&'a Phase, &SentRequest)| {
        let latest = request.time + CLOCK_ERROR_MS;
        match request.stack.iter().find_map(|frame| claim_run(&mut statements, frame, latest)) {
            Some((before, call, site)) => Placed { phase, before, sender: Some((call, site)) },
            None => {
                let last_root = roots.iter().filter(|(time, _)| *time <= latest).max_by(|a, b| a.0.total_cmp(&b.0));
                Placed { phase, before: last_root.map_or((0, 0), |(_, end)| *end), sender: None }
            }
        }
    };
    let mut placed: Vec<_> = requests.into_iter().map(place).collect();
    placed.sort_by_key(|it| it.before);
    placed
}

fn of_page(phases: &[Phase]) -> impl Iterator<Item = (usize, &Phase)> {
    phases.iter().enumerate().filter(|(_, phase)| phase.request.is_none())
}

/// When each of the page's outermost calls began, and where it first waited or the next began.
fn ends_of_roots(phases: &[Phase]) -> Vec<(f64, EntryIndex)> {
    let mut roots = Vec::new();
    for (index, phase) in of_page(phases) {
        let mut open = None::<(f64, u32)>;
        for (at, entry) in phase.entries.iter().enumerate() {
            let ended = match entry {
                Entry::Root(root) => open.replace((root.time, root.id)),
                Entry::Suspended { call, .. } => open.take_if(|(_, id)| id == call),
                _ => None,
            };
            roots.extend(ended.map(|(time, _)| (time, (index, at))));
        }
        roots.extend(open.map(|(time, _)| (time, (index, phase.entries.len()))));
    }
    roots
}

fn statements_of<'a>(phases: &[Phase], catalog: &'a Catalog) -> Statements<'a> {
    let mut statements = Statements::default();
    for (index, phase) in of_page(phases) {
        let (mut time, mut waiting) = (0.0, FxHashSet::default());
        for (at, entry) in phase.entries.iter().enumerate() {
            if let Entry::Root(root) = entry {
                time = root.time;
            }
            let (Entry::Value { site, call, .. } | Entry::Suspended { site, call }) = *entry else { continue };
            let Some(place) = catalog.place(site) else { continue };
            let statement = place.and_around().last().unwrap_or(place);
            let is_end = matches!(entry, Entry::Value { .. }) && statement.number == site;
            let is_first = match place.site.form {
                Form::Variable | Form::Marker => false,
                _ if is_end => !waiting.remove(&(call, site)) && place.site.role != Role::Parameter,
                form => {
                    let waits = form == Form::Await || matches!(entry, Entry::Suspended { .. });
                    waits && waiting.insert((call, statement.number))
                }
            };
            if is_first {
                let of_script = statements.entry(&statement.unit.url).or_default();
                let (_, runs) = of_script.entry(statement.number).or_insert((statement, Vec::new()));
                runs.push(StatementRun { at: (index, at), call, time, has_request: false });
            }
        }
    }
    statements
}

/// The run of the frame's statement that sent a request by the time `latest`, with its call and its site. A frame's
/// column counts the insertions, so the statement is told from the others on its line by its function and its code.
fn claim_run(statements: &mut Statements, frame: &CallFrame, latest: f64) -> Option<(EntryIndex, u32, u32)> {
    let (line, function) = (u32::try_from(frame.line).ok()?, frame.function.reveal());
    let may_be_it = |place: Place, runs: &[StatementRun]| {
        place.unit.lines_of(place.site).contains(&line) && runs.iter().any(|run| run.time <= latest)
    };
    let unlikeness = |place: Place| {
        let is_in_function = place.function().map_or("", Place::name) == function;
        let sends = ["fetch", ".send("].iter().any(|it| place.code().contains(it));
        (!is_in_function, place.unit.lines_of(place.site).count(), !sends, place.site.span.len(), place.number)
    };
    let of_script = statements.get_mut(&*frame.url.reveal())?.values_mut();
    let (place, runs) = of_script.filter(|(place, runs)| may_be_it(*place, runs)).min_by_key(|it| unlikeness(it.0))?;
    let last = runs.iter().rposition(|run| run.time <= latest)?;
    let earliest = runs[last].time - MAX_SENDING_MS;
    let is_free = |run: &StatementRun| !run.has_request && (earliest..=latest).contains(&run.time);
    let chosen = runs.iter().position(is_free).unwrap_or(last);
    runs[chosen].has_request = true;
    Some((runs[chosen].at, runs[chosen].call, place.number))
}
