use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command};

use rustix::process::{Pid, Signal, WaitOptions, kill_process, kill_process_group, waitpid};

use crate::support::{ALONE, IDLE, alone, read_until};

fn ready(script: &str) -> (Child, Pid) {
    let mut child = alone(script).spawn().unwrap();
    read_until(child.stdout.as_mut().unwrap(), "ready\n");
    let pid = Pid::from_child(&child);
    (child, pid)
}

#[test]
fn a_signal_for_us_alone_is_forwarded() {
    for signal in [Signal::HUP, Signal::INT, Signal::QUIT, Signal::TERM, Signal::USR1, Signal::USR2] {
        let (child, pid) = ready(&format!("trap 'echo got; exit 5' {}; {IDLE}", signal.as_raw()));
        kill_process(pid, signal).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &output.stdout[..]), (Some(5), &b"got\n"[..]), "{signal:?}");
    }
}

#[test]
fn a_signal_for_the_group_arrives_once() {
    let (mut child, pid) = ready(&format!("trap 'echo got' USR1; trap exit TERM; {IDLE}"));
    kill_process_group(pid, Signal::USR1).unwrap();
    read_until(child.stdout.as_mut().unwrap(), "got\n");
    kill_process(pid, Signal::TERM).unwrap();
    assert_eq!(child.wait_with_output().unwrap().stdout, b"");
}

#[test]
fn we_die_by_the_command_s_signal() {
    for signal in [Signal::KILL, Signal::TERM, Signal::INT, Signal::SEGV, Signal::PIPE] {
        let status = alone(&format!("ulimit -c 0; kill -{} $$", signal.as_raw())).output().unwrap().status;
        assert_eq!((status.signal(), status.core_dumped()), (Some(signal.as_raw()), false));
    }
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let mut nohup = Command::new("nohup");
    let output = nohup.arg(ALONE).args(["sh", "-c", "kill -HUP $$; echo alive"]).process_group(0).output().unwrap();
    assert_eq!(output.stdout, b"alive\n");
}

#[test]
fn we_stop_when_the_command_stops_itself() {
    let child = alone("kill -TSTP $$; echo again").spawn().unwrap();
    let pid = Pid::from_child(&child);
    assert!(waitpid(Some(pid), WaitOptions::UNTRACED).unwrap().unwrap().1.stopped());
    kill_process_group(pid, Signal::CONT).unwrap();
    assert_eq!(child.wait_with_output().unwrap().stdout, b"again\n");
}
