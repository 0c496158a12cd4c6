//! The tools that the replies of others point to.

pub const TAKE: &str = "take_heapsnapshot";
pub const SUMMARY: &str = "get_heapsnapshot_summary";
pub const DETAILS: &str = "get_heapsnapshot_details";
pub const QUERY: &str = "query_heapsnapshot_objects";
pub const RETAINING_PATHS: &str = "get_heapsnapshot_retaining_paths";
pub const COMPARE: &str = "compare_heapsnapshots";
