//! Decodes the Perfetto protobuf that Chrome records natively, which saves its slow conversion to JSON.

mod annotations;
mod announcement;
mod extensions;
mod messages;
mod packets;
mod sequence;

use std::collections::{HashMap, HashSet};
use std::io;
use std::io::Read;

use prost::Message;
use prost::bytes::Bytes;

use crate::Error;
use crate::event::{Event, Id, Micros, Sink, Thread, join_args};
use announcement::Announcer;
pub use announcement::TracedPage;
pub(crate) use extensions::Extensions;
use messages::{LegacyEvent, Packet, Track, TrackEvent};
use packets::for_each_packet;
use sequence::Sequence;

const STATE_CLEARED: u32 = 1;
const MAX_TRACK_DEPTH: usize = 16;

pub(crate) fn read_perfetto(
    input: impl Read,
    page: &TracedPage,
    extensions: &Extensions,
    sink: &mut impl Sink,
) -> Result<(), Error> {
    let mut announcer = Announcer::new(sink, page);
    let sink = &mut announcer;
    let mut decoder =
        Decoder { extensions, sink, tracks: HashMap::new(), named_processes: HashSet::new(), open: HashMap::new() };
    let mut sequences: HashMap<u32, Sequence> = HashMap::new();
    for_each_packet(input, |bytes| {
        // Chrome leaves a torn packet where a process died or the buffer filled; the others still hold.
        let Ok(packet) = Packet::decode(bytes) else { return Ok(()) };
        let sequence = sequences.entry(packet.sequence).or_default();
        if packet.flags & STATE_CLEARED != 0 {
            *sequence = Sequence::default();
        }
        let ts = sequence.advance(&packet);
        if let Some(track) = &packet.track {
            decoder.describe(track)?;
        }
        match (packet.track_event, ts) {
            (Some(event), Some(ts)) => decoder.event(event, ts, sequence),
            _ => Ok(()),
        }
    })?;
    decoder.finish()?;
    Ok(announcer.finish()?)
}

#[derive(Clone, Copy)]
enum Owner {
    Thread(Thread),
    Process(u32),
    Parent(u64),
}

/// A slice whose end has not come yet.
struct Slice {
    name: String,
    category: String,
    thread: Thread,
    ts: Micros,
    /// The processor time that the thread had had by then.
    cpu: Option<Micros>,
    args: String,
}

impl Slice {
    fn event<'a>(&'a self, phase: char, id: Id<'a>) -> Event<'a> {
        let Self { name, category, thread, ts, args, .. } = self;
        Event { name, category, phase, thread: *thread, ts: *ts, dur: 0.0, cpu: None, id, args }
    }
}

struct Decoder<'a, S> {
    extensions: &'a Extensions,
    sink: &'a mut S,
    tracks: HashMap<u64, Owner>,
    named_processes: HashSet<u32>,
    open: HashMap<u64, Vec<Slice>>,
}

