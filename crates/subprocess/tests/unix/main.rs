//! Runs commands through the example `alone`, with pipes and with a real pseudo-terminal.
#![cfg(all(test, unix))]

mod library;
mod pipes;
mod signals;
mod support;
mod terminal;
