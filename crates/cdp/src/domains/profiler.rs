use crate::Done;
use crate::schema::domain;

domain! {
    "Profiler"
    commands {
        Disable = "disable" {} -> Done;
        Enable = "enable" {} -> Done;
        StartPreciseCoverage = "startPreciseCoverage" { call_count: bool, detailed: bool } -> Done;
        StopPreciseCoverage = "stopPreciseCoverage" {} -> Done;
        TakePreciseCoverage = "takePreciseCoverage" {} -> Coverage;
    }
    received {
        Coverage { result: Vec<ScriptCoverage> }
        /// Offsets count UTF-16 units.
        CoverageRange { start_offset: u32, end_offset: u32, count: u64 }
        /// The first range is the whole function.
        FunctionCoverage { function_name: String, ranges: Vec<CoverageRange>, is_block_coverage: bool }
        ScriptCoverage { script_id: String, url: String, functions: Vec<FunctionCoverage> }
    }
}
