//! Tells a crash from a restart.

use std::collections::BTreeSet;

use tabscope_channel::{Level, Lifecycle, Stop};
use tabscope_model::Untrusted;
use tabscope_source::Location;

use crate::notes::{Note, location_of};
use crate::record::{Life, Line, Record, RunnerId};

/// The last words of a server, its stop, the word of its watcher and the end of its command lie within so many
/// milliseconds of each other.
const NEAR_MS: f64 = 2000.0;
/// From here on, a shell's exit code stands for a signal.
const FIRST_SIGNAL_CODE: i32 = 128;

#[derive(Clone, Copy, PartialEq)]
pub enum ChangeKind {
    Crashed,
    /// Its watcher has stopped it, or it is back.
    Restarting,
    Stopped,
    /// It listens again after a stop that has been told.
    Started,
    /// Its command runs, and listens on no port.
    NotListening,
}

pub struct Change {
    pub kind: ChangeKind,
    pub time: f64,
    pub command: Untrusted,
    pub ports: Vec<u16>,
    /// Such as "exit code 1".
    pub how: Option<String>,
    /// What it threw or last printed.
    pub error: Option<Note>,
    /// The app's line that ended the process.
    pub exit_at: Option<Location>,
    /// It listens again.
    pub is_back: bool,
    /// It was one of several processes on its ports.
    pub is_shared: bool,
}

impl Record {
    /// For each runner, the stop that matters most of those after `cursor`, or else its new start. `is_used` tells the
    /// runners and ports that matter.
    pub fn changes_since(&self, cursor: u64, is_used: impl Fn(RunnerId, u16) -> bool) -> Vec<Change> {
        let mut changes: Vec<Change> = Vec::new();
        for (at, (_, runner, life)) in self.lives.iter().enumerate().filter(|(_, (number, ..))| *number > cursor) {
            let change = match life {
                Life::Stopped(stop) if stop.ports.iter().any(|port| is_used(*runner, *port)) => {
                    self.change_of(at, *runner, stop)
                }
                Life::Listening { time, port } if is_used(*runner, *port) && self.was_stopped_before(cursor, *port) => {
                    if changes.iter().any(|it| it.ports.contains(port)) {
                        continue;
                    }
                    self.plain_change(ChangeKind::Started, *runner, *time, vec![*port])
                }
                _ => continue,
            };
            // A worker of a cluster retires, and no request notices.
            if change.is_shared && change.kind != ChangeKind::Crashed {
                continue;
            }
            match changes.iter_mut().find(|it| it.ports.iter().any(|port| change.ports.contains(port))) {
                Some(crash) if crash.kind == ChangeKind::Crashed && change.kind != ChangeKind::Crashed => {
                    crash.is_back = change.is_back
                }
                Some(earlier) => *earlier = change,
                None => changes.push(change),
            }
        }
        changes
    }

    fn was_stopped_before(&self, cursor: u64, port: u16) -> bool {
        let last = self.lives.iter().filter(|(number, ..)| *number <= cursor).rev().find_map(|(.., life)| match life {
            Life::Stopped(stop) => stop.ports.contains(&port).then_some(!stop.is_shared),
            Life::Listening { port: own, .. } => (*own == port).then_some(false),
            Life::Exited { .. } => None,
        });
        last == Some(true)
    }

    fn plain_change(&self, kind: ChangeKind, runner: RunnerId, time: f64, ports: Vec<u16>) -> Change {
        let command = self.runners.get(&runner).map(|it| it.about.command.as_str().into()).unwrap_or_default();
        Change { kind, time, command, ports, how: None, error: None, exit_at: None, is_back: false, is_shared: false }
    }

