//! The code that logs a caller's expression at a place of a script.

use std::collections::HashSet;

use super::{Reach, Script};
use crate::{FileLine, Position, words};

/// How far away a use of a variable may be, to tell its name in the generated code.
const RENAME_REACH: Reach = Reach::Lines(200);

impl Script {
    /// The condition of a breakpoint for `line`, which is never true. It gives the values of the expression, which has
    /// the original names of the variables, to the function `log`, or else what it threw to `log_error`.
    pub fn logging_condition(
        &self,
        position: Position,
        line: &FileLine,
        expression: &str,
        [log, log_error]: [&str; 2],
    ) -> String {
        let mentioned: HashSet<_> = words(expression).collect();
        let mut renamed = self.variables_near(position, RENAME_REACH);
        renamed.retain(|it| it.name != it.generated && it.name != "this" && mentioned.contains(&*it.name));
        // A name that the map gives may not be in scope, and the expression may mean a property by it.
        let argument = |generated: &str| format!("typeof {generated} === 'undefined' ? undefined : {generated}");
        let (names, values): (Vec<_>, Vec<_>) = renamed.iter().map(|it| (&*it.name, argument(&it.generated))).unzip();
        let label = serde_json::Value::from(format!("Logpoint {}:{} threw", line.file, line.line()));
        format!(
            "(() => {{ try {{ (({}) => {log}({expression}\n))({}) }} catch (error) {{ {log_error}({label}, String(error)) }} return false }})()",
            names.join(", "),
            values.join(", "),
        )
    }
}
