use serde_json::Value;

use crate::Done;
use crate::schema::domain;

domain! {
    "Audits"
    commands {
        Enable = "enable" {} -> Done;
    }
    events {
        IssueAdded = "issueAdded" { issue: Issue }
    }
    received {
        Issue {
            code: String,
            /// An object with one key, whose value differs for each code and is shown as it comes.
            details: Value,
        }
    }
}
