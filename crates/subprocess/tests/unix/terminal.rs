//! Linux's `setsid` makes the pseudo-terminal the controlling one.
#![cfg(target_os = "linux")]

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitStatus};

use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{Winsize, tcsetwinsize};

use crate::support::{ALONE, IDLE, read_until};

struct Terminal {
    keys: File,
    child: Child,
}

impl Terminal {
    fn run(script: &str) -> Self {
        let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
        let master = pty::openpt(flags).unwrap();
        pty::unlockpt(&master).unwrap();
        tcsetwinsize(&master, size(24, 80)).unwrap();
        let slave = pty::ioctl_tiocgptpeer(&master, flags).unwrap();
        let mut command = Command::new("setsid");
        command.arg("--ctty").arg(ALONE).args(["sh", "-c", script]);
        command.stdin(slave.try_clone().unwrap()).stdout(slave.try_clone().unwrap()).stderr(slave);
        Self { keys: master.into(), child: command.spawn().unwrap() }
    }

    fn ready(script: &str) -> Self {
        let mut terminal = Self::run(&format!("{script}; {IDLE}"));
        read_until(&mut terminal.keys, "ready\r\n");
        terminal
    }

    fn end(mut self) -> (String, ExitStatus) {
        let mut rest = Vec::new();
        // A terminal ends with an error.
        let _ = self.keys.read_to_end(&mut rest);
        (String::from_utf8(rest).unwrap(), self.child.wait().unwrap())
    }
}

fn size(ws_row: u16, ws_col: u16) -> Winsize {
    Winsize { ws_row, ws_col, ws_xpixel: 0, ws_ypixel: 0 }
}

#[test]
fn the_command_sees_a_terminal_and_its_colours_pass() {
    let (text, _) = Terminal::run(r"[ -t 0 -a -t 1 -a -t 2 ] && printf '\033[31mred\n' && echo err >&2").end();
    assert_eq!(text, "\x1b[31mred\r\nerr\r\n");
}

#[test]
fn a_prompt_is_shown_and_answered() {
    let mut terminal = Terminal::run("printf 'Name? '; read name </dev/tty; echo Hello $name");
    read_until(&mut terminal.keys, "Name? ");
    terminal.keys.write_all(b"Ada\r").unwrap();
    assert_eq!(terminal.end().0, "Ada\r\nHello Ada\r\n");
}

#[test]
fn control_c_arrives_once() {
    let mut terminal = Terminal::ready("trap 'echo got' INT; trap exit TERM");
    terminal.keys.write_all(b"\x03").unwrap();
    read_until(&mut terminal.keys, "got\r\n");
    kill_process(Pid::from_child(&terminal.child), Signal::TERM).unwrap();
    assert!(!terminal.end().0.contains("got"));
}

#[test]
fn control_c_reaches_a_command_that_has_left_our_group() {
    let mut terminal = Terminal::run("exec setsid sh -c 'echo ready; exec sleep 30'");
    read_until(&mut terminal.keys, "ready\r\n");
    terminal.keys.write_all(b"\x03").unwrap();
    assert_eq!(terminal.end().1.signal(), Some(Signal::INT.as_raw()));
}

#[test]
fn a_descendant_hears_of_a_resize_once_the_size_is_set() {
    let inner = format!(r#"trap '[ "$(stty size <&2)" = "30 100" ] && exit 9' WINCH; stty size <&2; {IDLE}"#);
    let mut terminal = Terminal::run(&format!("({inner}); exit $?"));
    assert_eq!(read_until(&mut terminal.keys, "ready\r\n"), "24 80\r\nready\r\n");
    tcsetwinsize(&terminal.keys, size(30, 100)).unwrap();
    assert_eq!(terminal.end().1.code(), Some(9));
}

#[test]
fn a_closed_terminal_hangs_up_on_the_command() {
    let Terminal { keys, mut child } = Terminal::ready("trap 'exit 4' HUP");
    drop(keys);
    assert_eq!(child.wait().unwrap().code(), Some(4));
}

#[test]
fn a_hundred_megabytes_arrive() {
    assert_eq!(Terminal::run("head -c 100000000 /dev/zero").end().0.len(), 100_000_000);
}
