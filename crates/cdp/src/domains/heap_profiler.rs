use crate::Done;
use crate::schema::domain;

domain! {
    "HeapProfiler"
    commands {
        CollectGarbage = "collectGarbage" {} -> Done;
        Disable = "disable" {} -> Done;
        Enable = "enable" {} -> Done;
        StartTrackingHeapObjects = "startTrackingHeapObjects" { track_allocations: bool } -> Done;
        StopTrackingHeapObjects = "stopTrackingHeapObjects" { report_progress: bool } -> Done;
        TakeHeapSnapshot = "takeHeapSnapshot" { report_progress: bool } -> Done;
    }
    events {
        AddHeapSnapshotChunk = "addHeapSnapshotChunk" { chunk: String }
        ReportHeapSnapshotProgress = "reportHeapSnapshotProgress" { done: f64, total: f64 }
    }
}
