//! Go's panics, in which each frame has a line for its function and one for its file.

use super::common::{self, Fit, Place, Traceback};
use crate::entry::Frame;
use crate::pattern::Pattern;

pub static START: Pattern = Pattern::new(
    r"^(?:panic|fatal error): |\bhttp2?: panic serving |\bpanic recovered:$|^goroutine \d+ .*\]:$|^runtime: goroutine stack exceeds",
);
pub static POSITION: Pattern = Pattern::new(
    r"^\t(?<file>\S.*\.(?:go|s)):(?<line>\d+)(?: \+0x[0-9a-f]+)?(?: fp=.*)?$|^(?<gin>\S.*\.(?:go|s)):(?<ginline>\d+) \(0x[0-9a-f]+\)$",
);
static GOROUTINE: Pattern = Pattern::new(r"^goroutine \d+ .*\]:$");
static OTHER: Pattern =
    Pattern::new(r"^(?:\[signal |exit status \d+$|\tpanic: |\t[\w.()*]+: |\.\.\.\d* ?\w* ?frames elided)");
static FUNCTION: Pattern = Pattern::new(r"^(?:created by )?(\S+?)(?:\([^()]*\))?(?: in goroutine \d+)?$");
static MESSAGE: Pattern =
    Pattern::new(r"^\t?(?:panic: |(fatal error: ))(.*?)(?: \[recovered.*\])?$|panic serving \S+ (.*)");
static DEPENDENCY: Pattern = Pattern::new(r"/pkg/mod/|(?:^|/)vendor/|@v\d+\.\d+\.\d+[^/]*/|^_cgo_|^_testmain\.go");
/// GOROOT can be anywhere, so the standard library is known by its packages.
static STANDARD: Pattern = Pattern::new(
    r"(?x)(?:^|/src/)(?:archive|bufio|bytes|compress|container|context|crypto|database/sql|encoding|errors|fmt|hash|html
      |image|internal|io|iter|log|maps|math|mime|net|os|path|reflect|regexp|runtime|slices|sort|strconv|strings|sync
      |syscall|testing|text|time|unicode)/",
);

pub fn fit(line: &str, place: &Place) -> Fit {
    let is_after_frames = POSITION.matches(place.last);
    if place.last.starts_with("exit status ") {
        Fit::No
    } else if POSITION.matches(line) || GOROUTINE.matches(line) || OTHER.matches(line) {
        Fit::Yes
    } else if START.matches(line) {
        Fit::yes_if(place.last.starts_with("runtime: "))
    } else if is_after_frames {
        Fit::perhaps_if(place.is_adjacent && FUNCTION.matches(line))
    } else {
        Fit::perhaps_if(!place.is_new_message)
    }
}

pub fn read(lines: &[&str]) -> Traceback {
    // The goroutine that panicked comes first.
    let start = lines.iter().position(|line| GOROUTINE.matches(line)).map_or(0, |at| at + 1);
    let end = lines[start..].iter().position(|line| GOROUTINE.matches(line)).map_or(lines.len(), |at| start + at);
    let mut frames: Vec<_> = (start..end).filter_map(|at| frame(lines, at)).collect();
    // What lies above the panic is the code that recovered from it.
    if let Some(at) = frames.iter().rposition(|frame| frame.function == "panic") {
        frames.drain(..=at);
    }
    Traceback { summary: summary(lines), frames }
}

fn summary(lines: &[&str]) -> Option<String> {
    if let Some(found) = lines.iter().find_map(|line| MESSAGE.captures(line)) {
        let message = found.get(2).or(found.get(3))?.as_str();
        return Some(format!("{}{message}", found.get(1).map_or("panic: ", |kind| kind.as_str())));
    }
    // Gin prints the request, and then the message right before the frames.
    let first = lines.iter().position(|line| POSITION.matches(line))?;
    let message = lines.get(first.checked_sub(1)?).filter(|_| lines[0].ends_with("panic recovered:"))?;
    Some(format!("panic: {message}"))
}

fn frame(lines: &[&str], at: usize) -> Option<Frame> {
    let found = POSITION.captures(lines[at])?;
    if let (Some(file), Some(line)) = (found.name("gin"), found.name("ginline")) {
        let function =
            lines.get(at + 1).and_then(|next| next.strip_prefix('\t')?.split_once(": ")).map_or("", |it| it.0);
        let (file, line) = (file.as_str(), line.as_str().parse().ok()?);
        let is_library = DEPENDENCY.matches(file) || STANDARD.matches(file);
        return Some(Frame { function: function.into(), file: file.into(), line, column: None, is_library });
    }
    let function = FUNCTION.group(lines[at.checked_sub(1)?]).unwrap_or_default();
    // An app may have a folder such as `src/internal`, but its functions then bear the name of its module.
    let is_standard = function == "panic" || STANDARD.matches(&function.replacen('.', "/", 1));
    let frame = common::frame(&found, |_, file| DEPENDENCY.matches(file) || is_standard && STANDARD.matches(file))?;
    Some(Frame { function: function.into(), ..frame })
}
