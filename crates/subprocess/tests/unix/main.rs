//! Runs commands through `alone.rs`, with pipes and with a real pseudo-terminal.
#![cfg(test)]
#![cfg(unix)]

mod library;
mod pipes;
mod signals;
mod support;
mod terminal;
