//! What watchers say when the server crashes or is restarted.

use crate::entry::Lifecycle;
use crate::pattern::Pattern;

static CRASHED: Pattern = Pattern::new(
    r"(?x)^\[nodemon\]\ app\ crashed
    | ^Failed\ running\ '                               # node --watch
    | ^(?:\[[\d:]+\]\ )?Process\ Exit\ with\ Code:?\ [1-9]  # air",
);
static RESTARTING: Pattern = Pattern::new(
    r"(?x)^\[nodemon\]\ restarting\ (?:due\ to|child)
    | ^Restarting\ '                                    # node --watch
    | \[tsx\]\ .*(?:Restarting|Rerunning)
    | \[vite\]\ .*restarting\ server
    | Found\ a\ change\ in\ \S+\ Restarting\ the\ server    # Next
    | \*\ Detected\ change\ in\ .*,\ reloading$         # Flask
    | \.\w+\ changed,\ reloading\.$                     # Django
    | \ detected\ (?:file\ )?changes?\ in\ .*Reloading\.\.\.$   # uvicorn
    | \]\ Worker\ reloading:\ .*\ modified$             # gunicorn
    | ^(?:\[[\d:]+\]\ )?\S+\.(?:go|html|tmpl|tpl|templ)\ has\ changed$   # air
    | \ Restarting\ due\ to\ \d+\ class\ path\ change   # Spring",
);

pub fn read(line: &str) -> Option<Lifecycle> {
    let crashed = CRASHED.matches(line).then_some(Lifecycle::Crashed);
    crashed.or_else(|| RESTARTING.matches(line).then_some(Lifecycle::Restarting))
}
