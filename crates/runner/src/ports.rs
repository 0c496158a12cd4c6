//! Knows on which ports the command's processes listen, and tells when that changes.

use std::collections::BTreeSet;

use tabscope_channel::{Exit, News, Stop, now};

use crate::hub::{Hub, Ports};
use crate::terminal;

impl Ports {
    pub fn listening(&self) -> impl Iterator<Item = News> + use<> {
        let ports: BTreeSet<_> = self.by_process.values().flatten().copied().collect();
        ports.into_iter().map(|port| News::Listening { time: now(), port })
    }

    fn add(&mut self, hub: &Hub, pid: u32, port: u16) {
        if self.by_process.entry(pid).or_default().insert(port) {
            hub.tell(&News::Listening { time: now(), port });
        }
    }
}

pub(crate) fn add_node(hub: &Hub, pid: u32, port: u16) {
    let ports = &mut *hub.ports.lock();
    ports.nodes.insert(pid);
    ports.add(hub, pid, port);
}

pub(crate) fn remove_node(hub: &Hub, pid: u32, port: &[u16], exit: Option<Exit>) {
    let ports = &mut *hub.ports.lock();
    ports.nodes.remove(&pid);
    ports.by_process.entry(pid).or_default().retain(|it| !port.contains(it));
    let others = ports.nodes.iter().filter_map(|node| ports.by_process.get(node));
    let is_shared = port.iter().all(|port| others.clone().any(|own| own.contains(port)));
    tell_stop(hub, port.to_vec(), exit, is_shared);
}

fn tell_stop(hub: &Hub, ports: Vec<u16>, exit: Option<Exit>, is_shared: bool) {
    if !ports.is_empty() {
        let time = now();
        // The last words come before the news of the stop.
        terminal::catch_up(hub);
        hub.tell(&News::Stopped(Stop { time, ports, exit, is_shared }));
    }
}

pub(crate) fn look(hub: &Hub) {
    let Some((root, _)) = hub.child.get() else { return };
    let ports = &mut *hub.ports.lock();
    let found: BTreeSet<_> =
        tabscope_subprocess::listeners(*root).iter().map(|it| (it.pid, it.address.port())).collect();
    let mut gone = BTreeSet::new();
    for (pid, own) in ports.by_process.iter_mut().filter(|(pid, _)| !ports.nodes.contains(pid)) {
        gone.extend(own.extract_if(.., |port| !found.contains(&(*pid, *port))));
    }
    ports.by_process.retain(|_, own| !own.is_empty());
    tell_stop(hub, gone.into_iter().collect(), None, false);
    found.into_iter().for_each(|(pid, port)| ports.add(hub, pid, port));
}
