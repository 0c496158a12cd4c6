use serde::Deserialize;
use tabscope_model::{Reveal, Untrusted};

const MAX_FRAMES: usize = 40;

/// A position in generated code. Lines and columns count from 0, as in the protocol.
#[derive(Clone, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(default)]
pub struct CallFrame {
    #[serde(rename = "functionName")]
    pub(crate) function: String,
    pub(crate) url: String,
    #[serde(rename = "lineNumber")]
    pub line: i64,
    #[serde(rename = "columnNumber")]
    pub column: i64,
    /// On the first frame of an async parent: what led from it to the frames above, such as `await`.
    #[serde(skip)]
    pub async_step: Option<String>,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StackTrace {
    description: Option<String>,
    call_frames: Vec<CallFrame>,
    parent: Option<Box<StackTrace>>,
}

impl StackTrace {
    pub fn flatten(self) -> Vec<CallFrame> {
        let (mut frames, mut next) = (Vec::new(), Some(self));
        while let Some(StackTrace { description, mut call_frames, parent }) = next {
            call_frames.retain(|frame| !frame.url.starts_with("tabscope:"));
            if let Some(first) = call_frames.first_mut().filter(|_| !frames.is_empty()) {
                first.async_step = Some(description.unwrap_or("async".into()));
            }
            frames.extend(call_frames.into_iter().take(MAX_FRAMES / 2));
            next = parent.map(|parent| *parent).filter(|_| frames.len() < MAX_FRAMES);
        }
        frames
    }
}

/// Without the URL, which may hold a secret.
impl std::fmt::Debug for CallFrame {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "CallFrame({}:{})", self.line, self.column)
    }
}

impl CallFrame {
    pub fn of(function: &Untrusted, url: &Untrusted, line: i64, column: i64) -> Self {
        Self { function: function.reveal().into(), ..Self::at(url.reveal().into(), line, column) }
    }

    pub fn has_url(&self) -> bool {
        !self.url.is_empty()
    }

    pub(crate) fn at(url: String, line: i64, column: i64) -> Self {
        Self { url, line, column, ..Self::default() }
    }

    /// `throw new Error()` is made and thrown a few columns apart.
    pub(crate) fn is_near(&self, other: &Self) -> bool {
        self.url == other.url && self.line == other.line && self.column.abs_diff(other.column) <= 8
    }

    /// Splits an error's `stack` property into its message and its frames.
    pub fn split_stack(stack: &str) -> (&str, Vec<Self>) {
        let (message, frames) = stack.split_at(stack.find("\n    at ").unwrap_or(stack.len()));
        (message, frames.lines().filter_map(Self::parse).take(MAX_FRAMES).collect())
    }

    /// `at name (url:1:2)` or `at url:1:2`.
    fn parse(line: &str) -> Option<Self> {
        let rest = line.trim().strip_prefix("at ")?;
        let (async_step, rest) = rest.strip_prefix("async ").map_or((None, rest), |rest| (Some("await".into()), rest));
        let (function, place) = rest.strip_suffix(')').and_then(|rest| rest.split_once(" (")).unwrap_or(("", rest));
        let mut parts = place.rsplitn(3, ':');
        let mut number = || Some(i64::from(parts.next()?.parse::<u32>().ok()?) - 1);
        let (column, line) = (number()?, number()?);
        let url = parts.next().filter(|url| *url != "<anonymous>" && !url.starts_with("tabscope:"))?;
        Some(Self { function: crate::clip(function, 200), url: crate::clip(url, 2000), line, column, async_step })
    }
}
