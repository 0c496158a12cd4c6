//! Turns a server's terminal output into entries: bytes become lines, lines become groups, and a group is read.

mod access;
mod entry;
mod group;
mod json;
mod level;
mod lifecycle;
mod lines;
mod pattern;
mod prefix;
mod reader;
mod reading;
mod traceback;

pub use entry::{Entry, Frame, Level, Lifecycle, RequestLine};
pub use reader::Reader;
