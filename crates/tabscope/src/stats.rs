//! Usage statistics: counts in a local file, which hold nothing of what was browsed or typed.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tabscope_tools::{Options, Output};

use crate::settings::USAGE_STATISTICS;

const FORMAT: u32 = 1;
/// The extension of the file that holds the time of the last reset.
const RESET: &str = "reset";
const SAVE_DELAY: Duration = Duration::from_secs(2);
/// With the fixed sets of tools, arguments and buckets, this bounds the file.
const MAX_VALUES_PER_ARGUMENT: usize = 16;

pub fn enabled(options: &Options) -> bool {
    let set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    options.on(&USAGE_STATISTICS) && !set("CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS") && !set("CI")
}

pub fn path() -> Result<PathBuf> {
    Ok(dirs::data_local_dir().context("There is no home folder.")?.join("tabscope").join("usage.json"))
}

#[derive(Serialize, Deserialize)]
pub struct Usage {
    version: u32,
    pub tools: BTreeMap<String, ToolUsage>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ToolUsage {
    pub calls: u64,
    pub failures: u64,
    pub reply_bytes: u64,
    /// Calls by the upper bound of their bucket.
    latency_ms: BTreeMap<u64, u64>,
    /// Calls by argument and by what is kept of its value.
    arguments: BTreeMap<String, BTreeMap<String, u64>>,
}

impl ToolUsage {
    /// The bound in milliseconds within which this share of the calls ended.
    pub fn latency_within(&self, share: f64) -> u64 {
        let mut seen = 0.0;
        let reached = self.latency_ms.iter().find(|&(_, &calls)| {
            seen += calls as f64;
            seen >= self.calls as f64 * share
        });
        reached.map_or(0, |(&bound, _)| bound)
    }

    fn merge(&mut self, other: Self) {
        let add = |total: &mut u64, more: u64| *total = total.saturating_add(more);
        add(&mut self.calls, other.calls);
        add(&mut self.failures, other.failures);
        add(&mut self.reply_bytes, other.reply_bytes);
        for (bound, calls) in other.latency_ms {
            add(self.latency_ms.entry(bound).or_default(), calls);
        }
        for (argument, values) in other.arguments {
            let kept = self.arguments.entry(argument).or_default();
            for (value, calls) in values {
                let has_room = kept.len() < MAX_VALUES_PER_ARGUMENT || kept.contains_key(&value);
                add(kept.entry(if has_room { value } else { "other".into() }).or_default(), calls);
            }
        }
    }
}

impl Usage {
    pub fn read() -> Result<Self> {
        let path = path()?;
        let parse = || {
            let usage: Self = match fs::read(&path) {
                Err(error) if error.kind() == ErrorKind::NotFound => Self { version: FORMAT, tools: BTreeMap::new() },
                bytes => serde_json::from_slice(&bytes?)?,
            };
            ensure!(usage.version == FORMAT, "its format is version {}, not {FORMAT}", usage.version);
            Ok(usage)
        };
        parse().with_context(|| format!("Cannot read {} (`tabscope stats --reset` starts afresh)", path.display()))
    }

    /// Deletes the counts, and those that running processes have yet to save.
    pub fn reset() -> Result<()> {
        let path = path()?;
        let _turn = take_turn(&path)?;
        crate::private_file::replace(&path.with_extension(RESET), now().to_string().as_bytes())?;
        match fs::remove_file(&path) {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error.into()),
            _ => Ok(()),
        }
    }

    fn add_to_file(mut calls: Vec<Counted>) -> Result<()> {
        let path = path()?;
        let _turn = take_turn(&path)?;
        let reset_at = fs::read_to_string(path.with_extension(RESET)).ok().and_then(|time| time.parse().ok());
        // A time in the future comes from a clock that has been set back.
        calls.retain(|call| reset_at.is_none_or(|reset_at: u128| call.at > reset_at || reset_at > now()));
        if calls.is_empty() {
            return Ok(());
        }
        let mut usage = Self::read()?;
        for Counted { tool, counts, .. } in calls {
            usage.tools.entry(tool.to_owned()).or_default().merge(counts);
        }
        Ok(crate::private_file::replace(&path, &serde_json::to_vec(&usage)?)?)
    }
}

