//! Ports on macOS and Windows, from the lists of all sockets and all processes.

use std::net::SocketAddr;

use listeners::{Protocol, SocketState};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use super::tree::descendants_by_parents;

pub fn find(root: u32) -> Vec<(u32, SocketAddr)> {
    let mut sockets = listeners::get_all().unwrap_or_default();
    sockets.retain(|socket| socket.protocol == Protocol::TCP && socket.state == SocketState::Listen);
    let mut system = System::new();
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, ProcessRefreshKind::nothing());
    let parents: Vec<_> = system
        .processes()
        .iter()
        .filter_map(|(pid, process)| Some((pid.as_u32(), process.parent()?.as_u32())))
        .collect();
    let of_process = |pid| sockets.iter().filter(move |it| it.process.pid == pid).map(move |it| (pid, it.socket));
    descendants_by_parents(root, &parents).into_iter().flat_map(of_process).collect()
}
