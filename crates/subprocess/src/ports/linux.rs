//! Ports on Linux. The crates for this read every process's descriptors, which is too slow to do twice a second.

use std::fs;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::sockets::{self, Sockets};
use super::tree::{descendants, descendants_by_parents};

/// A socket can change hands without a change to the list of sockets, so an answer is not kept for ever.
const KEPT_FOR: Duration = Duration::from_secs(5);

struct Answer {
    root: u32,
    sockets: Sockets,
    time: Instant,
    found: Vec<(u32, SocketAddr)>,
}

/// A server may have thousands of descriptors, so they are read only when the listening sockets have changed.
static LAST: Mutex<Option<Answer>> = Mutex::new(None);

pub fn find(root: u32) -> Vec<(u32, SocketAddr)> {
    let sockets = sockets::listening();
    let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(last) = &*last
        && (last.root, &last.sockets) == (root, &sockets)
        && last.time.elapsed() < KEPT_FOR
        && last.found.iter().all(|(pid, _)| Path::new(&format!("/proc/{pid}")).exists())
    {
        return last.found.clone();
    }
    let mut found = Vec::new();
    for pid in tree(root) {
        found.extend(socket_inodes(pid).filter_map(|inode| Some((pid, *sockets.get(&inode)?))));
    }
    *last = Some(Answer { root, sockets, time: Instant::now(), found: found.clone() });
    found
}

fn tree(root: u32) -> Vec<u32> {
    // Not every kernel lists a thread's children.
    if Path::new("/proc/thread-self/children").exists() {
        return descendants(root, children);
    }
    let parents: Vec<_> = entries("/proc".into()).filter_map(|process| with_parent(&process)).collect();
    descendants_by_parents(root, &parents)
}

fn children(pid: u32) -> Vec<u32> {
    let lists = entries(format!("/proc/{pid}/task")).filter_map(|task| fs::read_to_string(task.join("children")).ok());
    lists.collect::<String>().split_whitespace().filter_map(|child| child.parse().ok()).collect()
}

fn with_parent(process: &Path) -> Option<(u32, u32)> {
    let pid = process.file_name()?.to_str()?.parse().ok()?;
    let stat = fs::read(process.join("stat")).ok()?;
    Some((pid, String::from_utf8_lossy(&stat).rsplit_once(')')?.1.split_whitespace().nth(1)?.parse().ok()?))
}

fn socket_inodes(pid: u32) -> impl Iterator<Item = u32> {
    entries(format!("/proc/{pid}/fd")).filter_map(|descriptor| {
        fs::read_link(descriptor).ok()?.to_str()?.strip_prefix("socket:[")?.strip_suffix(']')?.parse().ok()
    })
}

fn entries(folder: String) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_parent_is_read_from_the_status_file() {
        let pid = std::process::id();
        let found = super::with_parent(format!("/proc/{pid}").as_ref());
        assert_eq!(found, Some((pid, std::os::unix::process::parent_id())));
    }
}
