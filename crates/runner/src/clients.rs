//! Serves one tabscope that follows the server.

use std::io::{BufRead, Write};
use std::sync::Arc;
use std::time::Duration;

use interprocess::local_socket::Stream;
use tabscope_channel::{News, Order, PROTOCOL, line_of};

use crate::hub::Hub;
use crate::peers::Peer;
use crate::{lines, ports, terminal};

/// A Node process that is busy for longer tells the rest later.
const SYNC_TIMEOUT: Duration = Duration::from_millis(400);
/// Switching the debugger on, or placing logpoints, reads every script.
const ORDERS_TIMEOUT: Duration = Duration::from_secs(3);

pub(crate) fn serve(hub: &Hub, protocol: u32, mut incoming: impl BufRead, outgoing: &Arc<Stream>) {
    if protocol != PROTOCOL {
        return drop((&**outgoing).write_all(line_of(&News::OtherProtocol).as_bytes()));
    }
    terminal::flush(hub);
    ports::look(hub);
    let client = hub.add_client(Peer::new(outgoing));
    hub.ports.lock().listening().for_each(|news| _ = hub.tell_one(client, &news));
    hub.rewriting.news().iter().for_each(|news| _ = hub.tell_one(client, news));
    hub.send_orders();
    hub.sync_nodes(ORDERS_TIMEOUT);
    while let Some(order) = lines::read(&mut incoming).and_then(|line| serde_json::from_slice(&line).ok())
        && hub.tell_one(client, &obey(hub, client, order))
    {}
    hub.remove_client(client);
    hub.logpoints.lock().remove_client(client);
    hub.send_orders();
}

fn obey(hub: &Hub, client: u64, order: Order) -> News {
    match order {
        Order::Sync { id, with_ports } => {
            hub.sync_nodes(SYNC_TIMEOUT);
            if with_ports {
                ports::look(hub);
            }
            terminal::catch_up(hub);
            News::Done { id, bindings: Vec::new() }
        }
        Order::SetLogpoints { id, owner, points } => {
            hub.logpoints.lock().set((client, owner), points);
            hub.send_orders();
            hub.sync_nodes(ORDERS_TIMEOUT);
            let bindings = hub.logpoints.lock().bindings((client, owner));
            News::Done { id, bindings }
        }
    }
}
