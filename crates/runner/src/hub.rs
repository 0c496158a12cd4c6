//! What the runner's threads share: the clients, the Node processes, and the news that a new client gets first.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};
use serde_json::{Value, json};
use tabscope_channel::{About, News, line_of};
use tabscope_output::Reader;
use tabscope_subprocess::{Child, Drainer};

use crate::logpoints::Logpoints;
use crate::peers::Peer;
use crate::rewriting::Rewriting;
use crate::scripts::Scripts;

const MAX_KEPT_OUTPUT_BYTES: usize = 2 << 20;

pub(crate) struct Hub {
    pub about: About,
    pub scripts: Scripts,
    pub rewriting: Rewriting,
    pub terminal: Mutex<Terminal>,
    pub ports: Mutex<Ports>,
    pub logpoints: Mutex<Logpoints>,
    /// The command's process id, and what waits for its output.
    pub child: OnceLock<(u32, Drainer)>,
    peers: Mutex<Peers>,
    /// A Node process has answered or gone, or a client has come.
    changed: Condvar,
}

#[derive(Default)]
pub(crate) struct Terminal {
    pub stdout: Reader,
    pub stderr: Reader,
    /// When the last bytes came, if they have not been flushed.
    pub unflushed_since: Option<Instant>,
}

#[derive(Default)]
pub(crate) struct Ports {
    /// By process id.
    pub by_process: BTreeMap<u32, BTreeSet<u16>>,
    /// The Node processes that are connected. Their end is told when their connection closes, with its cause.
    pub nodes: BTreeSet<u32>,
}

#[derive(Default)]
struct Peers {
    last_id: u64,
    clients: BTreeMap<u64, Peer>,
    /// Each with the last sync that it has answered.
    nodes: BTreeMap<u64, (Peer, u64)>,
    last_sync: u64,
    environment: BTreeSet<(String, String)>,
    output: VecDeque<Arc<str>>,
    output_bytes: usize,
}

impl Hub {
    pub fn new(about: About, folder: &Path) -> Self {
        let (terminal, ports, logpoints, child, peers, changed) = Default::default();
        Self {
            about,
            scripts: Scripts::new(folder),
            rewriting: Rewriting::new(folder),
            terminal,
            ports,
            logpoints,
            child,
            peers,
            changed,
        }
    }

    pub fn set_child(&self, child: &Child) {
        let _ = self.child.set((child.id(), child.drainer()));
    }

    /// Tells every client.
    pub fn tell(&self, news: &News) {
        let line: Arc<str> = line_of(news).into();
        let peers = &mut *self.peers.lock();
        peers.clients.retain(|_, client| client.send(line.clone()));
        if matches!(news, News::Output(_)) {
            peers.output_bytes += line.len();
            peers.output.push_back(line);
            while peers.output_bytes > MAX_KEPT_OUTPUT_BYTES {
                peers.output_bytes -= peers.output.pop_front().map_or(0, |line| line.len());
            }
        }
    }

    /// Gives whether the client still reads.
    pub fn tell_one(&self, client: u64, news: &News) -> bool {
        self.peers.lock().clients.get(&client).is_some_and(|it| it.send(line_of(news).into()))
    }

    pub fn add_environment(&self, mut variables: Vec<(String, String)>) {
        variables.retain(|it| self.peers.lock().environment.insert(it.clone()));
        if !variables.is_empty() {
            self.tell(&News::Environment(variables));
        }
    }

    /// Gives its id.
    pub fn add_client(&self, client: Peer) -> u64 {
        let peers = &mut *self.peers.lock();
        let first = [News::About(self.about.clone()), News::Environment(peers.environment.iter().cloned().collect())];
        first
            .iter()
            .map(|news| line_of(news).into())
            .chain(peers.output.iter().cloned())
            .for_each(|it| _ = client.send(it));
        peers.last_id += 1;
        peers.clients.insert(peers.last_id, client);
        self.changed.notify_all();
        peers.last_id
    }

    pub fn remove_client(&self, id: u64) {
        self.peers.lock().clients.remove(&id);
    }

    /// Gives its id.
    pub fn add_node(&self, node: Peer) -> u64 {
        let peers = &mut *self.peers.lock();
        peers.last_id += 1;
        peers.nodes.insert(peers.last_id, (node, peers.last_sync));
        peers.last_id
    }

    pub fn remove_node(&self, id: u64) {
        self.peers.lock().nodes.remove(&id);
        self.changed.notify_all();
    }

    /// What a Node process is to do from now on.
    pub fn orders(&self) -> Value {
        let follows = !self.peers.lock().clients.is_empty();
        json!({"follows": follows, "logpoints": self.logpoints.lock().for_node()})
    }

    pub fn send_orders(&self) {
        let line: Arc<str> = line_of(&json!({"orders": self.orders()})).into();
        self.peers.lock().nodes.values().for_each(|(node, _)| _ = node.send(line.clone()));
    }

    /// Waits until each Node process has obeyed its orders and told all. One that is busy is not waited for again before
    /// it has answered.
    pub fn sync_nodes(&self, timeout: Duration) {
        let mut peers = self.peers.lock();
        let earlier = peers.last_sync;
        let asked: Vec<_> =
            peers.nodes.iter().filter(|(_, (_, answered))| *answered == earlier).map(|(id, _)| *id).collect();
        peers.last_sync += 1;
        let (id, deadline) = (peers.last_sync, Instant::now() + timeout);
        let line: Arc<str> = line_of(&json!({"sync": {"id": id}})).into();
        peers.nodes.values().for_each(|(node, _)| _ = node.send(line.clone()));
        let is_awaited =
            |peers: &mut Peers| asked.iter().filter_map(|it| peers.nodes.get(it)).any(|(_, answered)| *answered < id);
        self.changed.wait_while_until(&mut peers, is_awaited, deadline);
    }

    pub fn note_synced(&self, node: u64, sync: u64) {
        self.peers.lock().nodes.entry(node).and_modify(|(_, answered)| *answered = sync);
        self.changed.notify_all();
    }

    pub fn wait_for_client(&self) {
        self.changed.wait_while(&mut self.peers.lock(), |peers| peers.clients.is_empty());
    }

    pub fn has_clients(&self) -> bool {
        !self.peers.lock().clients.is_empty()
    }

    pub fn wait_for_end_of_nodes(&self, timeout: Duration) {
        self.changed.wait_while_for(&mut self.peers.lock(), |peers| !peers.nodes.is_empty(), timeout);
    }

    pub fn has_sent_all(&self) -> bool {
        self.peers.lock().clients.values().all(Peer::has_sent_all)
    }
}
