//! A frame of a call stack.

use crate::{Reveal, Untrusted, clip};

/// Whether the URL is one that we give to a script of ours.
pub fn is_our_script(url: &str) -> bool {
    url.starts_with("tabscope:")
}

/// A position in generated code. Lines and columns count from 0, as in the protocol.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct CallFrame {
    pub function: Untrusted,
    pub url: Untrusted,
    /// Tells the versions of a script apart. Empty if only the URL is known.
    pub script_id: String,
    pub line: i64,
    pub column: i64,
    /// On the first frame of an async parent: what led from it to the frames above, such as `await`.
    pub async_step: Option<String>,
}

impl CallFrame {
    /// How many are kept of a stack in a log.
    pub const MAX_LOGGED: usize = 40;

    pub fn of(function: impl Into<Untrusted>, url: impl Into<Untrusted>, line: i64, column: i64) -> Self {
        Self { function: function.into(), url: url.into(), line, column, ..Self::default() }
    }

    pub fn has_url(&self) -> bool {
        !self.url.is_empty()
    }

    /// One list from a stack and its async parents, each with the step that led from it. Our own frames are left out.
    pub fn flatten(stacks: impl Iterator<Item = (Option<String>, Vec<Self>)>, limit: usize) -> Vec<Self> {
        let mut frames = Vec::new();
        for (step, mut own) in stacks {
            own.retain(|frame| !is_our_script(&frame.url.reveal()));
            if !frames.is_empty()
                && let Some(first) = own.first_mut()
            {
                first.async_step = Some(step.unwrap_or("async".into()));
            }
            frames.extend(own.into_iter().take(limit / 2));
            if frames.len() >= limit {
                break;
            }
        }
        frames
    }

    /// About how many bytes it takes in memory.
    pub(crate) fn size(&self) -> usize {
        self.url.len() + self.function.len() + size_of::<Self>()
    }

    /// `throw new Error()` is made and thrown a few columns apart.
    pub(crate) fn is_near(&self, other: &Self) -> bool {
        self.url == other.url && self.line == other.line && self.column.abs_diff(other.column) <= 8
    }

    /// Splits an error's `stack` property into its message and its frames.
    pub fn split_stack(stack: &str) -> (&str, Vec<Self>) {
        let (message, frames) = stack.split_at(stack.find("\n    at ").unwrap_or(stack.len()));
        (message, frames.lines().filter_map(Self::parse).take(Self::MAX_LOGGED).collect())
    }

    /// `at name (url:1:2)` or `at url:1:2`.
    fn parse(line: &str) -> Option<Self> {
        let rest = line.trim().strip_prefix("at ")?;
        let (async_step, rest) = rest.strip_prefix("async ").map_or((None, rest), |rest| (Some("await".into()), rest));
        let (function, place) = rest.strip_suffix(')').and_then(|rest| rest.split_once(" (")).unwrap_or(("", rest));
        let mut parts = place.rsplitn(3, ':');
        let mut number = || Some(i64::from(parts.next()?.parse::<u32>().ok()?) - 1);
        let (column, line) = (number()?, number()?);
        let url = parts.next().filter(|url| *url != "<anonymous>" && !is_our_script(url))?;
        Some(Self { async_step, ..Self::of(clip(function, 200), clip(url, 2000), line, column) })
    }
}
