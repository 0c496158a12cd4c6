use crate::Done;
use crate::schema::domain;

domain! {
    "Performance"
    commands {
        Disable = "disable" {} -> Done;
        Enable = "enable" { time_domain: &'static str } -> Done;
        GetMetrics = "getMetrics" {} -> Metrics;
    }
    received {
        Metrics { metrics: Vec<Metric> }
        Metric { name: String, value: f64 }
    }
}
