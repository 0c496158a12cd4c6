use serde_json::Value;

use crate::Done;
use crate::schema::domain;

domain! {
    "Target"
    commands {
        ActivateTarget = "activateTarget" { target_id: String } -> Done;
        AttachToTarget = "attachToTarget" { target_id: String, flatten: bool } -> Attached;
        CloseTarget = "closeTarget" { target_id: String } -> Done;
        CreateBrowserContext = "createBrowserContext" { dispose_on_detach: bool } -> CreatedContext;
        CreateTarget = "createTarget" {
            url: String,
            browser_context_id: Option<String>,
            background: bool,
        } -> CreatedTarget;
        DetachFromTarget = "detachFromTarget" { session_id: String } -> Done;
        DisposeBrowserContext = "disposeBrowserContext" { browser_context_id: String } -> Done;
        GetBrowserContexts = "getBrowserContexts" {} -> BrowserContexts;
        GetDevToolsTarget = "getDevToolsTarget" { target_id: String } -> DevToolsTarget;
        GetTargetInfo = "getTargetInfo" { target_id: String } -> Described;
        GetTargets = "getTargets" { filter: Option<Vec<FilterEntry>> } -> Targets;
        SetAutoAttach = "setAutoAttach" {
            auto_attach: bool,
            wait_for_debugger_on_start: bool,
            flatten: bool,
            filter: Vec<FilterEntry>,
        } -> Done;
        SetDiscoverTargets = "setDiscoverTargets" { discover: bool } -> Done;
    }
    events {
        AttachedToTarget = "attachedToTarget" {
            session_id: String,
            target_info: TargetInfo,
            waiting_for_debugger: bool,
        }
        DetachedFromTarget = "detachedFromTarget" { session_id: String }
        TargetCreated = "targetCreated" { target_info: TargetInfo }
        TargetDestroyed = "targetDestroyed" { target_id: String }
        TargetInfoChanged = "targetInfoChanged" { target_info: TargetInfo }
    }
    sent {
        FilterEntry { kind as "type": &'static str }
    }
    received {
        Attached { session_id: String }
        BrowserContexts { browser_context_ids: Vec<String> }
        CreatedContext { browser_context_id: String }
        CreatedTarget { target_id: String }
        Described { target_info: TargetInfo }
        DevToolsTarget { target_id: Option<String> }
        TargetInfo {
            target_id: String,
            kind as "type": String,
            subtype: Option<String>,
            title: String,
            url: String,
            opener_id: Option<String>,
            can_access_opener: bool = default,
            parent_frame_id: Option<String>,
            browser_context_id: String = default,
            /// The protocol does not describe it.
            embedder_data: Value = default,
        }
        Targets { target_infos: Vec<TargetInfo> }
    }
}

impl SetAutoAttach {
    /// Attaches to each new target of these kinds, which waits until it is resumed.
    pub fn paused(kinds: &[&'static str]) -> Self {
        let filter = kinds.iter().map(|&kind| FilterEntry { kind }).collect();
        Self { auto_attach: true, wait_for_debugger_on_start: true, flatten: true, filter }
    }
}

impl TargetInfo {
    /// A worker that belongs to an origin rather than to one page.
    pub fn is_shared_worker(&self) -> bool {
        matches!(self.kind.as_str(), "service_worker" | "shared_worker")
    }

    /// For a tab: whether it is the front one of its window, if the browser tells.
    pub fn is_active_tab(&self) -> Option<bool> {
        self.embedder_data["tabActive"].as_bool()
    }
}
