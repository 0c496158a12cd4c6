//! What every serving process shares: the engine, its options, statistics and an orderly end.

use std::path::PathBuf;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use parking_lot::Mutex;
use tabscope_tools::{Call, Engine, Options, Output, Toolbox};
use tokio::runtime::Runtime;
use tokio::sync::watch;
use tokio::task::JoinSet;
use tracing::{debug, info, warn};

use crate::settings::{LOG_FILE, Settings, WATCH_CONFIG};
use crate::usage::Usage;
use crate::version::VERSION;
use crate::{logging, stats};

/// A call that took this long may have left much memory free.
const HEAVY_CALL: Duration = Duration::from_millis(200);
const CONFIG_POLL: Duration = Duration::from_millis(300);
const CLOSING_TIMEOUT: Duration = Duration::from_secs(5);

pub struct Host {
    pub engine: Arc<Engine>,
    pub settings: Settings,
    options: watch::Sender<Options>,
    awaiting_restart: Mutex<Vec<String>>,
    recorder: Arc<stats::Recorder>,
    private_toolboxes: Mutex<Vec<Weak<Toolbox>>>,
}

impl Host {
    /// Runs `serve` until it returns or a signal arrives, then ends the browser. `None` means a signal.
    pub fn run<T>(settings: Settings, serve: impl AsyncFnOnce(Arc<Host>) -> Result<T>) -> Result<Option<T>> {
        let options = settings.settle().map_err(Usage::from_error)?;
        logging::start(options.text(&LOG_FILE))?;
        let runtime = runtime()?;
        let outcome = runtime.block_on(async {
            let mut signals = Signals::listen().context("Cannot listen for signals")?;
            let watched = if options.on(&WATCH_CONFIG) { settings.config_file() } else { None };
            let engine = tabscope_tools::engine(options.clone());
            let host = Arc::new(Host {
                engine,
                settings,
                options: watch::Sender::new(options),
                awaiting_restart: Mutex::default(),
                recorder: Arc::default(),
                private_toolboxes: Mutex::default(),
            });
            info!(version = VERSION, pid = std::process::id(), "started");
            if let Some(file) = watched {
                tokio::spawn(host.clone().watch_config(file));
            }
            let outcome = tokio::select! {
                outcome = serve(host.clone()) => outcome.map(Some),
                () = signals.next() => Ok(None),
            };
            host.shut_down().await;
            info!("stopped");
            outcome
        });
        // A read from stdin cannot be interrupted, so the runtime must not wait for it.
        runtime.shutdown_background();
        outcome
    }

    async fn shut_down(&self) {
        self.engine.end_calls().await;
        self.recorder.save();
        let left_open = self.private_toolboxes.lock().iter().filter_map(Weak::upgrade).collect::<Vec<_>>();
        let closing: JoinSet<()> = left_open.into_iter().map(|toolbox| async move { toolbox.close().await }).collect();
        let _ = tokio::time::timeout(CLOSING_TIMEOUT, closing.join_all()).await;
        self.engine.shutdown().await;
    }

    /// A toolbox for one of many clients. If it is still open when the process ends, it is closed then.
    pub fn private_toolbox(&self, max_pages: usize) -> Arc<Toolbox> {
        let toolbox = self.engine.private_toolbox(max_pages);
        let mut all = self.private_toolboxes.lock();
        all.retain(|other| other.strong_count() > 0);
        all.push(Arc::downgrade(&toolbox));
        toolbox
    }

    /// Those in force.
    pub fn options(&self) -> watch::Ref<'_, Options> {
        self.options.borrow()
    }

    /// The options whose change in the watched config file is not in force.
    pub fn awaiting_restart(&self) -> Vec<String> {
        self.awaiting_restart.lock().clone()
    }

    /// Wakes whenever the config file has changed the options.
    pub fn changes(&self) -> watch::Receiver<Options> {
        self.options.subscribe()
    }

    /// The one way to a tool, whichever protocol carried the call.
    pub async fn call(&self, toolbox: &Arc<Toolbox>, call: Call) -> Output {
        let tool = call.name.clone();
        debug!(tool, arguments = ?call.arguments.keys().collect::<Vec<_>>(), "received");
        let counted = stats::enabled(&self.options()).then(|| stats::Sample::of(&tool, &call.arguments)).flatten();

        let began = Instant::now();
        let output = toolbox.call(call).await;
        if began.elapsed() > HEAVY_CALL {
            tokio::task::spawn_blocking(crate::allocator::release_free_memory);
        }
        if let Some(sample) = counted {
            self.recorder.add(sample, began.elapsed(), &output);
        }
        output
    }

    /// Polls, since editors save by replacing the file and change events differ by platform.
    async fn watch_config(self: Arc<Self>, file: PathBuf) {
        let (mut seen, mut applied) = (None, None);
        loop {
            tokio::time::sleep(CONFIG_POLL).await;
            let now = Some(file.metadata().ok().map(|file| (file.modified().ok(), file.len())));
            // A file that is still changing may be half written.
            if now != seen {
                seen = now;
            } else if now != applied {
                applied = now;
                self.reload();
            }
        }
    }

    fn reload(&self) {
        match self.settings.settle() {
            Ok(wanted) => {
                let waiting = self.engine.reconfigure(wanted, crate::settings::read_once());
                if !waiting.is_empty() {
                    warn!("These changes apply after a restart: {}.", waiting.join(", "));
                }
                let in_force = self.engine.options();
                if *in_force != *self.options() {
                    info!("applied the changed config file");
                    self.options.send_replace(Options::clone(&in_force));
                }
                *self.awaiting_restart.lock() = waiting;
            }
            Err(error) => warn!("The earlier options stay in force. {error:#}"),
        }
    }
}

pub fn runtime() -> Result<Runtime> {
    // The work is mostly waiting for the browser; more threads would only cost memory.
    let workers = std::thread::available_parallelism().map_or(2, |cores| cores.get().clamp(2, 4));
    tokio::runtime::Builder::new_multi_thread().worker_threads(workers).enable_all().build().context("Cannot start")
}

#[cfg(unix)]
struct Signals([tokio::signal::unix::Signal; 4]);

#[cfg(unix)]
impl Signals {
    fn listen() -> std::io::Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};
        // With a handler, a write past the user's limit on file size fails, and does not end the process.
        let _ = signal(SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw()))?;
        Ok(Self([
            signal(SignalKind::terminate())?,
            signal(SignalKind::interrupt())?,
            signal(SignalKind::hangup())?,
            signal(SignalKind::quit())?,
        ]))
    }

    async fn next(&mut self) {
        let [terminate, interrupt, hangup, quit] = &mut self.0;
        tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {}, _ = hangup.recv() => {}, _ = quit.recv() => {} }
    }
}

#[cfg(windows)]
struct Signals(tokio::signal::windows::CtrlC, tokio::signal::windows::CtrlClose);

#[cfg(windows)]
impl Signals {
    fn listen() -> std::io::Result<Self> {
        Ok(Self(tokio::signal::windows::ctrl_c()?, tokio::signal::windows::ctrl_close()?))
    }

    async fn next(&mut self) {
        tokio::select! { _ = self.0.recv() => {}, _ = self.1.recv() => {} }
    }
}
