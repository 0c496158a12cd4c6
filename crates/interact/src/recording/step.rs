//! What a person did, and what came of it.

use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use tabscope_model::{Fact, Untrusted};
use tabscope_page::snapshot::{Difference, Line};

/// What the recorder has heard, in the page's own words. Points and distances are in CSS pixels.
#[derive(Clone, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum UserInput {
    Click {
        button: String,
        modifiers: Vec<String>,
        count: u8,
        point: Option<(i32, i32)>,
    },
    Hover,
    DragBy {
        delta: (i32, i32),
    },
    DragTo,
    Fill(Entry),
    /// Into whatever has the focus.
    Type(Entry),
    Key {
        key: Untrusted,
        repeat: u16,
    },
    /// `until` is the text of what the person then used.
    Scroll {
        delta: (i32, i32),
        until: Option<Untrusted>,
    },
    /// A browser tells a file's name, and not its folder.
    Upload {
        names: Vec<Untrusted>,
    },
    #[serde(skip)]
    Open(Untrusted),
    #[serde(skip)]
    Back,
    #[serde(skip)]
    Forward,
    #[serde(skip)]
    Reload,
    #[serde(skip)]
    Answer {
        accepted: bool,
        text: Option<Entry>,
    },
    /// The person waited this long for the element to come.
    #[serde(skip)]
    Await(Duration),
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub value: Untrusted,
    /// What the field is for.
    pub label: Untrusted,
    pub is_secret: bool,
}

#[derive(Clone)]
pub struct RecordedStep {
    pub input: UserInput,
    /// What a tool takes for its element, the most lasting name first.
    pub names: Vec<Untrusted>,
    /// Likewise for the element on which a drag ended.
    pub other_names: Vec<Untrusted>,
    /// What happened from this step up to the next.
    pub facts: Vec<Fact>,
    pub changes: Vec<(Arc<Line>, Difference)>,
}
