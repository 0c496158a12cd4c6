use std::io::Read;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

/// A shell that waits in this loop runs a trap at once. It ends by itself if a test fails.
pub const IDLE: &str = "echo ready; n=0; while [ $((n += 1)) -lt 3000 ]; do sleep 0.01; done";

pub const ALONE: &str = env!("CARGO_BIN_EXE_alone");

/// In a process group of its own, so that no signal reaches the tests.
pub fn alone(script: &str) -> Command {
    let mut command = Command::new(ALONE);
    command.args(["sh", "-c", script]).process_group(0);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// Reads up to and with `end`.
pub fn read_until(source: &mut impl Read, end: &str) -> String {
    let (mut text, mut byte) = (Vec::new(), [0]);
    while !text.ends_with(end.as_bytes()) {
        assert!(source.read_exact(&mut byte).is_ok(), "no {end:?} in {:?}", String::from_utf8_lossy(&text));
        text.extend(byte);
    }
    String::from_utf8(text).unwrap()
}
