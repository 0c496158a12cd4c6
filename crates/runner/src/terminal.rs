//! Tells the clients of what the command prints.

use std::time::{Duration, Instant};

use tabscope_channel::{News, Output, now};
use tabscope_output::Entry;
use tabscope_subprocess::Stream;

use crate::hub::Hub;

pub(crate) fn read(hub: &Hub, stream: Stream, bytes: &[u8]) {
    let terminal = &mut *hub.terminal.lock();
    terminal.unflushed_since = Some(Instant::now());
    let reader = if stream == Stream::Stdout { &mut terminal.stdout } else { &mut terminal.stderr };
    reader.read(bytes, now()).into_iter().for_each(|entry| tell(hub, entry));
}

pub(crate) fn flush(hub: &Hub) {
    let terminal = &mut *hub.terminal.lock();
    terminal.unflushed_since = None;
    [terminal.stdout.flush(), terminal.stderr.flush()].into_iter().flatten().for_each(|entry| tell(hub, entry));
}

pub(crate) fn flush_if_silent(hub: &Hub, silence: Duration) {
    if hub.terminal.lock().unflushed_since.is_some_and(|since| since.elapsed() >= silence) {
        flush(hub);
    }
}

/// Tells all that the command has written so far.
pub(crate) fn catch_up(hub: &Hub) {
    /// A traceback is written line by line, and would be cut in two.
    const SILENCE: Duration = Duration::from_millis(2);
    const MAX_ROUNDS: usize = 10;
    for _ in 0..MAX_ROUNDS {
        hub.child.get().into_iter().for_each(|(_, drainer)| drainer.drain());
        let left = hub.terminal.lock().unflushed_since.and_then(|since| SILENCE.checked_sub(since.elapsed()));
        let Some(left) = left else { break };
        std::thread::sleep(left);
    }
    flush(hub);
}

fn tell(hub: &Hub, mut entry: Entry) {
    let stack = hub.scripts.places_of_traceback(&std::mem::take(&mut entry.frames));
    hub.tell(&News::Output(Output { entry, stack }));
}
