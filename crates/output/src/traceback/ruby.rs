//! Ruby's backtraces, as the interpreter, Rails, Sinatra, Rack and Puma print them.

use super::common::{self, Fit, Link, Place, Traceback, exception_in};
use crate::pattern::Pattern;

/// An uncaught exception, whose first frame stands before its message.
pub static START: Pattern = Pattern::new(
    r"^(?<file>\S.*?):(?<line>\d+):in [`'](?<function>[^']*)': (?<message>.*?)(?: \((?<class>[A-Z][\w:]*)\))?$",
);
/// With an arrow, Rails names the line that sent a query.
pub static FRAME: Pattern =
    Pattern::new(r"^\s*(?:from )?(?<file>[^\s↳].*?):(?<line>\d+)(?::in [`'](?<function>[^']*)'|:in [\w.#:]+)$");
/// Rails names a template's line without a method.
pub static TEMPLATE: Pattern = Pattern::new(r"^(?<file>app/\S+):(?<line>\d+)$");
static CAUSE: Pattern = Pattern::new(r"^(?:Caused by|Information for cause): (.*)");
/// The forms of Rails, Sinatra, Puma and Rack.
static HEADLINE: Pattern = Pattern::new(
    r"(?:^|\d - |#<)(?<class>[A-Z][\w:]*)(?: \((?<rails>.*)\):?| - (?<sinatra>.*):|: (?<puma>.*)>|: (?<rack>.*?)(?: \([A-Z][\w:]*\))?)$",
);
/// Rails shortens a gem's path to its name and version.
static LIBRARY: Pattern =
    Pattern::new(r"^<internal:|/gems/|/lib/ruby/|/rubygems|/vendor/bundle/|^[\w-]+ \([\w.-]+\) |^/usr/(?:local/)?bin/");

pub fn is_library(file: &str) -> bool {
    LIBRARY.matches(file)
}

pub fn fit(line: &str, place: &Place) -> Fit {
    if START.matches(line) {
        // The interpreter prints a cause right after the frames, in the same form.
        return Fit::yes_if(place.is_adjacent && place.last.starts_with('\t'));
    }
    let is_cut = line.starts_with("\t ... ");
    if FRAME.matches(line) || TEMPLATE.matches(line) || CAUSE.matches(line) || is_cut {
        return Fit::Yes;
    }
    let is_in_message = !FRAME.matches(place.last) && !TEMPLATE.matches(place.last);
    if is_in_message && (common::is_underline(line) || line.starts_with("Did you mean?")) {
        return Fit::Yes;
    }
    Fit::perhaps_if(is_in_message && !place.is_new_message)
}

pub fn read(lines: &[&str]) -> Traceback {
    let (mut chain, mut link) = (Vec::new(), Link::default());
    for line in lines {
        if let Some(found) = START.captures(line) {
            let parts = ["class", "message"].map(|name| found.name(name).map(|part| part.as_str()));
            let summary = Some(parts.into_iter().flatten().collect::<Vec<_>>().join(": "));
            let frames = common::frame(&found, |_, file| is_library(file)).into_iter().collect();
            chain.push(std::mem::replace(&mut link, Link { summary, frames }));
        } else if let Some(found) = FRAME.captures(line).or_else(|| TEMPLATE.captures(line)) {
            link.frames.extend(common::frame(&found, |_, file| is_library(file)));
        } else if let Some(cause) = CAUSE.group(line) {
            // Rails names the causes before the first frames too, and again before their own.
            if !link.frames.is_empty() {
                chain.push(std::mem::take(&mut link));
            }
            link.summary = headline(cause);
        } else if link.summary.is_none() && link.frames.is_empty() {
            link.summary = headline(line).or_else(|| exception_in(line).map(String::from));
        }
    }
    chain.push(link);
    Traceback::of(chain.into_iter().rev())
}

fn headline(line: &str) -> Option<String> {
    let found = HEADLINE.captures(line)?;
    Some(found.iter().skip(1).flatten().map(|part| part.as_str()).collect::<Vec<_>>().join(": "))
}
