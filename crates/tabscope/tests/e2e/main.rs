//! End-to-end tests: the real binary and a real Chromium, on pages served on loopback.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

#[macro_use]
pub mod support;

mod audit;
mod calls;
mod causes;
mod cli;
mod core;
mod effects;
mod elsewhere;
mod guide;
mod keeping;
mod memory;
mod performance;
mod platform;
mod safety;
mod seeing;
mod server;
mod servers;
mod watching;
mod widgets;
