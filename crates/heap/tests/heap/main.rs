#![allow(clippy::unwrap_used, clippy::panic)]

mod builder;
mod cache;
mod dominators;
mod files;
mod leaks;
mod mutations;
mod paths;
mod rules;
