//! The Model Context Protocol, over stdio for one client and over HTTP for many.

mod cors;
mod folders;
mod handler;
pub mod http;
mod line_limit;
mod resources;
mod rounds;
mod sessions;
pub mod stdio;
