//! Text that holds a page's words, and so may hold a secret.

use std::borrow::Cow;

/// What is written in place of a secret.
pub const MASK: &str = "<redacted>";

/// Text that cannot be printed, cut or searched until the `reply` crate has masked it.
///
/// It has no `Display` and no `Deref`. Its methods only note what is to be done once it is masked. [`Reveal`] opens it,
/// and `tools` cannot name that trait, because it does not depend on this crate.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Untrusted(Node);

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Node {
    Text(String, Role),
    /// Written as base64.
    Binary(Vec<u8>),
    Joined(Vec<Untrusted>),
    Clipped(Box<Untrusted>, Box<Clip>),
    Styled(Box<Untrusted>, Style),
}

/// What is known of a text besides its characters.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Role {
    Plain,
    /// Structured content holds it as a value, not as a string.
    Json,
    /// A line of source code.
    Source,
    /// The body of a request, or a message that the page sent.
    Sent,
    /// The value of a stored entry or a field with this name, or with these names, one to a line.
    Field(Box<str>),
    /// The value of a variable with this name, which may be a piece that the code has cut from a secret.
    Variable(Box<str>),
    /// As `Variable`, but the name, which may be empty, does not show it to be harmless.
    Doubtful(Box<str>),
    /// What the page shows to anyone, so that none of its words is a secret.
    Public,
    /// One value of the header with this name.
    Header(Box<str>),
    /// The value of the cookie with this name.
    Cookie {
        name: Box<str>,
        is_http_only: bool,
    },
    /// Known to be a credential, whatever it looks like.
    Credential,
    /// What a password field holds.
    Password,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Clip {
    pub limit: usize,
    /// The limit is in characters, not in bytes.
    pub counts_characters: bool,
    /// What follows a cut; by default a count of the bytes left out.
    pub mark: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Style {
    /// In double quotes, as JSON writes a string.
    Quoted,
    /// A cell of a CSV row, in quotes if it needs them.
    CsvCell,
    /// As `CsvCell`, and in quotes unless it is one word, so that it cannot pass for a heading at the start of a line.
    FirstCsvCell,
    /// In double quotes if it could pass for a heading or a `uid=` line.
    LineStart,
    /// In double quotes unless it is a plain name.
    Name,
    /// With spaces percent-encoded, so that it is one word.
    Address,
    /// With the brackets of a mask percent-encoded, so that it is a valid URL.
    Url,
    /// With a backslash before what Markdown would take for a tag, a link, code or the edge of a cell.
    Markdown,
}

/// Opens untrusted text, for the crates that take it in and for the one that writes it out.
pub trait Reveal {
    /// Whole and unmasked, without clips or styles.
    fn reveal(&self) -> Cow<'_, str>;
    fn node(&self) -> &Node;
    fn with_role(text: impl Into<String>, role: Role) -> Self;
    fn binary(bytes: Vec<u8>) -> Self;
}

impl Reveal for Untrusted {
    fn reveal(&self) -> Cow<'_, str> {
        match &self.0 {
            Node::Text(text, _) => text.into(),
            Node::Binary(bytes) => String::from_utf8_lossy(bytes),
            Node::Joined(parts) => parts.iter().map(Self::reveal).collect::<String>().into(),
            Node::Clipped(inner, _) | Node::Styled(inner, _) => inner.reveal(),
        }
    }

    fn node(&self) -> &Node {
        &self.0
    }

    fn with_role(text: impl Into<String>, role: Role) -> Self {
        Self(Node::Text(text.into(), role))
    }

    fn binary(bytes: Vec<u8>) -> Self {
        Self(Node::Binary(bytes))
    }
}

impl Untrusted {
    pub fn join<T: Into<Self>>(parts: impl IntoIterator<Item = T>, separator: &str) -> Self {
        let mut all = Vec::new();
        for part in parts {
            all.extend((!all.is_empty() && !separator.is_empty()).then(|| separator.into()));
            all.push(part.into());
        }
        Self(Node::Joined(all))
    }

    /// At most `limit` bytes, with a count of what is left out.
    pub fn clip(&self, limit: usize) -> Self {
        self.clipped(Clip { limit, counts_characters: false, mark: None })
    }

