//! The connections to the runners. They last as long as a page of the browser follows servers.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::time::Duration;

use futures::future::join_all;
use interprocess::local_socket::tokio::Stream;
use interprocess::local_socket::tokio::prelude::*;
use parking_lot::Mutex;
use tabscope_channel::{Binding, Greeting, News, Order, PROTOCOL, address_of, line_of, runner_sockets};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::sync::{mpsc, oneshot, watch};
use tokio::task::AbortHandle;
use tokio::time::timeout;

use crate::record::{Record, RunnerId};

const CONNECT_TIMEOUT: Duration = Duration::from_millis(500);
/// The runner has limits of its own, which are shorter. These are for one that is suspended.
const SYNC_TIMEOUT: Duration = Duration::from_millis(800);
const ORDERS_TIMEOUT: Duration = Duration::from_secs(4);

#[derive(Default)]
pub(crate) struct Links {
    pub record: watch::Sender<Record>,
    by_socket: Mutex<HashMap<PathBuf, Arc<Link>>>,
    /// A second caller waits until the first has connected.
    discovery: tokio::sync::Mutex<()>,
}

type Waiter = oneshot::Sender<Vec<Binding>>;

pub(crate) struct Link {
    pub runner: RunnerId,
    orders: mpsc::UnboundedSender<String>,
    /// The last id, and those who wait for an answer.
    waiters: Mutex<(u64, HashMap<u64, Waiter>)>,
    reader: Mutex<Option<AbortHandle>>,
}

impl Links {
    pub fn all(&self) -> Vec<Arc<Link>> {
        self.by_socket.lock().values().cloned().collect()
    }

    /// Connects to the runners that have started since the last time, and waits until they follow requests.
    pub async fn discover(self: &Arc<Self>) {
        let _turn = self.discovery.lock().await;
        let mut sockets = runner_sockets();
        sockets.retain(|socket| !self.by_socket.lock().contains_key(socket));
        join_all(sockets.iter().map(|socket| self.connect(socket))).await;
    }

    async fn connect(self: &Arc<Self>, socket: &Path) -> Option<()> {
        let stream = match timeout(CONNECT_TIMEOUT, Stream::connect(address_of(socket).ok()?)).await.ok()? {
            Ok(stream) => Arc::new(stream),
            // Its runner was killed.
            Err(error) if matches!(error.kind(), ErrorKind::ConnectionRefused | ErrorKind::NotFound) => {
                return std::fs::remove_file(socket).ok();
            }
            Err(_) => return None,
        };
        let (mut runner, (orders, queue)) = (0, mpsc::unbounded_channel());
        self.record.send_modify(|record| runner = record.add_runner());
        orders.send(line_of(&Greeting::Client { protocol: PROTOCOL })).ok()?;
        let link = Arc::new(Link { runner, orders, waiters: Mutex::default(), reader: Mutex::default() });
        self.by_socket.lock().insert(socket.into(), link.clone());
        tokio::spawn(write(queue, stream.clone()));
        let reader = tokio::spawn(read(Arc::downgrade(self), Arc::downgrade(&link), stream));
        *link.reader.lock() = Some(reader.abort_handle());
        link.order(ORDERS_TIMEOUT, |id| Order::Sync { id, with_ports: false }).await.map(drop)
    }
}

impl Link {
    /// Returns when all that has happened so far is in the record.
    pub async fn sync(&self, with_ports: bool) {
        self.order(SYNC_TIMEOUT, |id| Order::Sync { id, with_ports }).await;
    }

    pub async fn set_logpoints(&self, owner: u64, points: Vec<tabscope_channel::Logpoint>) -> Option<Vec<Binding>> {
        self.order(ORDERS_TIMEOUT, |id| Order::SetLogpoints { id, owner, points }).await
    }

    pub fn clear_logpoints(&self, owner: u64) {
        let _ = self.orders.send(line_of(&Order::SetLogpoints { id: 0, owner, points: Vec::new() }));
    }

    /// A runner that has left an order unanswered is not waited for again until it answers.
    async fn order(&self, limit: Duration, order: impl FnOnce(u64) -> Order) -> Option<Vec<Binding>> {
        let (sender, answer) = oneshot::channel();
        let order = {
            let (last_id, waiters) = &mut *self.waiters.lock();
            let is_stuck = waiters.values().any(oneshot::Sender::is_closed);
            *last_id += 1;
            let order = order(*last_id);
            if is_stuck && matches!(order, Order::Sync { .. }) {
                return None;
            }
            waiters.insert(*last_id, sender);
            order
        };
        self.orders.send(line_of(&order)).ok()?;
        timeout(limit, answer).await.ok()?.ok()
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.reader.lock().iter().for_each(AbortHandle::abort);
    }
}

async fn write(mut queue: mpsc::UnboundedReceiver<String>, stream: Arc<Stream>) {
    while let Some(line) = queue.recv().await
        && (&*stream).write_all(line.as_bytes()).await.is_ok()
    {}
}

async fn read(links: Weak<Links>, link: Weak<Link>, stream: Arc<Stream>) -> Option<()> {
    let mut lines = BufReader::with_capacity(1 << 16, &*stream).lines();
    while let Ok(Some(line)) = lines.next_line().await {
        let (links, link) = (links.upgrade()?, link.upgrade()?);
        match serde_json::from_str(&line) {
            Ok(News::Done { id, bindings }) => drop(link.waiters.lock().1.remove(&id).map(|it| it.send(bindings))),
            Ok(news) => links.record.send_modify(|record| record.add(link.runner, news, line.len())),
            Err(_) => {}
        }
    }
    let (links, link) = (links.upgrade()?, link.upgrade()?);
    let mut is_foreign = false;
    links.record.send_modify(|record| {
        record.runners.entry(link.runner).and_modify(|it| (it.has_gone, is_foreign) = (true, it.is_foreign));
    });
    // One of another version would only refuse again.
    links.by_socket.lock().retain(|_, it| is_foreign || it.runner != link.runner);
    link.waiters.lock().1.clear();
    None
}
