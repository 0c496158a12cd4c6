//! The messages between a runner and its clients.

use serde::{Deserialize, Serialize};
use tabscope_output::{Entry, Level};
use tabscope_source::LineError;

/// Raised with each change of the messages, as a runner may outlive an upgrade.
pub const PROTOCOL: u32 = 1;

/// The first line of each connection. A runner says nothing before it.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Greeting {
    /// While one is connected, Node's requests are followed.
    Client {
        protocol: u32,
    },
    Node {
        pid: u32,
        thread: u32,
    },
    /// A Node thread that waits for each answer.
    Asker {
        pid: u32,
        thread: u32,
    },
}

/// From a client. Each is answered by [`News::Done`].
#[derive(Serialize, Deserialize)]
pub enum Order {
    /// Asks for all that has happened so far. Looking at the ports takes a few milliseconds more.
    Sync { id: u64, with_ports: bool },
    /// Replaces those of one owner, such as a page.
    SetLogpoints { id: u64, owner: u64, points: Vec<Logpoint> },
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Logpoint {
    /// `file:line:column`.
    pub line: String,
    pub expression: String,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub enum Binding {
    /// No script that has loaded holds the file.
    #[default]
    Waiting,
    Bound(Place),
    Refused(LineError),
    /// Another logpoint is at the same place.
    Taken,
}

/// From a runner.
#[derive(Clone, Serialize, Deserialize)]
pub enum News {
    /// The first.
    About(About),
    /// The first and the last, for a client of another [`PROTOCOL`].
    OtherProtocol,
    /// With the fate of each logpoint, if they were set.
    Done {
        id: u64,
        bindings: Vec<Binding>,
    },
    /// Variables of the command or of one of its processes, by which their secrets are known.
    Environment(Vec<(String, String)>),
    Output(Output),
    /// Text in the output that is known to be the work of some request, and so is matched to none by its time.
    Claimed {
        time: f64,
        text: String,
    },
    /// What Node's console knows of a line that was written in no request.
    Leveled {
        time: f64,
        text: String,
        level: Level,
        stack: Vec<Place>,
    },
    Listening {
        time: f64,
        port: u16,
    },
    Stopped(Stop),
    /// The command itself has ended, as in "exit code 1".
    Exited {
        time: f64,
        how: String,
        is_failure: bool,
    },
    /// With the id that the request's response names.
    Event {
        request: String,
        event: Event,
    },
    /// A new client is told of the last version of each.
    Rewritten(RewrittenScript),
    Notes(Notes),
}

/// A script of the app's that records its calls, as it was before it was rewritten.
#[derive(Clone, Serialize, Deserialize)]
pub struct RewrittenScript {
    pub path: String,
    pub text: String,
    /// As JSON.
    pub map: Option<String>,
    /// The runner's number of its first site, and how many it has.
    pub first_site: u32,
    pub sites: u32,
    pub time: f64,
}

impl RewrittenScript {
    pub fn size(&self) -> usize {
        self.text.len() + self.map.as_ref().map_or(0, String::len)
    }
}

/// What rewritten code has noted for a request since it last sent any, in the form that `calls` reads.
#[derive(Clone, Serialize, Deserialize)]
pub struct Notes {
    pub request: String,
    pub time: f64,
    pub notes: String,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct About {
    pub command: String,
    pub folder: String,
    pub records_calls: bool,
}

/// An entry of the command's output, without its own frames.
#[derive(Clone, Serialize, Deserialize)]
pub struct Output {
    pub entry: Entry,
    pub stack: Vec<Place>,
}

/// Nothing listens on these ports any more, or another process does.
#[derive(Clone, Serialize, Deserialize)]
pub struct Stop {
    pub time: f64,
    pub ports: Vec<u16>,
    /// Known only of a Node process that ended by itself.
    pub exit: Option<Exit>,
    /// Another Node process goes on serving them, as in a cluster.
    #[serde(default)]
    pub is_shared: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Exit {
    pub code: i32,
    /// What was thrown and never caught.
    pub error: Option<String>,
    /// Of that, or of the call that ended the process.
    pub stack: Vec<Place>,
}

/// A line of the app's own code, as it was written.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// Relative to the runner's folder, if it lies in that.
    pub path: String,
    /// From 1, as is the column. That is 0 if it is not known.
    pub line: u32,
    pub column: u32,
    pub function: String,
    pub source: Option<String>,
}

/// Something that a request did in a Node process.
#[derive(Clone, Serialize, Deserialize)]
pub struct Event {
    pub time: f64,
    pub kind: EventKind,
    /// The innermost first.
    pub stack: Vec<Place>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum EventKind {
    Began {
        method: String,
        path: String,
        port: Option<u16>,
    },
    /// With the stack that ends the response.
    Routed {
        route: Option<String>,
    },
    /// Without a status if the connection closed first. `left_out` counts events beyond the limit.
    Ended {
        status: Option<u16>,
        left_out: u32,
    },
    /// `message` is that of a line of JSON.
    Logged {
        level: Level,
        text: String,
        message: Option<String>,
    },
    Logpoint {
        text: String,
    },
    /// With the app's line whose `try` it reached. `error` is the same each time that one value is thrown.
    Thrown {
        text: String,
        error: u64,
        caught_at: Option<Place>,
    },
    Query(Query),
    /// Told when it is sent, and again as it gets on.
    Sent(Outgoing),
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Query {
    /// With `?` in place of each literal, so that like queries are equal.
    pub sql: String,
    /// Its parameters and literals, in their order.
    #[serde(default)]
    pub values: Vec<QueryValue>,
    pub ms: f64,
    pub rows: Option<u64>,
    pub error: Option<String>,
    /// As of [`EventKind::Thrown`].
    pub error_id: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct QueryValue {
    /// The column that it is for. If that is not known, every name in the statement.
    pub names: Vec<String>,
    pub text: String,
    /// It is a string.
    pub is_text: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Outgoing {
    pub number: u64,
    pub method: String,
    pub url: String,
    pub status: Option<u16>,
    /// Those that the answer names, if it came from a followed server, with commas between them.
    pub ids: Option<String>,
    pub ms: Option<f64>,
    pub error: Option<String>,
}
