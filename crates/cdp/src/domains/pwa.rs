use crate::Done;
use crate::schema::domain;

domain! {
    "PWA"
    commands {
        ChangeAppUserSettings = "changeAppUserSettings" { manifest_id: String, display_mode: String } -> Done;
        GetOsAppState = "getOsAppState" { manifest_id: String } -> OsAppState;
        Install = "install" { manifest_id: String, install_url_or_bundle_url: String } -> Done;
        Launch = "launch" { manifest_id: String, url: Option<String> } -> Launched;
        Uninstall = "uninstall" { manifest_id: String } -> Done;
    }
    received {
        FileHandler { action: String, accepts: Vec<FileHandlerAccept>, display_name: String }
        FileHandlerAccept { media_type: String, file_extensions: Vec<String> }
        Launched { target_id: String }
        OsAppState { badge_count: u64, file_handlers: Vec<FileHandler> }
    }
}