impl<S: Sink> Decoder<'_, S> {
    fn describe(&mut self, track: &Track) -> io::Result<()> {
        if let Some(described) = &track.thread {
            let thread = Thread { pid: described.pid, tid: described.tid };
            if self.tracks.insert(track.uuid, Owner::Thread(thread)).is_none() {
                self.name("thread_name", thread, &described.name)?;
            }
        } else if let Some(process) = &track.process {
            self.tracks.insert(track.uuid, Owner::Process(process.pid));
            // A descriptor without Chrome's part has the command line for a name.
            let name: &[u8] = match track.chrome_process.as_ref().map(|chrome| chrome.kind) {
                None => return Ok(()),
                Some(_) if !self.named_processes.insert(process.pid) => return Ok(()),
                Some(1) => b"Browser",
                Some(2) => b"Renderer",
                Some(_) => &process.name,
            };
            self.name("process_name", Thread { pid: process.pid, tid: 0 }, name)?;
        } else if let Some(parent) = track.parent {
            self.tracks.entry(track.uuid).or_insert(Owner::Parent(parent));
        }
        Ok(())
    }

    fn name(&mut self, kind: &str, thread: Thread, name: &[u8]) -> io::Result<()> {
        let args = serde_json::json!({ "name": String::from_utf8_lossy(name) }).to_string();
        let slice = Slice { name: kind.into(), category: "__metadata".into(), thread, ts: 0.0, cpu: None, args };
        self.sink.accept(slice.event('M', Id::None))
    }

    /// The thread or process that a track belongs to, through its parents.
    fn root(&self, mut track: u64) -> Option<Owner> {
        for _ in 0..MAX_TRACK_DEPTH {
            match *self.tracks.get(&track)? {
                Owner::Parent(parent) => track = parent,
                root => return Some(root),
            }
        }
        None
    }

    fn args(&self, name: &str, event: &TrackEvent, encoded: &[u8], sequence: &Sequence) -> String {
        if !self.sink.reads_args(name) {
            return "{}".into();
        }
        join_args(annotations::to_json(&event.annotations, sequence), &self.extensions.to_json(encoded))
    }

    fn event(&mut self, encoded: Bytes, ts: Micros, sequence: &mut Sequence) -> io::Result<()> {
        let Ok(event) = TrackEvent::decode(encoded.clone()) else { return Ok(()) };
        if let Some(&spent) = event.counters.first() {
            *sequence.cpu.get_or_insert(0.0) += spent as f64;
        }
        let phase = match (event.kind, &event.legacy) {
            (1, _) => 'B',
            (2, _) => 'E',
            (3, _) => 'I',
            (_, Some(legacy)) => match char::from_u32(legacy.phase).filter(char::is_ascii_alphabetic) {
                Some(phase) => phase,
                None => return Ok(()),
            },
            _ => return Ok(()),
        };
        let track = event.track.filter(|&track| track != 0).unwrap_or(sequence.track);
        let root = self.root(track);
        let writer = match self.tracks.get(&sequence.track) {
            Some(Owner::Thread(thread)) => *thread,
            _ => Thread::default(),
        };
        let thread = match root {
            Some(Owner::Thread(thread)) => thread,
            Some(Owner::Process(pid)) if pid != writer.pid => Thread { pid, tid: 0 },
            _ => writer,
        };
        // Slices on a track that is not a thread's own are what the JSON format calls asynchronous.
        let own = self.tracks.get(&track);
        let synchronous =
            matches!(own, Some(Owner::Thread(_))) || matches!((own, phase), (Some(Owner::Process(_)), 'I'));
        let track_id = if synchronous { String::new() } else { format!("{track:#x}") };
        let id = if root.is_some() { Id::InProcess(&track_id) } else { Id::Global(&track_id) };

        if phase == 'E' {
            let Some(mut slice) = self.open.get_mut(&track).and_then(Vec::pop) else { return Ok(()) };
            let args = self.args(&slice.name, &event, &encoded, sequence);
            if synchronous {
                slice.args = join_args(slice.args, &args);
                let cpu = sequence.cpu.zip(slice.cpu).map(|(now, then)| now - then).filter(|&cpu| cpu >= 0.0);
                return self.sink.accept(Event { dur: (ts - slice.ts).max(0.0), cpu, ..slice.event('X', Id::None) });
            }
            if self.open.get(&track).is_some_and(Vec::is_empty) {
                self.open.remove(&track);
            }
            return self.sink.accept(Event { ts, args: &args, ..slice.event('e', id) });
        }
        let name = sequence.event_name(&event);
        let args = self.args(&name, &event, &encoded, sequence);
        let slice = Slice { name, category: sequence.category(&event), thread, ts, cpu: sequence.cpu, args };
        match (phase, &event.legacy) {
            ('B', _) => {
                if !synchronous {
                    self.sink.accept(slice.event('b', id))?;
                }
                self.open.entry(track).or_default().push(slice);
                Ok(())
            }
            (_, Some(legacy)) if event.kind != 3 => self.legacy(slice, phase, legacy),
            _ if synchronous => self.sink.accept(slice.event('I', Id::None)),
            _ => self.sink.accept(slice.event('n', id)),
        }
    }

    fn legacy(&mut self, mut slice: Slice, phase: char, legacy: &LegacyEvent) -> io::Result<()> {
        slice.thread =
            Thread { pid: legacy.pid.unwrap_or(slice.thread.pid), tid: legacy.tid.unwrap_or(slice.thread.tid) };
        let text = legacy.unscoped_id.or(legacy.global_id).or(legacy.local_id).map(|id| format!("{id:#x}"));
        let id = match &text {
            Some(text) if legacy.local_id.is_some() => Id::InProcess(text),
            Some(text) => Id::Global(text),
            None => Id::None,
        };
        self.sink.accept(Event { dur: legacy.duration_us.max(0) as f64, ..slice.event(phase, id) })
    }

    /// Hands over the slices that were still running when the trace stopped.
    fn finish(self) -> io::Result<()> {
        for (track, slices) in &self.open {
            if matches!(self.tracks.get(track), Some(Owner::Thread(_))) {
                slices.iter().try_for_each(|slice| self.sink.accept(slice.event('B', Id::None)))?;
            }
        }
        Ok(())
    }
}
