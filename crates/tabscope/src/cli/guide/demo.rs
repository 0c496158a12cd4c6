//! `tabscope guide demo`: a bundled app, served on loopback, and its tour.

use anyhow::Result;
use axum::Router;
use axum::response::Html;
use clap::ArgMatches;
use tokio::net::TcpListener;

use super::tour::Tour;
use crate::host;

const APP: &str = include_str!("demo/app.html");
const TOUR: &str = include_str!("demo/tour.json");

pub fn run(matches: &ArgMatches) -> Result<()> {
    let runtime = host::runtime()?;
    let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0"))?;
    let mut tour: Tour = serde_json::from_str(TOUR)?;
    tour.url = Some(format!("http://{}/", listener.local_addr()?));
    runtime.spawn(async { axum::serve(listener, Router::new().fallback(async || Html(APP))).await });
    tour.run(matches, None)
}
