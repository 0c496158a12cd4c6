//! Puts tasks, threads and layout shifts into words.

use crate::finding::{Finding, Part, finding};
use crate::format::count;
use crate::{Change, HotFunction, LongTask, OtherThread, Rendered, Share, Shift, ShiftCause, Work, format_ms};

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
pub(crate) fn layout_share(layout_ms: f64, whole_ms: f64) -> Finding {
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
