//! A `timestamp` here is in seconds on the browser's monotonic clock, and a `wall_time` in seconds since 1970.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::Done;
use crate::runtime::StackTrace;
use crate::schema::domain;

/// A header that came several times has its values on separate lines.
pub type Headers = BTreeMap<String, String>;

domain! {
    "Network"
    commands {
        ClearBrowserCache = "clearBrowserCache" {} -> Done;
        ConfigureDurableMessages = "configureDurableMessages" {
            max_total_buffer_size: u64,
            max_resource_buffer_size: u64,
        } -> Done;
        DeleteCookies = "deleteCookies" {
            name: String,
            domain: String,
            path: String,
            partition_key: Option<Value>,
        } -> Done;
        Disable = "disable" {} -> Done;
        EmulateNetworkConditions = "emulateNetworkConditions" {
            offline: bool,
            latency: f64,
            download_throughput: f64,
            upload_throughput: f64,
        } -> Done;
        EmulateNetworkConditionsByRule = "emulateNetworkConditionsByRule" {
            matched_network_conditions: Vec<NetworkConditions>,
        } -> Done;
        Enable = "enable" {
            max_total_buffer_size: u64,
            max_resource_buffer_size: u64,
            max_post_data_size: u64,
        } -> Done;
        GetAllCookies = "getAllCookies" {} -> Cookies;
        GetCookies = "getCookies" { urls: Option<Vec<String>> } -> Cookies;
        GetRequestPostData = "getRequestPostData" { request_id: String } -> PostData;
        GetResponseBody = "getResponseBody" { request_id: String } -> ResponseBody;
        LoadNetworkResource = "loadNetworkResource" {
            frame_id: Option<String>,
            url: String,
            options: LoadOptions,
        } -> LoadedResource;
        OverrideNetworkState = "overrideNetworkState" {
            offline: bool,
            latency: f64,
            download_throughput: f64,
            upload_throughput: f64,
        } -> Done;
        SetBypassServiceWorker = "setBypassServiceWorker" { bypass: bool } -> Done;
        SetCacheDisabled = "setCacheDisabled" { cache_disabled: bool } -> Done;
        SetCookie = "setCookie" {
            name: String,
            value: String,
            url: String,
            domain: Option<String>,
            path: String,
            secure: bool,
            http_only: bool,
            same_site: Option<String>,
            expires: Option<f64>,
            partition_key: Option<Value>,
        } -> Done;
        SetExtraHttpHeaders = "setExtraHTTPHeaders" { headers: Headers } -> Done;
        SetUserAgentOverride = "setUserAgentOverride" { user_agent: String, accept_language: Option<String> } -> Done;
        StreamResourceContent = "streamResourceContent" { request_id: String } -> BufferedContent;
    }
    events {
        DataReceived = "dataReceived" { request_id: String, timestamp: f64, data_length: i64 }
        EventSourceMessageReceived = "eventSourceMessageReceived" {
            request_id: String,
            timestamp: f64,
            event_name: String,
            data: String,
        }
        LoadingFailed = "loadingFailed" {
            request_id: String,
            timestamp: f64,
            error_text: String = default,
            canceled: bool = default,
            blocked_reason: Option<String>,
            cors_error_status: Option<CorsErrorStatus>,
        }
        LoadingFinished = "loadingFinished" { request_id: String, timestamp: f64, encoded_data_length: f64 = default }
        RequestWillBeSent = "requestWillBeSent" {
            request_id: String,
            loader_id: String = default,
            frame_id: Option<String>,
            request: Request,
            timestamp: f64,
            wall_time: f64 = default,
            initiator: Initiator = default,
            redirect_response: Option<Response>,
            redirect_has_extra_info: bool = default,
            kind as "type": String = default,
        }
        RequestWillBeSentExtraInfo = "requestWillBeSentExtraInfo" {
            request_id: String,
            headers: Headers = default,
            associated_cookies: Vec<AssociatedCookie> = default,
        }
        ResponseReceived = "responseReceived" { request_id: String, timestamp: f64, response: Response }
        ResponseReceivedExtraInfo = "responseReceivedExtraInfo" {
            request_id: String,
            headers: Headers = default,
            status_code: u16 = default,
            blocked_cookies: Vec<BlockedSetCookie> = default,
        }
        WebSocketClosed = "webSocketClosed" { request_id: String, timestamp: f64 }
        WebSocketCreated = "webSocketCreated" { request_id: String, url: String, initiator: Initiator = default }
        WebSocketFrameError = "webSocketFrameError" { request_id: String, timestamp: f64, error_message: String }
        WebSocketFrameReceived = "webSocketFrameReceived" {
            request_id: String,
            timestamp: f64,
            response: WebSocketFrame,
        }
        WebSocketFrameSent = "webSocketFrameSent" { request_id: String, timestamp: f64, response: WebSocketFrame }
        WebSocketHandshakeResponseReceived = "webSocketHandshakeResponseReceived" {
            request_id: String,
            timestamp: f64,
            response: WebSocketResponse,
        }
        WebSocketWillSendHandshakeRequest = "webSocketWillSendHandshakeRequest" {
            request_id: String,
            timestamp: f64,
            wall_time: f64 = default,
            request: WebSocketRequest,
        }
    }
    sent {
        LoadOptions { disable_cache: bool, include_credentials: bool }
        /// An empty pattern matches every URL, and a throughput of -1 sets no limit.
        NetworkConditions {
            url_pattern: String,
            offline: bool,
            latency: f64,
            download_throughput: f64,
            upload_throughput: f64,
        }
    }
    received {
        AssociatedCookie { cookie: CookieName, blocked_reasons: Vec<String> = default }
        BlockedSetCookie {
            cookie: Option<CookieName>,
            cookie_line: String = default,
            blocked_reasons: Vec<String> = default,
        }
        BufferedContent {
            /// In base64.
            buffered_data: String,
        }
        Cookie {
            name: String,
            value: String,
            domain: String,
            path: String,
            /// Seconds since 1970; negative for a session cookie.
            expires: f64,
            http_only: bool,
            secure: bool,
            same_site: Option<String>,
            /// Handed back to the browser as it came.
            partition_key: Option<Value>,
        }
        CookieName { name: String }
        Cookies { cookies: Vec<Cookie> }
        CorsErrorStatus { cors_error: String = default, failed_parameter: String = default }
        Initiator {
            kind as "type": String = default,
            stack: Option<StackTrace>,
            url: Option<String>,
            line_number: f64 = default,
            column_number: f64 = default,
        }
        LoadedResource { resource: Resource }
        PostData { post_data: String, base64_encoded: bool = default }
        PostDataEntry {
            /// In base64; missing for a file.
            bytes: Option<String>,
        }
        Request {
            url: String,
            method: String,
            headers: Headers = default,
            has_post_data: bool = default,
            post_data_entries: Option<Vec<PostDataEntry>>,
        }
        Resource { stream: Option<String>, headers: Headers = default }
        /// Milliseconds after `request_time`; negative where a phase did not happen.
        #[derive(Copy)]
        ResourceTiming {
            request_time: f64 = default,
            dns_start: f64 = default,
            dns_end: f64 = default,
            connect_start: f64 = default,
            connect_end: f64 = default,
            ssl_start: f64 = default,
            ssl_end: f64 = default,
            send_start: f64 = default,
            send_end: f64 = default,
            receive_headers_end: f64 = default,
        }
        Response {
            status: u16 = default,
            status_text: String = default,
            headers: Headers = default,
            mime_type: String = default,
            charset: String = default,
            protocol: String = default,
            remote_address as "remoteIPAddress": String = default,
            from_disk_cache: bool = default,
            from_service_worker: bool = default,
            timing: Option<ResourceTiming>,
        }
        ResponseBody { body: String, base64_encoded: bool = default }
        WebSocketFrame {
            /// 1 for text. The payload of any other is in base64.
            opcode: f64,
            payload_data: String,
        }
        WebSocketRequest { headers: Headers = default }
        WebSocketResponse { status: u16 = default, status_text: String = default, headers: Headers = default }
    }
}

impl Request {
    pub fn header(&self, wanted: &str) -> Option<&str> {
        self.headers.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, value)| value.as_str())
    }

    /// The method that a CORS preflight asks about, if this is one.
    pub fn preflight_method(&self) -> Option<&str> {
        self.header("access-control-request-method").filter(|_| self.method == "OPTIONS")
    }
}
