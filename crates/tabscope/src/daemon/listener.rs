//! The serving end of the socket.

use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{fs, io};

use anyhow::{Context, Result};
use interprocess::local_socket::tokio::prelude::*;
use interprocess::local_socket::{ListenerOptions, tokio as socket};
use parking_lot::Mutex;
use tabscope_tools::{Call, Caller, Folders, Output, Progress, Toolbox};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::wire::{Event, Reply, Request, Setup, Status, ToolCall};
use super::{Connection, Instance, wire};
use crate::host::Host;
use crate::settings::{IDLE_TIMEOUT, Mode, attaches, count, is_headless};
use crate::version::VERSION;

const PULSE: Duration = Duration::from_secs(10);

pub struct Listener {
    socket: socket::Listener,
    instance: Instance,
}

impl Listener {
    /// The caller owns the name, so a socket that is already there is stale.
    pub fn bind(name: &str) -> Result<Self> {
        let instance = Instance::named(name)?;
        let _ = fs::remove_file(instance.socket());
        let listen = || {
            // A named pipe leaves no file by which it could be found.
            #[cfg(windows)]
            fs::write(instance.socket(), "")?;
            ListenerOptions::new().name(instance.address()?).reclaim_name(false).create_tokio()
        };
        let socket = listen().with_context(|| format!("Cannot listen on {}", instance.socket().display()))?;
        tokio::task::spawn_blocking(Connection::remove_stale_sockets);
        Ok(Self { socket, instance })
    }

    /// Answers commands. Only for a daemon does it return: when told to stop, or when idle.
    pub async fn serve(self, host: Arc<Host>, toolbox: Arc<Toolbox>) {
        let start_date = format!("{:.0}", jiff::Timestamp::now());
        let last_call = Mutex::new(Instant::now());
        let service = Arc::new(CommandService { host, toolbox, start_date, last_call, stop: CancellationToken::new() });
        let connections = TaskTracker::new();
        let idle = async {
            // Once its socket has been deleted, nothing can reach the daemon, nor stop it.
            while !connections.is_empty() || (!service.is_idle() && self.instance.socket().exists()) {
                tokio::time::sleep(service.idle_timeout().min(Duration::from_secs(5))).await;
            }
        };
        tokio::pin!(idle);
        loop {
            tokio::select! {
                accepted = self.socket.accept() => match accepted {
                    Ok(stream) => drop(connections.spawn(service.clone().converse(stream))),
                    // Out of file descriptors, most likely: some will be closed soon.
                    Err(_) => tokio::time::sleep(Duration::from_millis(50)).await,
                },
                () = service.stop.cancelled() => return,
                () = &mut idle, if service.host.settings.mode == Mode::Daemon => return,
            }
        }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let _ = fs::remove_file(self.instance.socket());
    }
}

struct CommandService {
    host: Arc<Host>,
    toolbox: Arc<Toolbox>,
    start_date: String,
    last_call: Mutex<Instant>,
    stop: CancellationToken,
}

impl CommandService {
    fn idle_timeout(&self) -> Duration {
        Duration::from_secs(count(&self.host.options(), &IDLE_TIMEOUT) as u64)
    }

    fn is_idle(&self) -> bool {
        self.last_call.lock().elapsed() >= self.idle_timeout() && !self.toolbox.has_open_pages()
    }

    fn status(&self) -> Status {
        let options = self.host.options().clone();
        Status {
            version: VERSION.to_owned(),
            pid: std::process::id(),
            mode: self.host.settings.mode,
            start_date: self.start_date.clone(),
            has_open_pages: self.toolbox.has_open_pages(),
            args: wire::as_flags(&options),
            setup: Some(Setup {
                awaiting_restart: self.host.awaiting_restart(),
                headless: is_headless(&options),
                attached: attaches(options.given()),
                guide_only: options.on(&tabscope_tools::GUIDE_MODE),
            }),
        }
    }

    async fn converse(self: Arc<Self>, stream: socket::Stream) {
        let mut at_hang_up = None;
        if let Err(error) = self.answer_requests(&stream, &mut at_hang_up).await {
            tracing::debug!("a command's connection failed: {error}");
        }
        if let Some(call) = at_hang_up {
            self.call(call, CancellationToken::new(), None).await;
        }
    }

    async fn answer_requests(&self, mut stream: &socket::Stream, at_hang_up: &mut Option<ToolCall>) -> io::Result<()> {
        let mut requests = BufReader::new(stream).lines();
        stream.write_all(&wire::line(&self.status())?).await?;
        while let Some(request) = requests.next_line().await? {
            let answer = match serde_json::from_str(&request)? {
                Request::Call(call) => {
                    let cancel = CancellationToken::new();
                    let (report, mut reports) = mpsc::channel(16);
                    let mut running = Box::pin(self.call(call, cancel.clone(), Some(report)));
                    loop {
                        tokio::select! {
                            reply = &mut running => break Event::Reply(reply),
                            Some(progress) = reports.recv() => drop(stream.write_all(&wire::line(&progress)?).await),
                            () = tokio::time::sleep(PULSE) => drop(stream.write_all(&wire::line(&Event::Pulse)?).await),
                            // A command says nothing while it waits, so this is its end.
                            _ = requests.next_line(), if !cancel.is_cancelled() => cancel.cancel(),
                        }
                    }
                }
                Request::Settings => Event::Settings(self.host.settings.clone()),
                Request::Options => Event::Options(self.host.options().given().clone()),
                Request::AtHangUp(call) => {
                    *at_hang_up = call;
                    continue;
                }
                Request::Stop => {
                    if self.host.settings.mode == Mode::Daemon {
                        self.stop.cancel();
                    }
                    break;
                }
            };
            stream.write_all(&wire::line(&answer)?).await?;
        }
        Ok(())
    }

    async fn call(&self, call: ToolCall, cancel: CancellationToken, reports: Option<mpsc::Sender<Event>>) -> Reply {
        // An MCP server's switches and file roots bind commands too; they gain the guide tools alone.
        let is_bound = self.host.settings.mode == Mode::Stdio;
        let all_categories = !is_bound || tabscope_tools::is_guide_tool(&call.tool);
        let folders = Folders { cwd: call.cwd, cwd_is_root: !is_bound, ..Folders::default() };
        let mut caller = Caller { folders, all_categories, ..Caller::default() };
        let arguments = tabscope_tools::spelled_for_mode(call.arguments, &self.host.options());
        if let Some(reports) = reports {
            caller.progress = Some(Arc::new(move |Progress { done, total, message }| {
                let _ = reports.try_send(Event::Progress { done, total, message });
            }));
        }
        let call = Call { ticket: self.toolbox.admit(), name: call.tool, arguments, cancel, caller };
        let Output { text, images, structured, is_error, error_kind } = self.host.call(&self.toolbox, call).await;
        *self.last_call.lock() = Instant::now();
        let images = images.into_iter().map(|image| (image.mime_type, image.base64)).collect();
        Reply { text, is_error, error_kind, images, structured }
    }
}
