//! Rewritten code is run in Node with the real recorder, beside the code as it was written.
#![allow(clippy::unwrap_used)]

mod behaviour;
mod generated;
mod node;
mod record;
mod server;
