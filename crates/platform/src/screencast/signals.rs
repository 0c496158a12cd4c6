//! What both recorders wait for: their first picture, and the order to stop.

use std::time::Duration;

use tokio::sync::oneshot;

pub(super) const FIRST_FRAME_TIMEOUT: Duration = Duration::from_secs(10);

/// Dropping it ends the recording.
pub struct Stop {
    pub(super) _sender: oneshot::Sender<()>,
}

pub(super) type Stopped = oneshot::Receiver<()>;
