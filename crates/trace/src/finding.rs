//! One line of an insight, in parts, so that whoever shows it can treat the page's text as such.

use serde::Serialize;
use tabscope_model::Untrusted;

use crate::recording::network::Request;
use crate::{Code, Element};

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    /// How far it is nested under the findings before it.
    pub depth: usize,
    /// A summary shows it beside the first.
    pub is_key: bool,
    pub parts: Vec<Part>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Part {
    /// Our own words and numbers.
    Words(String),
    /// Text that came from the page or its server.
    Quoted(Untrusted),
    /// The name of a package, a component or a property.
    Name(Untrusted),
    Url(Untrusted),
    Element(Element),
    Code(Code),
}

/// Builds a [`Finding`] from anything that converts into a [`Part`].
macro_rules! finding {
    ($($part:expr),+ $(,)?) => {
        $crate::Finding { depth: 0, is_key: false, parts: vec![$($crate::Part::from($part)),+] }
    };
}
pub(crate) use finding;

impl Finding {
    pub(crate) fn nested(self, depth: usize) -> Self {
        Self { depth, ..self }
    }

    pub(crate) fn key(self, is_key: bool) -> Self {
        Self { is_key, ..self }
    }

    /// Appends `words` and the `parts` as a list, if there are any.
    pub(crate) fn listing(self, words: &str, parts: impl IntoIterator<Item = Self>) -> Self {
        let separators = std::iter::once(words).chain(std::iter::repeat(", "));
        separators.zip(parts).fold(self, |all, (before, part)| all.then(finding![before]).then(part))
    }

    /// Appends `words` and `part`, if there is a part.
    pub(crate) fn and(mut self, words: &str, part: Option<impl Into<Part>>) -> Self {
        self.parts.extend(part.into_iter().flat_map(|part| [words.into(), part.into()]));
        self
    }

    pub(crate) fn then(mut self, other: Self) -> Self {
        self.parts.extend(other.parts);
        self
    }
}

impl From<&str> for Part {
    fn from(words: &str) -> Self {
        Self::Words(words.into())
    }
}

impl From<String> for Part {
    fn from(words: String) -> Self {
        Self::Words(words)
    }
}

impl From<&Request> for Part {
    fn from(request: &Request) -> Self {
        Self::Url(request.url().into())
    }
}

impl From<Element> for Part {
    fn from(element: Element) -> Self {
        Self::Element(element)
    }
}

impl From<Code> for Part {
    fn from(code: Code) -> Self {
        Self::Code(code)
    }
}
