//! The MCP server: its protocols, flags, config file, logs and statistics.

mod config;
mod flags;
mod http;
mod official_client;
mod questions;
mod records;
mod registry;
mod resources;
mod stdio;
