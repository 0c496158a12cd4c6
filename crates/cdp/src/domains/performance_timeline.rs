use crate::Done;
use crate::schema::domain;

domain! {
    "PerformanceTimeline"
    commands {
        /// An empty list switches the events off.
        Enable = "enable" { event_types: Vec<&'static str> } -> Done;
    }
    events {
        TimelineEventAdded = "timelineEventAdded" {}
    }
}
