//! One element of a mirror.

use std::borrow::Cow;

use compact_str::CompactString;
use rustc_hash::FxHashMap;
use serde::Deserialize;

/// Given by the page's script, and never 0.
pub type NodeId = u32;

bitflags::bitflags! {
    /// `LOOK` in the browser crate's `js/mirror/look.js`.
    #[derive(Clone, Copy, Default, PartialEq)]
    pub(crate) struct Look: u32 {
        /// It has no box, and neither has anything in it.
        const UNRENDERED = 1 << 0;
        /// By `visibility`, which a descendant can undo.
        const HIDDEN = 1 << 1;
        const BLOCK = 1 << 2;
        const INLINE_BOX = 1 << 3;
        const HIDES_CONTENT = 1 << 4;
        const TRANSPARENT = 1 << 5;
        const POINTER = 1 << 6;
        const PREFORMATTED = 1 << 7;
        const UPPERCASE = 1 << 8;
        const LOWERCASE = 1 << 9;
        const CAPITALIZED = 1 << 10;
        const ABSOLUTE = 1 << 11;
        const FIXED = 1 << 12;
        const POSITIONED = 1 << 13;
        const ICON_FONT = 1 << 17;
        /// To a pixel or less, as text for screen readers is.
        const CLIPPED_AWAY = 1 << 18;
        /// It clips its content, and has no height or no width.
        const COLLAPSED = 1 << 19;
        const OFF_SCREEN = 1 << 20;
        const EMPTY = 1 << 21;
        const CHECKED = 1 << 22;
        const MIXED = 1 << 23;
        const INVALID = 1 << 24;
        /// A field that holds a password, which the mirror is not told.
        const PASSWORD = 1 << 25;
        const MODAL = 1 << 26;
        const CLOSED_HOST = 1 << 27;
        /// A custom element that has been defined.
        const CUSTOM = 1 << 28;
        const HOST = 1 << 29;
        /// Its own text has no size, or is indented out of sight.
        const HIDES_TEXT = 1 << 30;
    }
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct Details {
    pub before: Option<String>,
    pub after: Option<String>,
    pub value: Option<String>,
    /// For an SVG `<use>`, the `<title>` of what it draws.
    pub copied_title: Option<String>,
    pub control: Option<NodeId>,
    pub labelled_by: Vec<NodeId>,
    pub described_by: Vec<NodeId>,
    pub top: Option<f64>,
    pub shape: Option<Shape>,
}

#[derive(Deserialize)]
pub(crate) struct Shape {
    pub colour: Vec<u8>,
    pub x: f64,
    pub y: f64,
}

/// A text node if it has text, else an element.
#[derive(Deserialize)]
pub(crate) struct Child(pub NodeId, #[serde(default)] pub Option<CompactString>);

#[derive(Default)]
pub(crate) struct Element {
    pub tag: CompactString,
    pub attributes: Vec<(CompactString, CompactString)>,
    /// What the browser says of a custom element that sets its ARIA properties from within.
    pub implied: Vec<(CompactString, CompactString)>,
    pub children: Vec<Child>,
    pub parent: NodeId,
    pub look: Look,
    pub details: Option<Box<Details>>,
    /// It has a listener for presses.
    pub listens: bool,
}

static NO_DETAILS: Details = Details {
    before: None,
    after: None,
    value: None,
    copied_title: None,
    control: None,
    labelled_by: Vec::new(),
    described_by: Vec::new(),
    top: None,
    shape: None,
};

/// Stands for a space that must not be trimmed, until a line is finished.
pub(crate) const KEPT_SPACE: char = '\u{a0}';

impl Element {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().chain(&self.implied).find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn has(&self, name: &str) -> bool {
        self.attribute(name).is_some()
    }

    /// The attribute, unless it is blank.
    pub fn words(&self, name: &str) -> Option<&str> {
        self.attribute(name).map(str::trim).filter(|words| !words.is_empty())
    }

    pub fn is_true(&self, name: &str) -> bool {
        self.words(name).is_some_and(|value| value.eq_ignore_ascii_case("true"))
    }

    pub fn is(&self, any: Look) -> bool {
        self.look.intersects(any)
    }

    pub fn details(&self) -> &Details {
        self.details.as_deref().unwrap_or(&NO_DETAILS)
    }

    pub fn child_elements(&self) -> impl DoubleEndedIterator<Item = NodeId> {
        self.children.iter().filter(|child| child.1.is_none()).map(|child| child.0)
    }

    /// The type of an `<input>` in lower case, and empty for any other element.
    pub fn input_type(&self) -> CompactString {
        if self.tag == "input" {
            CompactString::from(self.words("type").unwrap_or("text")).to_ascii_lowercase()
        } else {
            "".into()
        }
    }

    pub fn is_field(&self) -> bool {
        matches!(self.tag.as_str(), "input" | "select" | "textarea")
    }

    pub fn is_labelled(&self) -> bool {
        self.words("aria-label").is_some() || !self.details().labelled_by.is_empty()
    }

    /// Kept from assistive technology on purpose.
    pub fn is_muted(&self) -> bool {
        self.is_true("aria-hidden") || self.has("inert")
    }

    /// Whether editing is switched on or off at this element.
    pub fn editing(&self) -> Option<bool> {
        self.attribute("contenteditable").filter(|it| *it != "inherit").map(|it| !it.eq_ignore_ascii_case("false"))
    }

    /// One of its texts as it is drawn: in its case, with its spaces, and without the glyphs of an icon font.
    pub fn drawn<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let is_plain = text.bytes().all(|it| it.is_ascii_graphic() || it == b' ') && !text.contains("  ");
        let mut text = Cow::from(text);
        if self.is(Look::PREFORMATTED) {
            text = text.replace(' ', "\u{a0}").chars().filter(|it| !is_glyph(*it)).collect();
        } else if !is_plain {
            let mut letters: Vec<_> = text.chars().filter(|it| !is_glyph(*it)).collect();
            letters.iter_mut().filter(|it| it.is_ascii_whitespace()).for_each(|space| *space = ' ');
            letters.dedup_by(|a, b| (*a, *b) == (' ', ' '));
            text = letters.into_iter().collect();
        }
        if self.is(Look::UPPERCASE) {
            text.to_uppercase().into()
        } else if self.is(Look::LOWERCASE) {
            text.to_lowercase().into()
        } else if self.is(Look::CAPITALIZED) {
            text.split_inclusive(|it: char| it.is_whitespace() || it == '-').map(capitalized).collect()
        } else {
            text
        }
    }
}

fn capitalized(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Of the private use areas, where icon fonts keep their pictures, or without any picture at all.
fn is_glyph(letter: char) -> bool {
    matches!(letter, '\u{e000}'..='\u{f8ff}' | '\u{f0000}'..='\u{10ffff}' | '\u{200b}' | '\u{feff}' | '\u{ad}')
}

/// On one line, with single spaces and no glyphs.
pub(crate) fn squeezed(text: &str) -> String {
    let mut all = String::with_capacity(text.len());
    for word in text.split_whitespace().filter(|word| !word.chars().all(is_glyph)) {
        all.extend((!all.is_empty()).then_some(' '));
        all.extend(word.chars().filter(|it| !is_glyph(*it)));
    }
    all
}

/// What has been made of each child frame, by its `<iframe>`.
pub type Frames<T> = FxHashMap<NodeId, T>;
