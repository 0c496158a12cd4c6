//! One line of an insight, in parts, so that whoever shows it can treat the page's text as such.

use serde::Serialize;
use tabscope_model::Untrusted;

use crate::recording::network::Request;
use crate::{Change, Code, Element, HotFunction, LongTask, Shift, ShiftCause, format_ms};

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    /// How far it is nested under the findings before it.
    pub depth: usize,
    pub parts: Vec<Part>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Part {
    /// Our own words and numbers.
    Words(String),
    /// Text that came from the page or its server.
    Quoted(Untrusted),
    Url(Untrusted),
    Element(Element),
    Code(Code),
}

/// Builds a [`Finding`] from anything that converts into a [`Part`].
macro_rules! finding {
    ($($part:expr),+ $(,)?) => {
        $crate::Finding { depth: 0, parts: vec![$($crate::Part::from($part)),+] }
    };
}
pub(crate) use finding;

impl Finding {
    pub(crate) fn nested(self, depth: usize) -> Self {
        Self { depth, ..self }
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

impl HotFunction {
    pub(crate) fn describe(&self) -> Finding {
        let start = finding![format!("{} in ", format_ms(self.self_ms)), self.code.clone()];
        self.callers.iter().fold(start, |finding, caller| finding.and(", from ", Some(caller.clone())))
    }
}

impl LongTask {
    /// The task with its hottest function.
    pub fn describe(&self) -> Finding {
        let mut finding = finding![format!("{} at {}", format_ms(self.ms), format_ms(self.at_ms))]
            .and(", handling input on ", self.element.clone())
            .and(
                ", ",
                (self.layout_ms >= self.ms / 10.0)
                    .then(|| format!("{} of it style and layout", format_ms(self.layout_ms))),
            );
        for (rank, function) in self.functions.iter().enumerate() {
            let words = format!("{}{} in ", if rank == 0 { ": " } else { ", " }, format_ms(function.self_ms));
            finding = finding.and(&words, Some(function.code.clone()));
        }
        finding
    }
}

impl Shift {
    /// What moved and what pushed it, then the rest that moved or changed.
    pub(crate) fn describe(&self) -> Vec<Finding> {
        let mut moves = self.moved.iter().map(|moved| {
            let sideways = moved.right_px.abs() > moved.down_px.abs();
            let (distance, names) =
                if sideways { (moved.right_px, ["right", "left"]) } else { (moved.down_px, ["down", "up"]) };
            let how_far = format!("{:.0} px {}", distance.abs(), names[usize::from(distance < 0.0)]);
            finding![moved.element.clone(), " moved"].and(" ", (distance != 0.0).then_some(how_far))
        });
        let mut causes = self.causes.iter().map(ShiftCause::describe);
        let mut first = finding![format!("{:.3} at {}: ", self.score, format_ms(self.at_ms))]
            .then(moves.next().unwrap_or_else(|| finding!["content moved"]));
        first = first.then(
            causes
                .next()
                .map_or_else(|| finding!["; the trace shows no cause"], |cause| finding![" when "].then(cause)),
        );
        let others = moves.chain(causes.map(|cause| finding!["In the same frame, "].then(cause)));
        std::iter::once(first).chain(others.map(|finding| finding.nested(1))).collect()
    }
}

impl ShiftCause {
    fn describe(&self) -> Finding {
        let what = match self.change {
            Change::UnsizedImage => " loaded without a width and height",
            Change::WebFont => "a web font replaced its fallback",
            Change::Animated => " was animated with a property that affects layout",
            Change::Restyled => " changed size or style",
            Change::Inserted => " was added",
            Change::Removed => " was removed",
            Change::Content => " got new content",
        };
        let subject =
            self.element.clone().map(Part::from).or((self.change != Change::WebFont).then(|| "a node".into()));
        Finding { depth: 0, parts: subject.into_iter().chain([what.into()]).collect() }
            .and(": ", self.url.clone().map(Part::Url))
            .and(", by ", self.code.clone())
    }
}