    /// At most `limit` bytes, and `mark` if that is not all.
    pub fn clip_with(&self, limit: usize, mark: impl Into<String>) -> Self {
        self.clipped(Clip { limit, counts_characters: false, mark: Some(mark.into()) })
    }

    /// At most `limit` characters, and `mark` if that is not all.
    pub fn clip_characters(&self, limit: usize, mark: impl Into<String>) -> Self {
        self.clipped(Clip { limit, counts_characters: true, mark: Some(mark.into()) })
    }

    fn clipped(&self, clip: Clip) -> Self {
        if self.len() <= clip.limit {
            self.clone()
        } else {
            Self(Node::Clipped(Box::new(self.clone()), Box::new(clip)))
        }
    }

    /// As the value of a field with this label, which may tell that it is a secret.
    pub fn of_field(self, label: &str) -> Self {
        match self.0 {
            Node::Text(text, Role::Plain) => Self(Node::Text(text, Role::Field(label.into()))),
            other => Self(other),
        }
    }

    pub fn quoted(self) -> Self {
        self.styled(Style::Quoted)
    }

    pub fn styled(self, style: Style) -> Self {
        Self(Node::Styled(Box::new(self), style))
    }

    /// About how many bytes it takes when written. Masking changes that a little.
    pub fn len(&self) -> usize {
        const COUNT_MARK_BYTES: usize = 35;
        match &self.0 {
            Node::Text(text, _) => text.len(),
            Node::Binary(bytes) => bytes.len().div_ceil(3) * 4,
            Node::Joined(parts) => parts.iter().map(Self::len).sum(),
            Node::Clipped(inner, clip) => {
                inner.len().min(clip.limit) + clip.mark.as_ref().map_or(COUNT_MARK_BYTES, String::len)
            }
            Node::Styled(inner, Style::Quoted) => inner.len() + 2 + inner.escapes(usize::MAX),
            Node::Styled(inner, _) => inner.len(),
        }
    }

    /// How many of the first `limit` bytes take a backslash in quotes.
    fn escapes(&self, limit: usize) -> usize {
        match &self.0 {
            Node::Text(text, _) => text.bytes().take(limit).filter(|it| matches!(it, b'"' | b'\\' | ..b' ')).count(),
            Node::Binary(_) => 0,
            Node::Joined(parts) => parts.iter().map(|part| part.escapes(limit)).sum(),
            Node::Clipped(inner, clip) => inner.escapes(clip.limit.min(limit)),
            Node::Styled(inner, _) => inner.escapes(limit),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Itself, or `fallback` if it is empty.
    pub fn or(&self, fallback: &str) -> Self {
        if self.is_empty() { fallback.into() } else { self.clone() }
    }
}

impl Default for Untrusted {
    fn default() -> Self {
        String::new().into()
    }
}

impl std::fmt::Debug for Untrusted {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "Untrusted({} bytes)", self.len())
    }
}

/// Whoever can give the whole text knows it already.
impl PartialEq<str> for Untrusted {
    fn eq(&self, other: &str) -> bool {
        self.reveal() == other
    }
}

impl PartialEq<&str> for Untrusted {
    fn eq(&self, other: &&str) -> bool {
        self == *other
    }
}

impl From<String> for Untrusted {
    fn from(text: String) -> Self {
        Self(Node::Text(text, Role::Plain))
    }
}

impl From<&Self> for Untrusted {
    fn from(text: &Self) -> Self {
        text.clone()
    }
}

macro_rules! from_display {
    ($($source:ty),+) => {$(
        impl From<$source> for Untrusted {
            fn from(source: $source) -> Self {
                source.to_string().into()
            }
        }
    )+};
}
from_display!(&str, &String, Cow<'_, str>, std::fmt::Arguments<'_>, std::path::Display<'_>, u16, u32, u64, usize);

impl<T: Into<Self>> FromIterator<T> for Untrusted {
    fn from_iter<I: IntoIterator<Item = T>>(parts: I) -> Self {
        Self::join(parts, "")
    }
}
