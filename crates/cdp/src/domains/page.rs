use crate::Done;
use crate::schema::domain;

domain! {
    "Page"
    commands {
        AddScriptToEvaluateOnNewDocument = "addScriptToEvaluateOnNewDocument" {
            source: String,
            world_name: Option<String>,
            run_immediately: bool,
        } -> AddedScript;
        CaptureScreenshot = "captureScreenshot" {
            format: String,
            quality: Option<u8>,
            clip: Option<Clip>,
            capture_beyond_viewport: bool,
            optimize_for_speed: bool,
        } -> Screenshot;
        Close = "close" {} -> Done;
        CreateIsolatedWorld = "createIsolatedWorld" { frame_id: String, world_name: String } -> IsolatedWorld;
        Enable = "enable" {} -> Done;
        GetFrameTree = "getFrameTree" {} -> Frames;
        GetLayoutMetrics = "getLayoutMetrics" {} -> LayoutMetrics;
        GetNavigationHistory = "getNavigationHistory" {} -> NavigationHistory;
        GetResourceContent = "getResourceContent" { frame_id: String, url: String } -> ResourceContent;
        HandleJavaScriptDialog = "handleJavaScriptDialog" { accept: bool, prompt_text: Option<String> } -> Done;
        Navigate = "navigate" { url: String, frame_id: Option<String> } -> NavigationStart;
        NavigateToHistoryEntry = "navigateToHistoryEntry" { entry_id: i64 } -> Done;
        PrintToPdf = "printToPDF" {
            print_background: bool,
            prefer_css_page_size as "preferCSSPageSize": bool,
            transfer_mode: &'static str,
        } -> Printed;
        Reload = "reload" { ignore_cache: bool } -> Done;
        RemoveScriptToEvaluateOnNewDocument = "removeScriptToEvaluateOnNewDocument" { identifier: String } -> Done;
        ScreencastFrameAck = "screencastFrameAck" { session_id: i64 } -> Done;
        SetInterceptFileChooserDialog = "setInterceptFileChooserDialog" { enabled: bool } -> Done;
        SetPrerenderingAllowed = "setPrerenderingAllowed" { is_allowed: bool } -> Done;
        StartScreenRecording = "startScreenRecording" {
            max_width: u32,
            max_height: u32,
            frame_rate: Option<u32>,
        } -> ScreenRecording;
        StartScreencast = "startScreencast" { format: &'static str, quality: u8 } -> Done;
        StopLoading = "stopLoading" {} -> Done;
        StopScreenRecording = "stopScreenRecording" {} -> Done;
        StopScreencast = "stopScreencast" {} -> Done;
    }
    events {
        DomContentEventFired = "domContentEventFired" {}
        DownloadWillBegin = "downloadWillBegin" {}
        FileChooserOpened = "fileChooserOpened" { mode: String, backend_node_id: Option<i64> }
        FrameAttached = "frameAttached" { frame_id: String, parent_frame_id: String }
        FrameDetached = "frameDetached" { frame_id: String, reason: String = default }
        FrameNavigated = "frameNavigated" { frame: Frame, kind as "type": String = default }
        FrameRequestedNavigation = "frameRequestedNavigation" { frame_id: String, url: String, disposition: String }
        FrameStartedNavigating = "frameStartedNavigating" { frame_id: String, url: String, navigation_type: String = default }
        FrameStoppedLoading = "frameStoppedLoading" { frame_id: String }
        JavascriptDialogClosed = "javascriptDialogClosed" { result: bool, user_input: String = default }
        JavascriptDialogOpening = "javascriptDialogOpening" {
            kind as "type": String,
            url: String = default,
            message: String,
            default_prompt: String = default,
        }
        LoadEventFired = "loadEventFired" {}
        NavigatedWithinDocument = "navigatedWithinDocument" { frame_id: String, url: String, navigation_type: String = default }
        ScreencastFrame = "screencastFrame" { data: String, session_id: i64 }
    }
    sent {
        Clip { x: f64, y: f64, width: f64, height: f64, scale: f64 }
    }
    received {
        AddedScript { identifier: String }
        Frame {
            id: String,
            parent_id: Option<String>,
            loader_id: String,
            url: String,
            url_fragment: String = default,
            domain_and_registry: String = default,
            unreachable_url: Option<String>,
        }
        FrameTree { frame: Frame, child_frames: Vec<FrameTree> = default }
        Frames { frame_tree: FrameTree }
        IsolatedWorld { execution_context_id: i64 }
        LayoutMetrics { visual_viewport: VisualViewport, css_visual_viewport: VisualViewport, css_layout_viewport: LayoutViewport }
        LayoutViewport { page_x: f64, page_y: f64 }
        NavigationEntry { id: i64, url: String, transition_type: String }
        NavigationHistory { current_index: usize, entries: Vec<NavigationEntry> }
        NavigationStart {
            /// Given, without an error, once a new document is ready to commit.
            loader_id: Option<String>,
            error_text: Option<String>,
            is_download: bool = default,
        }
        ScreenRecording { stream: String }
        Printed { stream: Option<String> }
        ResourceContent { content: String, base64_encoded: bool }
        Screenshot { data: String }
        VisualViewport { client_width: f64, zoom: Option<f64> }
    }
}
