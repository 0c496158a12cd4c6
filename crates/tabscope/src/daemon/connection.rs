//! A command's end of the socket. It blocks, so that a warm command starts no runtime.

use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use interprocess::local_socket::{Stream, prelude::*};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::Instance;
use super::wire::{self, Event, Reply, Request, Status, ToolCall};
use crate::settings::Settings;

const GREETING_TIMEOUT: Duration = Duration::from_secs(20);
/// A running call sends a pulse much more often.
const LONGEST_SILENCE: Duration = Duration::from_secs(90);

pub struct Connection {
    pub instance: Instance,
    pub status: Status,
    stream: BufReader<Stream>,
}

impl Connection {
    /// `None` when no process is listening.
    pub fn open(instance: &Instance) -> Result<Option<Self>> {
        let socket = instance.socket();
        let Ok(stream) = Stream::connect(instance.address()?) else { return Ok(None) };
        // Named pipes have no time-outs; there the greeting is simply awaited.
        let _ = stream.set_recv_timeout(Some(GREETING_TIMEOUT));
        let mut stream = BufReader::new(stream);
        let status = match read(&mut stream) {
            Ok(status) => status,
            // It was on its way out.
            Err(error) if matches!(error.kind(), ErrorKind::UnexpectedEof | ErrorKind::ConnectionReset) => {
                return Ok(None);
            }
            Err(error) => {
                bail!("The process behind {} does not answer ({error}). End it and try again.", socket.display())
            }
        };
        let _ = stream.get_ref().set_recv_timeout(Some(LONGEST_SILENCE));
        Ok(Some(Self { instance: instance.clone(), status, stream }))
    }

    /// A connection to each process that answers.
    pub fn open_all() -> Result<Vec<Self>> {
        Ok(Instance::all()?.iter().filter_map(|instance| Self::open(instance).ok()?).collect())
    }

    /// Removes what killed servers left. A daemon's socket is its successor's to remove, under the lock.
    pub fn remove_stale_sockets() {
        for instance in Instance::all().unwrap_or_default().into_iter().filter(Instance::is_of_a_process) {
            let attempt = instance.address().and_then(Stream::connect);
            if attempt.is_err_and(|error| matches!(error.kind(), ErrorKind::ConnectionRefused | ErrorKind::NotFound)) {
                let _ = std::fs::remove_file(instance.socket());
            }
        }
    }

    /// Calls a tool, and passes its progress to `report`.
    pub fn call(&mut self, call: ToolCall, report: impl Fn(f64, Option<f64>, String)) -> Result<Reply> {
        self.send(&Request::Call(call))?;
        loop {
            match self.receive()? {
                Event::Progress { done, total, message } => report(done, total, message),
                Event::Reply(reply) => return Ok(reply),
                Event::Pulse | Event::Settings(_) | Event::Options(_) => {}
            }
        }
    }

    pub fn at_hang_up(&mut self, call: Option<ToolCall>) -> Result<()> {
        self.send(&Request::AtHangUp(call))
    }

    pub fn settings(&mut self) -> Result<Settings> {
        self.send(&Request::Settings)?;
        match self.receive()? {
            Event::Settings(settings) => Ok(settings),
            _ => Err(anyhow!("Instance \"{}\" did not tell its settings.", self.instance.name)),
        }
    }

    pub fn options(&mut self) -> Result<Map<String, Value>> {
        self.send(&Request::Options)?;
        match self.receive()? {
            Event::Options(options) => Ok(options),
            _ => Err(anyhow!("Instance \"{}\" did not tell its options.", self.instance.name)),
        }
    }

    pub(super) fn send(&mut self, request: &Request) -> Result<()> {
        self.stream.get_mut().write_all(&wire::line(request)?).with_context(|| self.lost())
    }

    fn receive(&mut self) -> Result<Event> {
        match read(&mut self.stream) {
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {
                bail!("Instance \"{}\" has stopped answering. End process {}.", self.instance.name, self.status.pid)
            }
            event => event.with_context(|| self.lost()),
        }
    }

    fn lost(&self) -> String {
        format!(
            "Instance \"{}\" ended before it replied, and its pages are gone. Open the page again",
            self.instance.name
        )
    }
}

fn read<T: DeserializeOwned>(stream: &mut impl BufRead) -> io::Result<T> {
    let mut line = String::new();
    stream.read_line(&mut line)?;
    Ok(serde_json::from_str(&line)?)
}
