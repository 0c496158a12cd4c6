//! Reads the lines of a connection.

use std::io::{BufRead, Read};

/// A script with its map comes as one line.
const MAX_LINE_BYTES: u64 = 256 << 20;

/// `None` at the end, and for a line that is too long to be ours.
pub(crate) fn read(incoming: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut line = Vec::new();
    incoming.take(MAX_LINE_BYTES).read_until(b'\n', &mut line).ok()?;
    line.ends_with(b"\n").then_some(line)
}
