//! Sorts lines into groups, with one open group for each command whose output is mixed in the stream.

use std::collections::{BTreeMap, VecDeque};

use crate::entry::Entry;
use crate::group::{Group, Line};
use crate::lines::Lines;
use crate::{prefix, reading};

/// How many entries may wait behind an open one, or be open, before the oldest is closed.
const WAITING_ENTRIES: usize = 64;

/// Reads one stream.
#[derive(Default)]
pub struct Reader {
    lines: Lines,
    count: u64,
    /// By label. The one that had a line last is last.
    open: Vec<(String, Group)>,
    /// By the number of their first line, so that entries come in the order of their starts.
    closed: BTreeMap<u64, Entry>,
}

impl Reader {
    /// Gives the entries that these bytes have completed. `time` is in milliseconds since 1970.
    pub fn read(&mut self, bytes: &[u8], time: f64) -> Vec<Entry> {
        let mut entries = Vec::new();
        for &byte in bytes {
            if let Some((text, time)) = self.lines.push(byte, time) {
                self.take(text, time);
                self.release(&mut entries);
            }
        }
        entries
    }

    /// Gives what is held back as perhaps unfinished.
    pub fn flush(&mut self) -> Vec<Entry> {
        if let Some((text, time)) = self.lines.flush() {
            self.take(text, time);
        }
        self.close_where(|_, _| true);
        std::mem::take(&mut self.closed).into_values().collect()
    }

    fn take(&mut self, text: String, time: f64) {
        self.count += 1;
        let (mut label, start) = prefix::split(&text);
        let line = Line::new(self.count, time, text, start);
        // An app's own tag, as in "[db] Error: …", looks like a label, but only the message's first line has it.
        if label.is_empty()
            && let Some((last, _)) = self.open.last()
        {
            label.clone_from(last);
        }
        let group = self.open.iter().position(|(open, _)| *open == label).map(|at| self.open.remove(at).1);
        self.close_where(|open, _| open.is_empty());
        if let Some(group) = self.sort(group, VecDeque::from([line])) {
            let label = if group.is_labelled() { label } else { String::new() };
            self.open.push((label, group));
        }
    }

    /// Gives the group that is open after these lines.
    fn sort(&mut self, mut open: Option<Group>, mut lines: VecDeque<Line>) -> Option<Group> {
        while let Some(line) = lines.pop_front() {
            let refused = match &mut open {
                Some(group) => group.offer(line),
                None => {
                    open = Group::start(line);
                    None
                }
            };
            if let Some(group) = open.take_if(|group| refused.is_some() || group.is_complete()) {
                for line in self.close(group).into_iter().chain(refused).rev() {
                    lines.push_front(line);
                }
            }
        }
        open
    }

    /// Gives back the lines that the group held in doubt.
    fn close(&mut self, group: Group) -> Vec<Line> {
        let number = group.number();
        let (message, doubtful) = group.finish();
        self.closed.extend(reading::read(message).map(|entry| (number, entry)));
        doubtful
    }

    fn close_where(&mut self, condition: impl Fn(&str, &Group) -> bool) {
        for (_, group) in self.open.extract_if(.., |(label, group)| condition(label, group)).collect::<Vec<_>>() {
            let mut open = Some(group);
            while let Some(group) = open {
                let doubtful = self.close(group);
                open = self.sort(None, doubtful.into());
            }
        }
    }

    fn release(&mut self, entries: &mut Vec<Entry>) {
        let oldest = |reader: &Self| reader.open.iter().map(|(_, group)| group.number()).min().unwrap_or(u64::MAX);
        if self.closed.len() + self.open.len() > WAITING_ENTRIES {
            let number = oldest(self);
            self.close_where(|_, group| group.number() == number);
        }
        let later = self.closed.split_off(&oldest(self));
        entries.extend(std::mem::replace(&mut self.closed, later).into_values());
    }
}
