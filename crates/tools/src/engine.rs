//! The browser and the options that all clients share.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tabscope_chrome::Lane;
use tabscope_workspace::Host;
use tokio_util::sync::CancellationToken;

use crate::Options;
use crate::context::Registry;
use crate::failure::{Failure, Result};

const CANCELLING_TIMEOUT: Duration = Duration::from_secs(1);

/// One browser and one set of options, shared by any number of clients.
pub struct Engine {
    pub(crate) registry: &'static Registry,
    /// Settled options always give settings; the error is kept for those that were not settled.
    pub(crate) host: Result<Arc<Host>>,
    options: Mutex<Arc<Options>>,
    /// Ends every call.
    pub(crate) stopping: CancellationToken,
    /// Each call that is running has a place here.
    pub(crate) calls: Lane,
}

pub struct Diagnosis {
    /// `None` for an attached browser.
    pub executable: Option<PathBuf>,
    pub version: String,
}

impl Engine {
    pub(crate) fn new(registry: &'static Registry, options: Options) -> Arc<Self> {
        let host = registry.host(&options).map_err(Failure::new);
        Arc::new(Self {
            registry,
            host,
            options: Mutex::new(Arc::new(options)),
            stopping: CancellationToken::new(),
            calls: Lane::default(),
        })
    }

    /// The options in force, which a watched config file may change.
    pub fn options(&self) -> Arc<Options> {
        self.options.lock().clone()
    }

    /// Takes new options. Those that shape the browser, and those in `read_once`, keep their old values. Gives the
    /// names of those that would have changed.
    pub fn reconfigure(&self, options: Options, read_once: impl Iterator<Item = &'static str>) -> Vec<String> {
        let mut current = self.options.lock();
        let differs = |name: &&str| current.given().get(*name) != options.given().get(*name);
        let fixed = self.registry.browser_flags().map(|flag| flag.name).chain(read_once);
        let fixed: Vec<_> = fixed.filter(differs).map(String::from).collect();
        *current = Arc::new(options.with_values_of(&current, &fixed));
        fixed
    }

    /// Starts or reaches the browser. An error holds the cause and the fix.
    pub async fn diagnose(&self) -> Result<Diagnosis, String> {
        let diagnosis = async {
            let browser = self.host.clone()?.browser().await?;
            Ok(Diagnosis {
                executable: browser.chrome().executable().map(PathBuf::from),
                version: browser.chrome().release().product.clone(),
            })
        };
        diagnosis.await.map_err(|failure: Failure| failure.masked())
    }

    /// Cancels the calls that are running, and waits until each has sent what undoes its work.
    pub async fn end_calls(&self) {
        self.stopping.cancel();
        let _ = tokio::time::timeout(CANCELLING_TIMEOUT, self.calls.join().reached()).await;
    }

    pub async fn shutdown(&self) {
        self.end_calls().await;
        if let Ok(host) = &self.host {
            host.shutdown().await;
        }
    }
}
