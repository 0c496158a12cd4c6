//! Each HTTP client's share of the browser.

use std::sync::{Arc, OnceLock};

use anyhow::Result;
use tabscope_tools::Toolbox;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::host::Host;

#[derive(Clone)]
pub struct SessionLimits {
    pub free: Arc<Semaphore>,
    pub max_clients: usize,
    pub max_pages: usize,
}

/// One client's share of the browser. rmcp also makes handlers to answer probes, so `initialize` is what takes it.
pub struct RemoteSession {
    limits: SessionLimits,
    taken: OnceLock<(Arc<Toolbox>, OwnedSemaphorePermit)>,
}

impl RemoteSession {
    pub fn new(limits: SessionLimits) -> Self {
        Self { limits, taken: OnceLock::new() }
    }

    pub fn take(&self, host: &Host) -> Result<(), String> {
        if self.taken.get().is_none() {
            let SessionLimits { free, max_clients, max_pages } = &self.limits;
            let permit = free.clone().try_acquire_owned().map_err(|_| {
                format!("The server has its limit of {max_clients} clients. Try again later, or raise --maxClients.")
            })?;
            self.taken.get_or_init(|| (host.private_toolbox(*max_pages), permit));
            tracing::info!("a client joined");
        }
        Ok(())
    }

    pub fn toolbox(&self) -> Option<&Arc<Toolbox>> {
        self.taken.get().map(|(toolbox, _)| toolbox)
    }
}

impl Drop for RemoteSession {
    fn drop(&mut self) {
        if let (Some((toolbox, permit)), Ok(runtime)) = (self.taken.take(), tokio::runtime::Handle::try_current()) {
            drop(permit);
            runtime.spawn(async move {
                toolbox.close().await;
                tracing::info!("a client left");
            });
        }
    }
}
