use crate::Done;
use crate::schema::domain;

domain! {
    "Tracing"
    commands {
        End = "end" {} -> Done;
        Start = "start" { transfer_mode: &'static str, stream_format: &'static str, trace_config: TraceConfig } -> Done;
    }
    events {
        TracingComplete = "tracingComplete" { data_loss_occurred: bool, stream: Option<String> }
    }
    sent {
        TraceConfig {
            record_mode: &'static str,
            trace_buffer_size_in_kb: u64,
            included_categories: Vec<&'static str>,
            excluded_categories: Vec<&'static str>,
        }
    }
}
