//! The command line and the daemon.

mod commands;
mod daemon;
mod guide;
mod stored;
mod tools;
