//! Default settings leak no secret, hide no ordinary data and lose no work.

mod codes;
mod edits;
mod files;
mod folders;
mod learning;
mod masked_input;
mod masking;
mod passwords;
mod planted;
mod sweep;

use serde_json::{Value, json};

use crate::core::Tab;
use crate::support::*;

const MASK: &str = "<redacted>";

/// The console list after these statements.
fn console_after(statements: &str) -> String {
    let tab = Tab::with(&format!("<script>{statements}; console.log('done')</script>"));
    tab.listed("list_console_messages", "done")
}

fn script(function: &str) -> Value {
    json!({"function": function})
}
