//! The labels that a runner of several commands puts before each line.

use crate::pattern::Pattern;

static PREFIX: Pattern = Pattern::new(
    r"(?x)^(?:
        (?:\d\d:\d\d:\d\d\ )?([A-Za-z][\w.-]*)\ +\|     # docker compose and foreman
      | \[(\d{1,2}|[A-Za-z][\w:@/.-]*)\ *\]             # concurrently
      | ([a-z@][\w@/.-]*:[a-z][\w:-]*):                 # turbo
      | ([a-z.][\w/.-]*\ (?:dev|start|serve|watch)[\w:-]*):   # pnpm
    )(?:\ |$)",
);
/// These look like labels, but are a logger's own words.
static OWN_WORD: Pattern = Pattern::new(
    r"(?i)^(?:trace|debug|info|notice|warn|warning|error|err|fatal|critical|nodemon|vite|tsx|cause|errors|recovery|\w+_error)$",
);

/// The label of a line, and where the command's own text starts. Runners may be nested.
pub fn split(line: &str) -> (String, usize) {
    let (mut label, mut start) = (String::new(), 0);
    for _ in 0..3 {
        let Some(found) = PREFIX.captures(&line[start..]) else { break };
        let mut groups = found.iter().flatten().map(|group| group.as_str());
        let (Some(whole), Some(name)) = (groups.next(), groups.next()) else { break };
        if OWN_WORD.matches(name) {
            break;
        }
        label.extend([name, " "]);
        start += whole.len();
    }
    (label, start)
}
