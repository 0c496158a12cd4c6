use crate::Done;
use crate::runtime::StackTrace;
use crate::schema::domain;

domain! {
    "Log"
    commands {
        Enable = "enable" {} -> Done;
    }
    events {
        EntryAdded = "entryAdded" { entry: LogEntry }
    }
    received {
        LogEntry {
            source: String,
            level: String,
            text: String,
            /// Milliseconds since 1970.
            timestamp: f64 = default,
            url: Option<String>,
            line_number: Option<i64>,
            stack_trace: Option<StackTrace>,
            network_request_id: Option<String>,
        }
    }
}
