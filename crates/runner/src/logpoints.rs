//! The clients' logpoints. They outlast a restart, since each new process asks where they go.

use serde_json::{Value, json};
use tabscope_channel::{Binding, Logpoint, Place};
use tabscope_source::{Candidate, FileLine, LineError, Position, ScriptAt, candidates};

use crate::scripts::Known;

/// `injected/js/node/logpoints.js` puts the function there.
const LOGGER: &str = "Reflect[Symbol.for('tabscope.log')]";

/// A client, and one of its pages.
type Owner = (u64, u64);

#[derive(Default)]
pub(crate) struct Logpoints {
    all: Vec<Point>,
    last_id: u64,
}

struct Point {
    id: u64,
    owner: Owner,
    line: FileLine,
    expression: String,
    binding: Binding,
    /// Where a process is about to set it.
    chosen: Option<Place>,
}

impl Logpoints {
    pub fn set(&mut self, owner: Owner, points: Vec<Logpoint>) {
        self.all.retain(|it| it.owner != owner);
        for Logpoint { line, expression } in points {
            self.last_id += 1;
            let point =
                |line| Point { id: self.last_id, owner, line, expression, binding: Binding::Waiting, chosen: None };
            self.all.extend(FileLine::parse(&line).map(point));
        }
    }

    pub fn remove_client(&mut self, client: u64) {
        self.all.retain(|it| it.owner.0 != client);
    }

    pub fn bindings(&self, owner: Owner) -> Vec<Binding> {
        self.all.iter().filter(|it| it.owner == owner).map(|it| it.binding.clone()).collect()
    }

    pub fn for_node(&self) -> Value {
        self.all.iter().map(|it| json!({"id": it.id, "fileName": it.line.file.rsplit('/').next()})).collect()
    }

    pub fn confirm(&mut self, id: u64, is_set: bool) {
        for point in self.all.iter_mut().filter(|it| it.id == id) {
            match point.chosen.take().filter(|_| is_set) {
                Some(place) => point.binding = Binding::Bound(place),
                None => point.refuse(Binding::Taken),
            }
        }
    }
}

impl Point {
    /// Another script may have the line all the same.
    fn refuse(&mut self, why: Binding) {
        if self.binding == Binding::Waiting {
            self.binding = why;
        }
    }

    fn candidate_in<'a>(&self, known: &'a Known) -> Result<Option<Candidate<'a>>, LineError> {
        Ok(candidates(&[ScriptAt { url: &known.url, script: &known.script }], &self.line)?.pop())
    }
}

/// For each logpoint whose file the script holds, the stretches in which it could go.
pub(crate) fn ranges(logpoints: &mut Logpoints, known: &Known) -> Value {
    let ranges_of = |point: &mut Point| {
        let candidate = point.candidate_in(known).map_err(|why| point.refuse(Binding::Refused(why))).ok()??;
        let ranges = candidate.ranges(point.line.position).into_iter().map(|code| {
            let [(line, column), (end_line, end_column)] = [code.range.start, code.range.end].map(Position::zero_based);
            [line, column, end_line, end_column].map(|number| number.min(i32::MAX as u32))
        });
        Some(json!({"id": point.id, "ranges": ranges.collect::<Vec<_>>()}))
    };
    logpoints.all.iter_mut().filter_map(ranges_of).collect()
}

/// `stops` has the places at which V8 can stop in each of the logpoint's [`ranges`].
pub(crate) fn breakpoint(
    logpoints: &mut Logpoints,
    id: u64,
    known: &Known,
    stops: &[Vec<(u32, u32)>],
) -> Option<Value> {
    let point = logpoints.all.iter_mut().find(|it| it.id == id)?;
    let candidate = point.candidate_in(known).ok()??;
    let found = candidate.ranges(point.line.position).iter().zip(stops).find_map(|(code, stops)| {
        let mut stops = stops.iter().map(|(line, column)| Position::from_zero_based(*line, *column));
        stops.find(|stop| candidate.is_on_line(code, *stop))
    });
    let Some(position) = found else {
        point.refuse(Binding::Refused(candidate.error(&point.line)));
        return None;
    };
    let (line, column) = position.zero_based();
    let in_script = || Place { path: candidate.path().into(), line: point.line.line(), ..Place::default() };
    point.chosen = Some(known.place_at(position, "").unwrap_or_else(in_script));
    let condition = known.script.logging_condition(position, &point.line, &point.expression, [LOGGER, LOGGER]);
    Some(json!({"line": line, "column": column, "condition": condition}))
}
