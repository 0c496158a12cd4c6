//! Runs its arguments as a command. The tests use it, and `COPY` names a file for the copy of the output.

use std::fs::File;
use std::io::{self, Write};

use tabscope_subprocess::{Stream, exit_as, spawn};

fn main() -> io::Result<()> {
    let words: Vec<_> = std::env::args_os().skip(1).collect();
    let copy = std::env::var_os("COPY").map(File::create).transpose()?;
    let child = spawn(&words, &[("ADDED".into(), "yes".into())], move |stream, bytes| {
        assert!(bytes != b"panic\n", "the command asked for a panic");
        if let Some(mut file) = copy.as_ref() {
            let _ = file.write_all(&if stream == Stream::Stdout { bytes.to_vec() } else { bytes.to_ascii_uppercase() });
        }
    })?;
    exit_as(child.wait())
}
