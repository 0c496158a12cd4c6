//! All listening TCP sockets on Linux.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::net::{IpAddr, SocketAddr};

use rustix::net::{self, AddressFamily, RecvFlags, SendFlags, SocketFlags, SocketType, netlink};

/// Addresses by inode.
pub type Sockets = BTreeMap<u32, SocketAddr>;

const SOCK_DIAG_BY_FAMILY: u16 = 20;
const NLMSG_DONE: u16 = 3;
const REQUEST_AND_DUMP: u16 = 0x301;
const IPPROTO_TCP: u8 = 6;
const TCP_LISTEN: u32 = 10;
const HEADER_BYTES: usize = 16;
const REQUEST_BYTES: u32 = 72;

/// Netlink gives the listening ones alone. The files walk through all connections, and serve where it is missing.
pub fn listening() -> Sockets {
    [(AddressFamily::INET, "/proc/net/tcp"), (AddressFamily::INET6, "/proc/net/tcp6")]
        .into_iter()
        .flat_map(|(family, file)| from_netlink(family).unwrap_or_else(|| from_file(file)))
        .collect()
}

/// See sock_diag(7) for `inet_diag_req_v2` and `inet_diag_msg`.
fn from_netlink(family: AddressFamily) -> Option<Sockets> {
    let protocol = Some(netlink::SOCK_DIAG);
    let socket = net::socket_with(AddressFamily::NETLINK, SocketType::DGRAM, SocketFlags::CLOEXEC, protocol).ok()?;
    let mut request = [0; REQUEST_BYTES as usize];
    request[..4].copy_from_slice(&REQUEST_BYTES.to_ne_bytes());
    request[4..6].copy_from_slice(&SOCK_DIAG_BY_FAMILY.to_ne_bytes());
    request[6..8].copy_from_slice(&REQUEST_AND_DUMP.to_ne_bytes());
    request[16..18].copy_from_slice(&[family.as_raw() as u8, IPPROTO_TCP]);
    request[20..24].copy_from_slice(&(1u32 << TCP_LISTEN).to_ne_bytes());
    net::send(&socket, &request, SendFlags::empty()).ok()?;

    let (mut sockets, mut buffer) = (Sockets::new(), vec![0; 32 * 1024]);
    loop {
        let (count, _) = net::recv(&socket, &mut buffer[..], RecvFlags::DONTWAIT).ok()?;
        let mut rest = buffer.get(..count).filter(|rest| !rest.is_empty())?;
        while !rest.is_empty() {
            let length = u32::from_ne_bytes(field(rest, 0)?) as usize;
            let body = rest.get(HEADER_BYTES..length)?;
            match u16::from_ne_bytes(field(rest, 4)?) {
                SOCK_DIAG_BY_FAMILY => {}
                NLMSG_DONE if field(body, 0) == Some([0; 4]) => return Some(sockets),
                _ => return None,
            }
            let host = ip(body.get(8..if family == AddressFamily::INET { 12 } else { 24 })?)?;
            let address = SocketAddr::new(host, u16::from_be_bytes(field(body, 4)?));
            sockets.insert(u32::from_ne_bytes(field(body, 68)?), address);
            rest = rest.get(length.next_multiple_of(4)..).unwrap_or_default();
        }
    }
}

fn field<const N: usize>(bytes: &[u8], at: usize) -> Option<[u8; N]> {
    bytes.get(at..)?.first_chunk().copied()
}

fn ip(bytes: &[u8]) -> Option<IpAddr> {
    field::<16>(bytes, 0).map(IpAddr::from).or(field::<4>(bytes, 0).map(IpAddr::from))
}

fn from_file(path: &str) -> Sockets {
    let lines = File::open(path).into_iter().flat_map(|file| BufReader::new(file).lines().map_while(Result::ok));
    lines.filter_map(|line| from_line(&line)).collect()
}

fn from_line(line: &str) -> Option<(u32, SocketAddr)> {
    let columns: Vec<_> = line.split_whitespace().collect();
    let hex = |digits: &str| u32::from_str_radix(digits, 16).ok();
    hex(columns.get(3)?).filter(|state| *state == TCP_LISTEN)?;
    let (host, port) = columns.get(1)?.split_once(':')?;
    let words = (0..host.len()).step_by(8).map(|at| hex(host.get(at..at + 8)?).map(u32::to_ne_bytes));
    let host = ip(&words.collect::<Option<Vec<_>>>()?.concat())?;
    Some((columns.get(9)?.parse().ok()?, SocketAddr::new(host, hex(port)?.try_into().ok()?)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_file_lists_a_listening_socket() {
        let socket = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let address = socket.local_addr().unwrap();
        assert!(super::from_file("/proc/net/tcp").values().any(|found| *found == address));
    }
}
