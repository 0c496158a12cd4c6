//! The two connections of a Node process, whose other end is `injected/js/node/channel.js`.

use std::io::{BufRead, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, mpsc};

use interprocess::local_socket::Stream;
use serde::Deserialize;
use serde_json::Value;
use tabscope_channel::{Exit, News, Notes, line_of, now};

use crate::events::{self, Report};
use crate::hub::Hub;
use crate::peers::Peer;
use crate::rewriting::Loading;
use crate::scripts::Loaded;
use crate::{lines, logpoints, ports};

/// Node waits when it has written this many messages that we have not read.
const MAX_UNREAD: usize = 20_000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Message {
    Listening {
        port: u16,
    },
    Environment(Vec<(String, String)>),
    Script(Loaded),
    Event(Report),
    Notes(Notes),
    /// Output of a request that nobody follows.
    Claimed(String),
    Synced {
        id: u64,
    },
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Question {
    Orders {},
    /// Where in this script the logpoints could go.
    Ranges(Loaded),
    /// Which of the places at which V8 can stop in each of those ranges is the one.
    Breakpoint {
        id: u64,
        hash: String,
        stops: Vec<Vec<(u32, u32)>>,
    },
    #[serde(rename_all = "camelCase")]
    Bound {
        id: u64,
        is_set: bool,
    },
    /// The text that is to run in place of this one.
    Rewrite(Loading),
    /// The code of the recorder that rewritten scripts call.
    Recorder {},
}

struct Process<'a> {
    hub: &'a Hub,
    id: u64,
    pid: u32,
    ports: Vec<u16>,
    exit: Option<Exit>,
}

pub(crate) fn serve(hub: &Hub, pid: u32, mut incoming: impl BufRead + Send, outgoing: &Arc<Stream>) {
    let mut process = Process { hub, id: hub.add_node(Peer::new(outgoing)), pid, ports: Vec::new(), exit: None };
    // A client may have come since the process asked for its orders.
    hub.send_orders();
    let (sender, messages) = mpsc::sync_channel(MAX_UNREAD);
    std::thread::scope(|scope| {
        // Reading a source map takes a while, and must not hold up the server.
        scope.spawn(move || std::iter::from_fn(|| lines::read(&mut incoming)).try_for_each(|line| sender.send(line)));
        for message in messages.iter().filter_map(|line| serde_json::from_slice(&line).ok()) {
            let _ = catch_unwind(AssertUnwindSafe(|| process.take(message)));
        }
    });
    ports::remove_node(hub, pid, &process.ports, process.exit);
    hub.remove_node(process.id);
}

impl Process<'_> {
    fn take(&mut self, message: Message) {
        let hub = self.hub;
        match message {
            Message::Listening { port } => {
                self.ports.push(port);
                ports::add_node(hub, self.pid, port);
            }
            Message::Environment(variables) => hub.add_environment(variables),
            Message::Script(script) => drop(hub.scripts.add(script)),
            Message::Event(report) => self.exit = events::tell(hub, report).or(self.exit.take()),
            Message::Notes(notes) => hub.tell(&News::Notes(notes)),
            Message::Claimed(text) => hub.tell(&News::Claimed { time: now(), text: events::plain_text(&text) }),
            Message::Synced { id } => hub.note_synced(self.id, id),
        }
    }
}

/// Every question gets an answer, since the server waits for it.
pub(crate) fn answer(hub: &Hub, mut incoming: impl BufRead, mut outgoing: impl Write) {
    while let Some(line) = lines::read(&mut incoming) {
        let answer = catch_unwind(AssertUnwindSafe(|| answer_to(hub, serde_json::from_slice(&line).ok()?)));
        if outgoing.write_all(line_of(&answer.ok().flatten()).as_bytes()).is_err() {
            return;
        }
    }
}

fn answer_to(hub: &Hub, question: Question) -> Option<Value> {
    match question {
        Question::Orders {} => Some(hub.orders()),
        Question::Ranges(script) => {
            let known = hub.scripts.add(script);
            Some(logpoints::ranges(&mut hub.logpoints.lock(), &known))
        }
        Question::Breakpoint { id, hash, stops } => {
            logpoints::breakpoint(&mut hub.logpoints.lock(), id, &*hub.scripts.get(&hash)?, &stops)
        }
        Question::Rewrite(script) => Some((*hub.rewriting.rewrite(script, |news| hub.tell(news))?).into()),
        Question::Recorder {} => Some(tabscope_injected::calls::server_recorder().expression().into()),
        Question::Bound { id, is_set } => {
            hub.logpoints.lock().confirm(id, is_set);
            None
        }
    }
}
