use std::path::PathBuf;

use crate::Done;
use crate::schema::domain;

domain! {
    "Extensions"
    commands {
        GetExtensions = "getExtensions" {} -> Extensions;
        LoadUnpacked = "loadUnpacked" { path: String } -> Loaded;
        TriggerAction = "triggerAction" { id: String, target_id: String } -> Done;
        Uninstall = "uninstall" { id: String } -> Done;
    }
    received {
        ExtensionInfo { id: String, name: String, version: String, path: PathBuf, enabled: bool }
        Extensions { extensions: Vec<ExtensionInfo> }
        Loaded { id: String }
    }
}
