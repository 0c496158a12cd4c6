//! Logs go to stderr and to `--logFile`, masked as replies are. stdout belongs to MCP alone.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use tracing::{Level, Metadata};
use tracing_subscriber::filter::{FilterExt, Targets, filter_fn};
use tracing_subscriber::prelude::*;

pub fn start(log_file: Option<&str>) -> Result<()> {
    let ours = |level| Targets::new().with_target("tabscope", level);
    let asked = match (std::env::var("RUST_LOG"), std::env::var("NODE_DEBUG")) {
        (Ok(filter), _) if !filter.is_empty() => filter.parse().ok(),
        (_, Ok(sections)) if sections.split(',').any(|section| matches!(section.trim(), "*" | "mcp:*")) => {
            Some(ours(Level::DEBUG))
        }
        _ => None,
    };

    let to_stderr = tracing_subscriber::fmt::layer()
        .with_writer(|| Masked(io::stderr()))
        .log_internal_errors(false)
        .with_filter(asked.clone().unwrap_or_else(|| ours(Level::WARN)).and(filter_fn(is_discreet)));
    let to_file = match log_file {
        Some(path) => {
            let file = crate::private_file::open(Path::new(path))
                .with_context(|| format!("Cannot open the log file {path}"))?;
            let file = Arc::new(file);
            let layer = tracing_subscriber::fmt::layer().with_writer(move || Masked(file.clone()));
            Some(layer.with_filter(asked.unwrap_or_else(|| ours(Level::DEBUG)).and(filter_fn(is_discreet))))
        }
        None => None,
    };
    Ok(tracing_subscriber::registry().with(to_stderr).with(to_file).try_init()?)
}

/// Below warnings, libraries log whole messages. Those hold what was typed into a page, which no pattern can mask.
fn is_discreet(event: &Metadata) -> bool {
    event.target().starts_with("tabscope") || *event.level() <= Level::WARN
}

/// Each write is one whole event, so no secret is split between two.
struct Masked<W>(W);

impl<W: Write> Write for Masked<W> {
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        self.0.write_all(tabscope_reply::Masker::default().show(&String::from_utf8_lossy(event).into()).as_bytes())?;
        Ok(event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
