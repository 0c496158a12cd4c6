//! The TCP ports on which a tree of processes listens.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod portable;
#[cfg(target_os = "linux")]
mod sockets;
mod tree;

use std::net::SocketAddr;

#[cfg(target_os = "linux")]
use linux::find;
#[cfg(not(target_os = "linux"))]
use portable::find;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Listener {
    pub pid: u32,
    pub address: SocketAddr,
}

/// The TCP ports of `root` and its descendants. An address that several share is given once, with the topmost of them.
pub fn listeners(root: u32) -> Vec<Listener> {
    let mut found: Vec<_> = find(root).into_iter().map(|(pid, address)| Listener { pid, address }).collect();
    found.sort_by_key(|listener| listener.address);
    found.dedup_by_key(|listener| listener.address);
    found
}
