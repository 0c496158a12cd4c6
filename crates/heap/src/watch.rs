use std::sync::atomic::{AtomicBool, AtomicU8, Ordering::Relaxed};

use crate::{Error, Result};

/// Shared between the thread that does long work and whoever waits for it.
#[derive(Debug, Default)]
pub struct Watch {
    cancelled: AtomicBool,
    percent: AtomicU8,
}

impl Watch {
    /// Makes the work end soon with [`Error::Cancelled`].
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// How far the loading of a snapshot has got, from 0 to 100.
    pub fn percent(&self) -> u8 {
        self.percent.load(Relaxed)
    }

    #[inline]
    pub(crate) fn check(&self) -> Result<()> {
        if self.cancelled.load(Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }

    pub(crate) fn reach(&self, percent: u8) -> Result<()> {
        self.percent.store(percent, Relaxed);
        self.check()
    }
}
