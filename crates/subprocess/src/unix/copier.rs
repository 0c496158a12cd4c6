//! The thread that copies one channel.

use std::io::{self, Read, Write};
use std::os::unix::net::UnixStream;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Weak};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::Errno;

use super::channel::Channel;
use crate::output::{CHUNK_BYTES, Observer};

/// The most that a pipe holds. Whatever follows that much was written after a request came.
const BACKLOG_BYTES: usize = 1024 * 1024;

struct Request {
    is_last: bool,
    /// Dropping it is the answer.
    _answer: Sender<()>,
}

pub struct Copier {
    channel: Weak<Channel>,
    requests: Sender<Request>,
    bell: UnixStream,
}

impl Copier {
    pub fn start(channel: Channel, observer: Observer) -> io::Result<Self> {
        let (bell, ear) = UnixStream::pair()?;
        bell.set_nonblocking(true)?;
        ear.set_nonblocking(true)?;
        let (requests, inbox) = mpsc::channel();
        let channel = Arc::new(channel);
        let copier = Self { channel: Arc::downgrade(&channel), requests, bell };
        std::thread::Builder::new().name("output".into()).spawn(move || copy(&channel, &observer, &ear, &inbox))?;
        Ok(copier)
    }

    /// The receiver is disconnected once all that is written by now has been copied.
    pub fn drain(&self) -> Receiver<()> {
        self.ask(false)
    }

    /// As `drain`, and the thread then ends.
    pub fn finish(&self) -> Receiver<()> {
        self.ask(true)
    }

    pub fn follow_window(&self) -> bool {
        self.channel.upgrade().is_some_and(|channel| channel.follow_window())
    }

    fn ask(&self, is_last: bool) -> Receiver<()> {
        let (answer, receiver) = mpsc::channel();
        if self.requests.send(Request { is_last, _answer: answer }).is_ok() {
            let _ = (&self.bell).write(&[0]);
        }
        receiver
    }
}

/// Its return closes the channel. So once our stream has lost its reader, the command's writes fail as they would alone.
fn copy(channel: &Channel, observer: &Observer, mut ear: &UnixStream, inbox: &Receiver<Request>) {
    let mut buffer = vec![0; CHUNK_BYTES];
    let watched = if channel.leads_to_pipe() { 3 } else { 2 };
    loop {
        let mut events = [
            PollFd::new(&channel.source, PollFlags::IN),
            PollFd::new(ear, PollFlags::IN),
            PollFd::new(&channel.destination, PollFlags::empty()),
        ];
        let _ = poll(&mut events[..watched], None);
        let [_, has_rung, has_no_reader] = events.map(|event| !event.revents().is_empty());
        let is_abandoned = has_rung && matches!(ear.read(&mut buffer), Ok(0));
        let requests: Vec<_> = inbox.try_iter().collect();
        let limit = if requests.is_empty() { 1 } else { BACKLOG_BYTES };
        if !copy_backlog(channel, observer, &mut buffer, limit) || has_no_reader {
            return;
        }
        if is_abandoned || requests.iter().any(|request| request.is_last) {
            channel.hand_over();
            return;
        }
    }
}

/// Copies until the channel is empty or `limit` bytes have passed. Says whether both of its ends are still open.
fn copy_backlog(channel: &Channel, observer: &Observer, buffer: &mut [u8], limit: usize) -> bool {
    let mut copied = 0;
    while copied < limit && channel.is_readable() {
        let count = match rustix::io::read(&channel.source, &mut *buffer) {
            Err(Errno::INTR) => continue,
            Ok(0) | Err(_) => return false,
            Ok(count) => count,
        };
        let has_reader = channel.pass_on(&buffer[..count]);
        observer.tell(channel.stream, &buffer[..count]);
        if !has_reader {
            return false;
        }
        copied += count;
    }
    true
}
