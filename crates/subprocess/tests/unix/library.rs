use std::io::ErrorKind;
use std::net::{TcpListener, TcpStream};
use std::os::fd::OwnedFd;
use std::sync::{Arc, Mutex};

use tabscope_subprocess::{Exit, Listener, listeners, spawn};

use crate::support::read_until;

#[test]
fn a_missing_command_is_an_error() {
    let result = spawn(&["no-such-command-here".into()], &[], |_, _| {});
    assert_eq!(result.err().map(|error| error.kind()), Some(ErrorKind::NotFound));
}

#[test]
fn an_exit_is_put_in_words() {
    assert_eq!([Exit::Code(1), Exit::Signal(9)].map(|exit| exit.to_string()), ["exit code 1", "signal SIGKILL"]);
}

#[test]
fn draining_gives_what_was_written_before() {
    let folder = tempfile::tempdir().unwrap();
    let fifo = folder.path().join("written");
    assert!(std::process::Command::new("mkfifo").arg(&fifo).status().unwrap().success());
    let words = ["sh".into(), "-c".into(), r#"echo; : >"$0"; : <"$0""#.into(), fifo.clone().into()];
    let seen = Arc::new(Mutex::new(Vec::<u8>::new()));
    let copy = seen.clone();
    let child = spawn(&words, &[], move |_, bytes| copy.lock().unwrap().extend(bytes)).unwrap();
    std::fs::read(&fifo).unwrap();
    child.drainer().drain();
    assert_eq!(*seen.lock().unwrap(), b"\n");
    std::fs::write(&fifo, "").unwrap();
    child.wait();
}

#[test]
fn only_the_listening_ports_of_a_tree_are_found() {
    let [inside, outside] = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let address = inside.local_addr().unwrap();
    let connection = TcpStream::connect(outside.local_addr().unwrap()).unwrap();
    // The descendants get the sockets as streams, and the root passes the listening one on and closes it.
    let mut command = std::process::Command::new("sh");
    command.args(["-c", "exec 3<&0 <&-; sh -c 'echo $$ >&2; exec cat <&1' & exec 3<&-; echo closed >&2; wait"]);
    command.stdin(OwnedFd::from(inside)).stdout(OwnedFd::from(connection)).stderr(std::process::Stdio::piped());
    let mut root = command.spawn().unwrap();
    drop(command);
    let lines = [(); 2].map(|()| read_until(root.stderr.as_mut().unwrap(), "\n"));
    let pid = lines.iter().find_map(|line| line.trim().parse().ok()).unwrap();
    assert_eq!(listeners(root.id()), [Listener { pid, address }]);
    drop(outside);
    root.wait().unwrap();
}
