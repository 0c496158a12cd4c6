use std::io::{self, Read, Write};
use std::os::unix::process::ExitStatusExt;

use signal_hook::consts::SIGPIPE;

use crate::support::{alone, read_until};

#[test]
fn each_stream_passes_unchanged() {
    let output = alone(r"printf 'a\377\r\n'; printf $ADDED >&2").output().unwrap();
    assert_eq!((&output.stdout[..], &output.stderr[..]), (&b"a\xff\r\n"[..], &b"yes"[..]));
}

#[test]
fn the_copy_says_which_stream_it_is_of() {
    let copy = tempfile::NamedTempFile::new().unwrap();
    alone("echo out; echo err >&2").env("COPY", copy.path()).output().unwrap();
    let copy = std::fs::read_to_string(copy).unwrap();
    assert!(copy == "out\nERR\n" || copy == "ERR\nout\n", "{copy}");
}

#[test]
fn streams_into_one_file_keep_their_order() {
    let (mut reader, writer) = io::pipe().unwrap();
    let script = "for n in $(seq 200); do echo out; echo err >&2; done";
    alone(script).stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
    assert_eq!(io::read_to_string(&mut reader).unwrap(), "out\nerr\n".repeat(200));
}

#[test]
fn a_hundred_megabytes_arrive() {
    let mut child = alone("head -c 100000000 /dev/zero").spawn().unwrap();
    assert_eq!(io::copy(child.stdout.as_mut().unwrap(), &mut io::sink()).unwrap(), 100_000_000);
    assert!(child.wait().unwrap().success());
}

#[test]
fn the_exit_code_is_the_command_s() {
    assert_eq!(alone("exit 42").output().unwrap().status.code(), Some(42));
}

#[test]
fn a_reader_that_leaves_breaks_the_command_s_pipe() {
    let mut child = alone("exec yes").spawn().unwrap();
    read_until(&mut child.stdout.take().unwrap(), "y\n");
    assert_eq!(child.wait().unwrap().signal(), Some(SIGPIPE));
}

#[test]
fn copying_goes_on_after_a_panic_of_the_callback() {
    let mut child = alone("echo panic; read line; echo after").spawn().unwrap();
    read_until(child.stderr.as_mut().unwrap(), "asked for a panic");
    assert_eq!(child.wait_with_output().unwrap().stdout, b"panic\nafter\n");
}

#[test]
fn a_process_in_the_background_outlives_us_and_is_still_heard() {
    let mut child = alone("exec 3<&0; (read line <&3; echo $line; echo more) &").spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    assert!(child.wait().unwrap().success());
    stdin.write_all(b"late\n").unwrap();
    assert_eq!(io::read_to_string(child.stdout.unwrap()).unwrap(), "late\nmore\n");
}

#[test]
fn a_flood_from_the_background_does_not_hold_up_the_end() {
    let mut child = alone("yes & read line; exit 7").spawn().unwrap();
    let mut stdout = child.stdout.take().unwrap();
    read_until(&mut stdout, "y\n");
    drop(child.stdin.take());
    while child.try_wait().unwrap().is_none() {
        stdout.read_exact(&mut [0; 4096]).unwrap();
    }
    assert_eq!(child.wait().unwrap().code(), Some(7));
}
