//! The MCP server: its protocols, logs and statistics.

mod http;
mod official_client;
mod questions;
mod records;
mod resources;
mod stdio;
