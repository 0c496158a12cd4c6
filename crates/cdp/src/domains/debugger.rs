use crate::Done;
use crate::schema::domain;

domain! {
    "Debugger"
    commands {
        Disable = "disable" {} -> Done;
        Enable = "enable" { max_scripts_cache_size: Option<u64> } -> Done;
        GetScriptSource = "getScriptSource" { script_id: String } -> ScriptSource;
        RemoveBreakpoint = "removeBreakpoint" { breakpoint_id: String } -> Done;
        Resume = "resume" {} -> Done;
        SetBreakpointByUrl = "setBreakpointByUrl" {
            script_hash: String,
            line_number: u32,
            column_number: u32,
            condition: String,
        } -> PlacedBreakpoint;
        SetBreakpointOnFunctionCall = "setBreakpointOnFunctionCall" {
            object_id: String,
            condition: Option<String>,
        } -> Breakpoint;
        SetBreakpointsActive = "setBreakpointsActive" { active: bool } -> Done;
        SetSkipAllPauses = "setSkipAllPauses" { skip: bool } -> Done;
    }
    events {
        Paused = "paused" {}
        ScriptFailedToParse = "scriptFailedToParse" {
            script_id: String,
            url: String,
            start_line: u32,
            start_column: u32,
            end_line: u32,
            hash: String,
            source_map_url as "sourceMapURL": String = default,
            has_source_url as "hasSourceURL": bool = default,
        }
        ScriptParsed = "scriptParsed" {
            script_id: String,
            url: String,
            start_line: u32,
            start_column: u32,
            end_line: u32,
            hash: String,
            source_map_url as "sourceMapURL": String = default,
            has_source_url as "hasSourceURL": bool = default,
        }
    }
    received {
        Breakpoint { breakpoint_id: String }
        Location { line_number: i64, column_number: Option<i64> }
        PlacedBreakpoint { breakpoint_id: String, locations: Vec<Location> }
        ScriptSource { script_source: String }
    }
}

/// A script that failed to parse has a place and a text like any other.
impl From<ScriptFailedToParse> for ScriptParsed {
    fn from(script: ScriptFailedToParse) -> Self {
        let ScriptFailedToParse {
            script_id,
            url,
            start_line,
            start_column,
            end_line,
            hash,
            source_map_url,
            has_source_url,
        } = script;
        Self { script_id, url, start_line, start_column, end_line, hash, source_map_url, has_source_url }
    }
}
