use crate::Done;
use crate::network::Request;
use crate::schema::domain;

domain! {
    "Fetch"
    commands {
        ContinueRequest = "continueRequest" { request_id: String, headers: Option<Vec<Header>> } -> Done;
        ContinueWithAuth = "continueWithAuth" { request_id: String, auth_challenge_response: ChallengeResponse } -> Done;
        Disable = "disable" {} -> Done;
        Enable = "enable" { patterns: Option<Vec<RequestPattern>>, handle_auth_requests: bool } -> Done;
        FailRequest = "failRequest" { request_id: String, error_reason: &'static str } -> Done;
        FulfillRequest = "fulfillRequest" {
            request_id: String,
            response_code: u16,
            response_phrase: &'static str,
            response_headers: Vec<Header>,
            /// In base64.
            body: String,
        } -> Done;
    }
    events {
        AuthRequired = "authRequired" { request_id: String, auth_challenge: Challenge }
        RequestPaused = "requestPaused" {
            request_id: String,
            /// The `request_id` of the hop before, after a redirect.
            redirected_request_id: Option<String>,
            network_id: Option<String>,
            frame_id: String = default,
            resource_type: String = default,
            request: Request,
        }
    }
    sent {
        ChallengeResponse { response: &'static str, username: Option<String>, password: Option<String> }
        Header { name: String, value: String }
        RequestPattern { url_pattern: &'static str }
    }
    received {
        Challenge { source: String = default, origin: String }
    }
}
