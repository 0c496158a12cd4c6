use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tabscope_chrome::Lane;
use tabscope_workspace::{Host, Workspace};
use tokio_util::sync::CancellationToken;

use crate::failure::{Failure, Result};
use crate::files::Scratch;
use crate::registry::Registry;
use crate::{Options, Toolbox};

const CANCELLING_TIMEOUT: Duration = Duration::from_secs(1);

/// One browser and one set of options, shared by any number of clients.
pub struct Engine {
    pub(crate) registry: &'static Registry,
    /// Settled options always give settings; the error is kept for those that were not settled.
    host: Result<Arc<Host>>,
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

    /// For a client that sees all of the browser's pages.
    pub fn toolbox(self: &Arc<Self>) -> Arc<Toolbox> {
        Toolbox::new(self.clone(), Scratch::shared(), |witness| Ok(Workspace::shared(self.host.clone()?, witness)))
    }

    /// For a client with a browser context and a folder of its own.
    pub fn private_toolbox(self: &Arc<Self>, max_pages: usize) -> Arc<Toolbox> {
        let scratch = Scratch::private();
        let workspace = |witness| Ok(Workspace::private(self.host.clone()?, witness, max_pages, scratch.folder()?));
        Toolbox::new(self.clone(), scratch.clone(), workspace)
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
