//! Why a line of the source has no place for a breakpoint.

use tabscope_reply::{Untrusted, phrase};
use tabscope_source::LineError;

/// The end of a sentence, without its full stop.
pub fn line_error(error: &LineError) -> Untrusted {
    match error {
        LineError::Ambiguous(one, other) => phrase!("it could be any of {}, {}; give more of the path", one, other),
        LineError::Compiled => {
            "that module is compiled and has no source map; set webpack's devtool to eval-source-map".into()
        }
        LineError::WrongMap { path, url } => {
            phrase!("the source map is wrong about {}; name a line of the script itself, as in {}:1", path, url)
        }
        LineError::OnServer(path) => phrase!("that code of {} runs on the server", path),
        LineError::LeftOut { path, line } => {
            phrase!(
                "the function at line {line} of {} is not in the page's script: it is unused, or runs on the server",
                path
            )
        }
        LineError::TooShort { path, lines } => phrase!("{} has only {lines} lines", path),
        LineError::NoCode { path, line } => {
            phrase!("no statement or call begins on line {line} of {}; name a line where one does", path)
        }
    }
}
