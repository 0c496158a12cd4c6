//! The arguments of the events that analysis reads, under Chrome's names.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::event::{Event, parse};

/// Declares structs whose fields may all be missing, since they come and go between Chrome versions.
macro_rules! arguments {
    ($($name:ident { $($(#[$attribute:meta])* $field:ident: $kind:ty),* $(,)? })*) => {$(
        #[derive(Clone, Debug, Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub struct $name { $($(#[$attribute])* pub $field: $kind),* }
    )*};
}

/// Most events wrap their arguments in `data`, and some give their frame beside it.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Wrapped<T> {
    #[serde(alias = "context", alias = "endData")]
    pub data: T,
    pub frame: String,
}

/// V8 and Blink give no line as -1, and the profiler counts from 0 where stack traces count from 1.
pub type Line = i64;
pub type Stack = Option<Vec<CallFrame>>;

arguments! {
    Named { name: String }
    CallFrame { script_id: serde_json::Value, function_name: String, url: String, line_number: Option<Line>, column_number: Option<Line> }
    TracingStarted { frames: Option<Vec<Frame>> }
    Frame {
        frame: String,
        url: String,
        parent: Option<String>,
        process_id: Option<u32>,
        is_in_primary_main_frame: Option<bool>,
    }
    NavigationStart {
        navigation_id: String,
        #[serde(rename = "documentLoaderURL")] url: String,
        is_loading_main_frame: bool,
        is_outermost_main_frame: Option<bool>,
    }
    SoftNavigation {
        #[serde(rename = "URL")] url: String,
        performance_timeline_navigation_id: u64,
        first_contentful_paint: f64,
    }
    Paint {
        navigation_id: String,
        performance_timeline_navigation_id: u64,
        candidate_index: u64,
        node_id: u64,
        node_name: String,
        loading_attr: String,
    }
    ImageCandidate { #[serde(rename = "DOMNodeId")] node_id: u64, image_url: String }
    Node {
        frame: String,
        #[serde(alias = "node_id")] node_id: u64,
        node_name: String,
        reason: String,
        stack_trace: Stack,
        url: String,
        content: String,
        disposition: String,
        composite_failed: u64,
        unsupported_properties: Vec<String>,
    }
    PaintImage {
        frame: String,
        node_id: u64,
        node_name: String,
        url: String,
        width: f64,
        height: f64,
        src_width: f64,
        src_height: f64,
        #[serde(rename = "isCSS")] is_css: bool,
        is_picture: bool,
        srcset_attribute: String,
    }
    Worker { frame: String, url: String, worker_thread_id: u32 }
    LayerTree { frame: String, layer_tree_id: u64 }
    Dispatch { #[serde(rename = "type")] kind: String }
    Timer { timer_id: u64, timeout: f64, stack_trace: Stack }
    TimeStamp { message: String, track: String, color: String }
    UserTiming { detail: String }
    Viewport { dpr: Option<f64> }
    Commit { frame: String, #[serde(rename = "is_mobile_optimized")] is_mobile_optimized: bool }
    FontLoad { id: u64, display: String }
    DomStats { frame: String, total_elements: u64, max_depth: Option<Extreme>, max_children: Option<Extreme> }
    Extreme { node_id: u64, node_name: String, #[serde(alias = "depth", alias = "numChildren")] count: u64 }
    Reflow { begin_data: ReflowStart, element_count: u32 }
    ReflowStart { frame: String, dirty_objects: u32, stack_trace: Stack }
    EventTiming {
        #[serde(rename = "type")] kind: String,
        frame: String,
        node_id: u64,
        interaction_id: u64,
        duration: f64,
        time_stamp: f64,
        processing_start: f64,
        processing_end: f64,
    }
    SendRequest {
        request_id: String,
        frame: String,
        url: String,
        priority: String,
        resource_type: String,
        render_blocking: String,
        fetch_priority_hint: String,
        is_link_preload: bool,
        initiator: Option<Initiator>,
        stack_trace: Stack,
    }
    Initiator { #[serde(rename = "type")] kind: String, url: String, fetch_type: String }
    Response {
        request_id: String,
        status_code: i64,
        mime_type: String,
        protocol: String,
        from_service_worker: bool,
        response_time: f64,
        headers: Option<Vec<Header>>,
        timing: Option<Timing>,
    }
    Header { name: String, value: String }
    Timing {
        request_time: f64,
        dns_start: f64,
        connect_start: f64,
        connect_end: f64,
        send_start: f64,
        send_end: f64,
        receive_headers_start: Option<f64>,
        receive_headers_end: f64,
    }
    Finish { request_id: String, finish_time: f64, encoded_data_length: f64, decoded_body_length: f64 }
    Profile { start_time: Option<f64>, cpu_profile: ProfileChunk, time_deltas: Vec<f64>, lines: Vec<u32>, columns: Vec<u32> }
    ProfileChunk { nodes: Vec<ProfileNode>, samples: Vec<u32> }
    ProfileNode { id: u32, parent: Option<u32>, children: Vec<u32>, call_frame: CallFrame }
    Script { script_id: u64, url: String, source_map_url: String, source_text: Option<String>, split_index: u32, split_count: u32 }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct LayoutShift {
    pub had_recent_input: bool,
    pub weighted_score_delta: f64,
    pub impacted_nodes: Option<Vec<ImpactedNode>>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct ImpactedNode {
    pub node_id: u64,
    /// Left, top, width and height.
    pub old_rect: [f64; 4],
    pub new_rect: [f64; 4],
}

#[derive(Deserialize)]
pub struct SelectorStats {
    pub selector_stats: SelectorTimings,
}

#[derive(Deserialize)]
pub struct SelectorTimings {
    pub selector_timings: Option<Vec<SelectorTiming>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct SelectorTiming {
    pub selector: String,
    #[serde(rename = "elapsed (us)")]
    pub elapsed: f64,
    pub match_attempts: f64,
    pub match_count: f64,
}

/// The arguments within an event's `data`.
pub(crate) fn data<T: DeserializeOwned + Default>(event: &Event<'_>) -> Option<T> {
    parse::<Wrapped<T>>(event.args).map(|wrapped| wrapped.data)
}
