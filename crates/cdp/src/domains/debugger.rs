use serde_json::Value;

use super::runtime::{RemoteObject, StackTrace};
use crate::Done;
use crate::schema::domain;

domain! {
    "Debugger"
    commands {
        Disable = "disable" {} -> Done;
        Enable = "enable" { max_scripts_cache_size: Option<u64> } -> Done;
        GetPossibleBreakpoints = "getPossibleBreakpoints" { start: Bound, end: Bound } -> PossibleBreakpoints;
        GetScriptSource = "getScriptSource" { script_id: String } -> ScriptSource;
        RemoveBreakpoint = "removeBreakpoint" { breakpoint_id: String } -> Done;
        Resume = "resume" {} -> Done;
        SetBlackboxPatterns = "setBlackboxPatterns" { patterns: Vec<String> } -> Done;
        SetBreakpointByUrl = "setBreakpointByUrl" {
            script_hash: String,
            line_number: u32,
            column_number: u32,
            condition: String,
        } -> Breakpoint;
        SetBreakpointOnFunctionCall = "setBreakpointOnFunctionCall" {
            object_id: String,
            condition: Option<String>,
        } -> Breakpoint;
        SetBreakpointsActive = "setBreakpointsActive" { active: bool } -> Done;
        SetPauseOnExceptions = "setPauseOnExceptions" { state: &'static str } -> Done;
        SetSkipAllPauses = "setSkipAllPauses" { skip: bool } -> Done;
    }
    events {
        Paused = "paused" {
            call_frames: Vec<PausedFrame>,
            reason: String,
            /// For an exception, the thrown value.
            data: Value = default,
            hit_breakpoints: Vec<String> = default,
            async_stack_trace: Option<StackTrace>,
        }
        Resumed = "resumed" {}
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
    sent {
        Bound { script_id: String, line_number: u32, column_number: u32 }
    }
    received {
        BreakLocation { line_number: u32, column_number: u32 = default }
        Breakpoint { breakpoint_id: String }
        Location { script_id: String, line_number: i64, column_number: i64 = default }
        PausedFrame { function_name: String, location: Location, scope_chain: Vec<Scope> }
        PossibleBreakpoints { locations: Vec<BreakLocation> }
        Scope { kind as "type": String, object: RemoteObject }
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
