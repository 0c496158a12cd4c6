//! The receiver of the copy of a command's output.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

/// How long a `Drainer` waits for output that is stuck, say behind a stopped terminal.
pub const DRAIN_LIMIT: Duration = Duration::from_millis(100);
pub const CHUNK_BYTES: usize = 64 * 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stream {
    Stdout,
    Stderr,
}

type Callback = dyn Fn(Stream, &[u8]) + Send + Sync;

#[derive(Clone)]
pub struct Observer(pub Arc<Callback>);

impl Observer {
    /// A panic of the callback stays here, since the command would block if the copying ended.
    pub fn tell(&self, stream: Stream, bytes: &[u8]) {
        let _ = catch_unwind(AssertUnwindSafe(|| (self.0)(stream, bytes)));
    }
}
