//! One line of an outline. Its words leave only as untrusted text.

use std::sync::Arc;

use compact_str::CompactString;
use tabscope_model::{Reveal, Role, Untrusted, phrase};

use crate::NodeId;

const MAX_URL_BYTES: usize = 300;
/// Stands for any password, so that a change does not tell of its length.
pub(crate) const BULLET: char = '•';

/// A state has no value.
pub(crate) type Attribute = (&'static str, Option<String>);

/// The same for as long as a line is about the same node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Key {
    pub document: u64,
    pub node: NodeId,
    /// Not 0 for text that a style rule puts beside the node's content, and for a notice in place of that content.
    pub part: u8,
}

#[derive(Clone, Default)]
pub struct Line {
    pub key: Key,
    /// The element that the node is, or is in.
    pub element: NodeId,
    /// Empty for text.
    pub role: &'static str,
    pub(crate) name: String,
    /// In the order of their names, which is the order that scripts know from chrome-devtools-mcp.
    pub(crate) attributes: Vec<Attribute>,
    /// It takes clicks or input.
    pub interactive: bool,
    pub children: Vec<Arc<Line>>,
    /// The page gave it no name, so this one may change without the element becoming another.
    pub(crate) is_name_made_up: bool,
    /// The page keeps it from assistive technology, as it does copies and what lies behind a menu.
    pub is_muted: bool,
    /// The box that it lies in, as the lines of one run of text do.
    pub(crate) block: NodeId,
    /// The paragraph that it flows in.
    pub(crate) flow: NodeId,
    /// No space parts it from the line before.
    pub(crate) is_glued: bool,
    pub(crate) row: Option<Arc<Row>>,
    /// For a field, this is about its value; for text, about its name.
    pub(crate) secrecy: Option<Secrecy>,
}

#[derive(Clone)]
pub(crate) enum Secrecy {
    Password,
    /// It may be a secret, going by this label.
    Labelled(Arc<str>),
}

impl Line {
    /// Stands for a frame that could not be read.
    pub fn unavailable(document: u64, why: &str) -> Arc<Self> {
        let (key, attributes) = (Key { document, ..Key::default() }, vec![("unavailable", Some(why.into()))]);
        Arc::new(Self { key, role: "RootWebArea", attributes, ..Self::default() })
    }

    /// For a node that has no line in the outline.
    pub fn unlisted(document: u64, node: NodeId) -> Arc<Self> {
        let key = Key { document, node, part: 0 };
        Arc::new(Self { key, element: node, is_name_made_up: true, ..Self::default() })
    }

    pub fn is_text(&self) -> bool {
        self.role.is_empty()
    }

    pub fn name(&self) -> Untrusted {
        if self.is_text() { self.content(&self.name) } else { (&self.name).into() }
    }

    /// The name as it is, for lookups, which tell nothing of a line that they do not match.
    pub fn plain_name(&self) -> &str {
        &self.name
    }

    /// Role and name, in the form that is taken in place of a uid.
    pub fn label(&self) -> Untrusted {
        label(self.role, self.name())
    }

    /// As [`Self::label`], but a line without a name goes by the first words within it.
    pub fn summary(&self) -> Untrusted {
        let named = self.lines().take(20).map(|(line, _)| line).find(|line| !line.name.is_empty());
        match named {
            _ if !self.name.is_empty() => self.label(),
            Some(inner) => phrase!("{} with {}", self.role, label("", inner.name())),
            None => self.role.into(),
        }
    }

    pub fn attributes(&self) -> impl Iterator<Item = (&'static str, Option<Untrusted>)> {
        let typed = |name: &str, value: &String| match name {
            "value" => self.content(value),
            "url" => Untrusted::from(value).clip(MAX_URL_BYTES),
            _ => value.into(),
        };
        self.attributes.iter().map(move |(name, value)| (*name, value.as_ref().map(|value| typed(name, value))))
    }

    pub fn has_attribute(&self, name: &str) -> bool {
        self.attribute(name).is_some()
    }

    pub fn value(&self) -> Option<Untrusted> {
        self.attribute("value").map(|value| self.content(value))
    }

    /// Itself and its descendants in reading order, each with its depth below this one.
    pub fn lines(&self) -> impl Iterator<Item = (&Self, usize)> {
        [(self, 0)].into_iter().chain(self.descendants().map(|(line, depth)| (&**line, depth)))
    }

    pub fn descendants(&self) -> impl Iterator<Item = (&Arc<Self>, usize)> {
        let mut levels = vec![self.children.iter()];
        std::iter::from_fn(move || {
            loop {
                if let Some(line) = levels.last_mut()?.next() {
                    let depth = levels.len();
                    levels.extend((!line.children.is_empty()).then(|| line.children.iter()));
                    return Some((line, depth));
                }
                levels.pop();
            }
        })
    }

    /// Each run of children that reads as one sentence, such as text with a link in it, and that sentence.
    pub fn sentences(&self) -> impl Iterator<Item = (&[Arc<Self>], Untrusted)> {
        let runs = self.children.chunk_by(|a, b| a.flow == b.flow && a.flow != 0);
        runs.filter(|run| run.len() > 1 && run.iter().all(|line| line.secrecy.is_none())).map(|run| {
            let words = run.iter().flat_map(|line| [if line.is_glued { "" } else { " " }, &line.name]);
            (run, words.collect::<String>().trim_start().into())
        })
    }

    pub(crate) fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| *key == name).map(|(_, value)| value.as_deref().unwrap_or_default())
    }

    /// It has no words that a person reads.
    pub(crate) fn is_picture(&self) -> bool {
        match self.role {
            "image" => true,
            "generic" => self.is_name_made_up && self.children.is_empty(),
            _ => self.is_text() && !self.name.contains(char::is_alphanumeric),
        }
    }

    pub(crate) fn is_or_holds_control(&self) -> bool {
        self.interactive || self.children.iter().any(|child| child.is_or_holds_control())
    }

    fn content(&self, text: &str) -> Untrusted {
        guarded(text, self.secrecy.as_ref())
    }
}

pub(crate) fn guarded(text: &str, secrecy: Option<&Secrecy>) -> Untrusted {
    let role = match secrecy {
        Some(Secrecy::Password) => Role::Password,
        Some(Secrecy::Labelled(label)) => Role::Field((**label).into()),
        None => Role::Plain,
    };
    Untrusted::with_role(text, role)
}

impl Secrecy {
    /// A settings page shows a key as text after its label.
    pub fn of_text_after<'a>(label: impl FnOnce() -> &'a str, text: &str) -> Option<Self> {
        const MAX_LABEL_BYTES: usize = 40;
        let is_word = || text.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_".contains(&it));
        let label = (text.len() >= 20 && is_word() && text.contains(|it: char| it.is_ascii_digit())).then(label)?;
        let is_label =
            label.len() <= MAX_LABEL_BYTES && label.chars().all(|it| it.is_alphabetic() || " :".contains(it));
        is_label.then(|| Self::Labelled(label.into()))
    }
}

pub fn label(role: &str, name: impl Into<Untrusted>) -> Untrusted {
    let space = if role.is_empty() { "" } else { " " };
    phrase!("{role}{space}{}", name.into().clip(200).quoted())
}

/// What tells a control's row from the others.
pub(crate) struct Row {
    pub texts: Vec<CompactString>,
    /// The row is just a box, and no box beside it has been seen to have the same control.
    pub is_guess: bool,
}