    /// `at` is its place among the lives.
    fn change_of(&self, at: usize, runner: RunnerId, stop: &Stop) -> Change {
        let is_near = |time: f64| (time - stop.time).abs() < NEAR_MS;
        let is_back = self
            .lives
            .iter()
            .skip(at)
            .any(|(.., it)| matches!(it, Life::Listening { port, .. } if stop.ports.contains(port)));
        let command_end = self.lives.iter().find_map(|(_, of, life)| match life {
            Life::Exited { time, how, is_failure } if *of == runner && is_near(*time) => Some((how, *is_failure)),
            _ => None,
        });
        let lines = || self.lines.iter().filter(|line| line.runner == runner && is_near(line.output.entry.time));
        let said = lines().rev().find_map(|line| line.output.entry.lifecycle);
        let exit = stop
            .exit
            .as_ref()
            .filter(|it| it.error.is_some() || !it.stack.is_empty() && (1..FIRST_SIGNAL_CODE).contains(&it.code));
        let is_interrupted =
            |how: &str| ["SIGINT", "SIGTERM", "SIGHUP", " 129", " 130", " 143"].iter().any(|it| how.ends_with(it));
        let has_failed = command_end.is_some_and(|(how, is_failure)| is_failure && !is_interrupted(how));
        let kind = match said {
            _ if exit.is_some() || has_failed => ChangeKind::Crashed,
            Some(Lifecycle::Crashed) => ChangeKind::Crashed,
            Some(Lifecycle::Restarting) if command_end.is_none() => ChangeKind::Restarting,
            _ if is_back => ChangeKind::Restarting,
            _ => ChangeKind::Stopped,
        };
        let mut change = Change {
            is_back,
            is_shared: stop.is_shared,
            ..self.plain_change(kind, runner, stop.time, stop.ports.clone())
        };
        change.how = exit.map(|it| format!("exit code {}", it.code)).or(command_end.map(|(how, _)| how.clone()));
        match &stop.exit {
            _ if kind == ChangeKind::Restarting => {}
            Some(exit) if let Some(error) = &exit.error => change.error = Some(Note::of_error(error, &exit.stack)),
            Some(exit) if !exit.stack.is_empty() => change.exit_at = exit.stack.first().map(location_of),
            _ if kind == ChangeKind::Crashed => change.error = last_error(lines()),
            _ => {}
        }
        change
    }

    /// When a watcher stopped one of these servers, if that is neither back nor has printed an error since.
    pub fn restarting_since(&self, runners: &BTreeSet<RunnerId>) -> Option<f64> {
        let (at, runner, stop) =
            self.lives.iter().enumerate().rev().find_map(|(at, (_, runner, life))| match life {
                Life::Stopped(stop) if runners.contains(runner) => Some((at, *runner, stop)),
                _ => None,
            })?;
        let change = self.change_of(at, runner, stop);
        let mut later =
            self.lines.iter().rev().map(|line| &line.output.entry).take_while(|entry| entry.time > stop.time);
        let is_pending = change.kind == ChangeKind::Restarting && !change.is_back && !change.is_shared;
        (is_pending && !later.any(|entry| entry.level == Level::Error)).then_some(stop.time)
    }

    /// The runners that could explain a refused connection.
    pub fn silent_runners(&self, time: f64) -> Vec<Change> {
        let silent = self.runners.iter().filter(|(_, it)| !it.has_gone && !it.is_foreign && it.ports.is_empty());
        let change = |(id, _): (&RunnerId, _)| Change {
            error: last_error(self.lines.iter().filter(|line| line.runner == *id)),
            ..self.plain_change(ChangeKind::NotListening, *id, time, Vec::new())
        };
        silent.map(change).collect()
    }
}

/// One with a traceback, if there is one. What npm says after it only repeats the exit code.
fn last_error<'a>(lines: impl Iterator<Item = &'a Line>) -> Option<Note> {
    let is_error = |line: &&Line| line.output.entry.level == Level::Error && line.output.entry.lifecycle.is_none();
    let errors = lines.filter(is_error).filter(|line| !line.output.entry.summary.starts_with("npm "));
    errors.max_by_key(|line| !line.output.stack.is_empty()).map(|line| Note::of_output(&line.output, line.number))
}
