//! What commands print: text for people, or JSON of one shape for scripts.

use std::io::{self, ErrorKind, Write};
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::Result;
use clap::Arg;
use indicatif::ProgressStyle;
use serde_json::{Map, Value, json};

use super::spelling;
use crate::settings::same_name;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Text,
    Json,
}

impl Format {
    pub fn arg() -> Arg {
        let arg = Arg::new("output-format").long("output-format").value_name("FORMAT").value_parser(["md", "json"]);
        arg.help("Print text, or one JSON object.")
    }

    /// Reads the flag ahead of the parser, since the parser's own errors must follow it too.
    pub fn asked_for(words: &[String]) -> Self {
        let mut format = Self::Text;
        for (at, word) in words.iter().enumerate().take_while(|(_, word)| *word != "--") {
            if let Some((name, value)) = word.strip_prefix("--").map(spelling::split)
                && same_name(name, "outputFormat")
            {
                let value = value.or(words.get(at + 1).map(String::as_str));
                format = if value == Some("json") { Self::Json } else { Self::Text };
            }
        }
        format
    }

    pub fn print(self, text: &str, data: Value) -> Result<()> {
        match (self, data) {
            (Self::Json, Value::Object(data)) => print(&envelope(text, false, data)),
            (Self::Json, _) => print(&envelope(text, false, Map::new())),
            (Self::Text, _) => print(text),
        }
    }

    pub fn print_failure(self, text: &str, mut data: Map<String, Value>) {
        // With no way left to report a failure, the exit code has to do.
        let _ = writeln!(io::stderr(), "{text}");
        if self == Self::Json {
            data.entry("errorMessage").or_insert_with(|| text.trim_start_matches("Error: ").into());
            let _ = print(&envelope(text, true, data));
        }
    }
}

fn envelope(text: &str, is_error: bool, data: Map<String, Value>) -> String {
    let mut object = json!({"isError": is_error, "text": text, "images": []});
    for (key, value) in data.into_iter().filter(|(key, _)| key != "isError" && key != "text") {
        object[key] = value;
    }
    object.to_string()
}

/// Prints a line. A reader that has had enough, such as `head`, is no failure.
pub fn print(text: &str) -> Result<()> {
    match io::stdout().write_all(format!("{}\n", text.trim_end_matches('\n')).as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Appears on stderr with the first report, if that is a terminal, and goes when dropped.
#[derive(Default)]
pub struct ProgressBar(OnceLock<indicatif::ProgressBar>);

impl ProgressBar {
    pub fn show(&self, done: f64, total: Option<f64>, message: String) {
        const STEPS: u64 = 1000;
        let bar = self.0.get_or_init(|| {
            let bar = indicatif::ProgressBar::new(STEPS).with_finish(indicatif::ProgressFinish::AndClear);
            bar.enable_steady_tick(Duration::from_millis(100));
            bar
        });
        let template =
            if total.is_some() { "{bar:24} {percent:>3}% {wide_msg}" } else { "{spinner} {elapsed} {wide_msg}" };
        if let Ok(style) = ProgressStyle::with_template(template) {
            bar.set_style(style);
        }
        bar.set_position(total.map_or(0, |total| (done / total * STEPS as f64) as u64));
        bar.set_message(message);
    }
}
