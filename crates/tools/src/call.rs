//! What a front end hands over with each call.

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::{Map, Value};
use tokio_util::sync::CancellationToken;

/// A call's place in the order of arrival. Dropping it gives the place up.
pub struct Ticket(pub(crate) tabscope_chrome::Turn);

pub struct Call {
    pub ticket: Ticket,
    pub name: String,
    pub arguments: Map<String, Value>,
    pub cancel: CancellationToken,
    pub caller: Caller,
}

#[derive(Default, Clone)]
pub struct Caller {
    pub progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
    pub folders: Folders,
    /// Tools that are off by default may be called. Those that were switched off may not.
    pub all_categories: bool,
    /// It will not read the structured data, which costs more to make than the text.
    pub text_only: bool,
}

/// What a caller adds to the folders that file tools reach.
#[derive(Default, Clone)]
pub struct Folders {
    /// Relative paths start here.
    pub cwd: Option<PathBuf>,
    /// File tools may reach `cwd`.
    pub cwd_is_root: bool,
    /// The client's roots.
    pub roots: Vec<PathBuf>,
    /// Real paths of files and folders that the person has allowed.
    pub allowed: Vec<PathBuf>,
}

pub struct Progress {
    /// Greater in each report of a call.
    pub done: f64,
    pub total: Option<f64>,
    pub message: String,
}
