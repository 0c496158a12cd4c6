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
            response_phrase: String,
            response_headers: Vec<Header>,
            /// In base64.
            body: String,
        } -> Done;
        GetResponseBody = "getResponseBody" { request_id: String } -> Body;
        TakeResponseBodyAsStream = "takeResponseBodyAsStream" { request_id: String } -> BodyStream;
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
            /// One of these two is set if the response has come.
            response_status_code: Option<u16>,
            response_error_reason: Option<String>,
            response_status_text: String = default,
            response_headers: Vec<ResponseHeader> = default,
        }
    }
    sent {
        ChallengeResponse { response: &'static str, username: Option<String>, password: Option<String> }
        Header { name: String, value: String }
        RequestPattern {
            url_pattern: &'static str,
            resource_type: Option<&'static str>,
            request_stage: Option<&'static str>,
        }
    }
    received {
        Body { body: String, base64_encoded: bool }
        BodyStream { stream: String }
        Challenge { source: String = default, origin: String }
        ResponseHeader { name: String, value: String }
    }
}