/// Several processes may share the file.
fn take_turn(path: &Path) -> Result<fs::File> {
    let turn = crate::private_file::open(&path.with_extension("lock"))?;
    turn.lock()?;
    Ok(turn)
}

fn now() -> u128 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_micros())
}

/// One call, until it is saved.
struct Counted {
    at: u128,
    tool: &'static str,
    counts: ToolUsage,
}

/// What is kept of one call's arguments.
pub struct Sample {
    tool: &'static str,
    arguments: Vec<(String, String)>,
}

impl Sample {
    /// Only names from the registry are kept: a made-up tool or argument name could be anything.
    pub fn of(tool: &str, arguments: &Map<String, Value>) -> Option<Self> {
        static SCHEMAS: LazyLock<HashMap<&str, Map<String, Value>>> = LazyLock::new(|| {
            tabscope_tools::catalogue().into_iter().rev().map(|tool| (tool.name, tool.schema)).collect()
        });
        let (&tool, schema) = SCHEMAS.get_key_value(tool)?;
        let kept = |(name, value): (&String, &Value)| {
            if name.to_lowercase().ends_with("id") {
                return None;
            }
            let declared = schema.get("properties")?.get(name)?;
            Some((name.clone(), keep(declared, value)?))
        };
        Some(Self { tool, arguments: arguments.iter().filter_map(kept).collect() })
    }
}

/// Goes by the declared type, so that text sent where a number or a choice belongs is never kept.
fn keep(declared: &Value, value: &Value) -> Option<String> {
    match (declared["type"].as_str()?, value) {
        ("string", Value::String(text)) => match declared["enum"].as_array() {
            Some(choices) => choices.contains(value).then(|| text.clone()),
            None => Some(format!("length<={}", bucket(text.chars().count() as u64).max(20))),
        },
        ("array", Value::Array(items)) => Some(format!("count={}", items.len())),
        ("boolean", Value::Bool(_)) | ("number" | "integer", Value::Number(_)) => Some(value.to_string()),
        _ => None,
    }
}

/// The first of 1, 2, 5, 10, 20, 50 and so on that is not below the amount.
fn bucket(amount: u64) -> u64 {
    let mut bounds = (0..9).flat_map(|power| [1, 2, 5].map(|step| step * 10_u64.pow(power)));
    bounds.find(|&bound| amount <= bound).unwrap_or(u64::MAX)
}

/// Counts in memory and saves a little later, off the path of the reply.
#[derive(Default)]
pub struct Recorder {
    unsaved: Mutex<Vec<Counted>>,
    saving: Mutex<()>,
}

impl Recorder {
    pub fn add(self: &Arc<Self>, sample: Sample, elapsed: Duration, output: &Output) {
        let call = ToolUsage {
            calls: 1,
            failures: output.is_error.into(),
            reply_bytes: output.text.len() as u64,
            latency_ms: [(bucket(elapsed.as_micros().div_ceil(1000) as u64), 1)].into(),
            arguments: sample.arguments.into_iter().map(|(name, kept)| (name, [(kept, 1)].into())).collect(),
        };
        let mut unsaved = self.unsaved.lock();
        if unsaved.is_empty() {
            let recorder = self.clone();
            tokio::spawn(async move {
                tokio::time::sleep(SAVE_DELAY).await;
                tokio::task::spawn_blocking(move || recorder.save());
            });
        }
        unsaved.push(Counted { at: now(), tool: sample.tool, counts: call });
    }

    pub fn save(&self) {
        // The save at exit waits for one that is under way.
        let _saving = self.saving.lock();
        let unsaved = std::mem::take(&mut *self.unsaved.lock());
        if !unsaved.is_empty()
            && let Err(error) = Usage::add_to_file(unsaved)
        {
            tracing::debug!("usage statistics were not saved: {error:#}");
        }
    }
}
