use std::path::PathBuf;

use crate::Done;
use crate::schema::domain;

domain! {
    "Browser"
    commands {
        Close = "close" {} -> Done;
        GetVersion = "getVersion" {} -> Version;
        GetWindowForTarget = "getWindowForTarget" { target_id: String } -> Window;
        SetContentsSize = "setContentsSize" { window_id: i64, width: u32, height: u32 } -> Done;
        SetDownloadBehavior = "setDownloadBehavior" {
            behavior: &'static str,
            browser_context_id: Option<String>,
            download_path: Option<String>,
            events_enabled: bool,
        } -> Done;
        SetPermission = "setPermission" {
            permission: Permission,
            setting: &'static str,
            origin: Option<String>,
            browser_context_id: Option<String>,
        } -> Done;
        SetWindowBounds = "setWindowBounds" { window_id: i64, bounds: NewBounds } -> Done;
    }
    events {
        DownloadWillBegin = "downloadWillBegin" { guid: String, frame_id: String, suggested_filename: String }
        DownloadProgress = "downloadProgress" { guid: String, state: String, file_path: Option<PathBuf> }
    }
    sent {
        NewBounds { window_state: &'static str }
        Permission { name: &'static str }
    }
    received {
        Bounds { window_state: String = default }
        Version { product: String, user_agent: String = default }
        Window { window_id: i64, bounds: Bounds = default }
    }
}
