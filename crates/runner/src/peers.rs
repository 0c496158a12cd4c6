//! The sending end of a connection. Nobody who sends ever waits for the peer.

use std::io::Write;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;

use interprocess::local_socket::Stream;

/// A peer that is this far behind has stopped reading, and gets no more.
const MAX_UNSENT_BYTES: usize = 128 << 20;

pub(crate) struct Peer {
    queue: mpsc::Sender<Arc<str>>,
    unsent: Arc<AtomicUsize>,
}

impl Peer {
    pub fn new(outgoing: &Arc<Stream>) -> Self {
        let outgoing = outgoing.clone();
        let (queue, lines) = mpsc::channel::<Arc<str>>();
        let unsent = Arc::new(AtomicUsize::new(0));
        let count = unsent.clone();
        let _ = thread::Builder::new().spawn(move || {
            while let Ok(first) = lines.recv() {
                let batch: Vec<_> = [first].into_iter().chain(lines.try_iter().take(256)).collect();
                let text = batch.concat();
                let written = (&*outgoing).write_all(text.as_bytes());
                count.fetch_sub(text.len(), Ordering::Relaxed);
                if written.is_err() {
                    return count.store(0, Ordering::Relaxed);
                }
            }
        });
        Self { queue, unsent }
    }

    /// Gives whether the peer still reads.
    pub fn send(&self, line: Arc<str>) -> bool {
        self.unsent.fetch_add(line.len(), Ordering::Relaxed) < MAX_UNSENT_BYTES && self.queue.send(line).is_ok()
    }

    pub fn has_sent_all(&self) -> bool {
        self.unsent.load(Ordering::Relaxed) == 0
    }
}
