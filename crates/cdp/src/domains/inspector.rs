use crate::Done;
use crate::schema::domain;

domain! {
    "Inspector"
    commands {
        Enable = "enable" {} -> Done;
    }
    events {
        TargetCrashed = "targetCrashed" {}
        TargetReloadedAfterCrash = "targetReloadedAfterCrash" {}
    }
}
