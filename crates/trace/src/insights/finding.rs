//! One line of an insight, in parts, so that whoever shows it can treat the page's text as such.

use serde::Serialize;
use tabscope_model::Untrusted;

use super::count;
use crate::recording::network::Request;
use crate::{
    Change, Code, Element, HotFunction, LongTask, OtherThread, Rendered, Share, Shift, ShiftCause, Work, format_ms,
};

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

impl Share {
    fn brief(&self) -> Finding {
        let whose = self.code.package.clone().map_or_else(|| self.code.clone().into(), Part::Name);
        finding![format!("{} in ", format_ms(self.ms)), whose]
    }

    fn detail(&self, verb: &str) -> Finding {
        self.brief().and(verb, self.code.package.as_ref().map(|_| self.code.clone()))
    }
}

impl HotFunction {
    fn brief(&self) -> Finding {
        self.describe(1).listing(", with ", self.callees.first().map(Share::brief))
    }

    fn describe(&self, callers: usize) -> Finding {
        let start = finding![format!("{} in ", format_ms(self.ms)), self.code.clone()];
        self.callers.iter().take(callers).fold(start, |finding, caller| finding.and(", from ", Some(caller.clone())))
    }
}

impl Work {
    /// The main cause in one line, after `words`. Empty if no script ran for long.
    pub(crate) fn brief(&self, words: &str) -> Finding {
        let libraries = self.libraries.iter().take(2);
        let Some(function) = self.functions.first() else {
            let Some(first) = self.libraries.first() else { return finding![""] };
            let Some(Rendered { code, count: times }) = &self.rendered else {
                return finding![words].then(first.detail(", most in "));
            };
            let rendered = finding![words, code.clone(), format!(" rendered {}", count(*times as usize, "time"))];
            return rendered.listing(", with ", libraries.map(Share::brief));
        };
        finding![words]
            .then(function.brief())
            .listing("; besides, ", libraries.filter(|share| share.ms > function.ms / 2.0).map(Share::brief))
    }

    /// A line for each function and library.
    pub(crate) fn each_brief(&self) -> impl Iterator<Item = Finding> {
        self.functions.iter().map(HotFunction::brief).chain(self.libraries.iter().map(|it| it.detail(", most in ")))
    }

    /// Every function and library, at `depth`, to follow [`Self::brief`].
    pub(crate) fn details(&self, depth: usize) -> impl Iterator<Item = Finding> {
        let functions = self.functions.iter().flat_map(move |function| {
            let callees = function.callees.iter().map(move |share| share.detail(", entered at ").nested(depth + 1));
            std::iter::once(function.describe(usize::MAX).nested(depth)).chain(callees)
        });
        let library = move |share: &Share| share.detail(", not called by the app's code, most in ").nested(depth);
        // One function that calls nothing of note is all in the brief.
        let is_told = self.libraries.is_empty()
            && matches!(&self.functions[..], [it] if it.callees.is_empty() && it.callers.len() < 2);
        functions.chain(self.libraries.iter().map(library)).filter(move |_| !is_told)
    }
}

impl LongTask {
    /// The task with its main cause.
    pub fn describe(&self) -> Finding {
        finding![format!("{} at {}", format_ms(self.ms), format_ms(self.at_ms))]
            .then(layout_share(self.layout_ms, self.ms))
            .then(self.work.brief(": "))
            .and("; it handled input on ", self.element.clone())
    }
}

/// Empty unless it is a tenth of the whole.
pub(super) fn layout_share(layout_ms: f64, whole_ms: f64) -> Finding {
    let words =
        (layout_ms >= (whole_ms / 10.0).max(1.0)).then(|| format!(", {} of it style and layout", format_ms(layout_ms)));
    finding![words.unwrap_or_default()]
}

impl OtherThread {
    pub fn describe(&self) -> Finding {
        let ran = format!(" ran scripts for {}", format_ms(self.work.script_ms));
        finding![if self.is_worker { "Worker " } else { "Frame " }, Part::Url(self.url.clone()), ran]
            .then(self.work.brief(": "))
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
        Finding { depth: 0, is_key: false, parts: subject.into_iter().chain([what.into()]).collect() }
            .and(": ", self.url.clone().map(Part::Url))
            .and(", by ", self.code.clone())
    }
}
