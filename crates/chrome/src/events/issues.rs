//! DevTools issues, which the protocol gives as codes, in plain words.

use serde_json::Value;
use tabscope_model::{Affected, CallFrame, Issue, Message, Reveal, Role, Untrusted};

/// By reason or, failing that, by code: the title and what to do.
#[rustfmt::skip]
const WORDS: &[(&str, &str, &str)] = &[
    ("FormLabelForNameError", "A label points at a field's name, not its id", "Set the label's for attribute to the field's id."),
    ("FormDuplicateIdForInputError", "Two fields of a form share an id", "Give each field its own id, so that labels and autofill find the right one."),
    ("FormInputWithNoLabelError", "A form field has no label", "Add a <label>, or an aria-label."),
    ("FormAutocompleteAttributeEmptyError", "A field has an empty autocomplete attribute", "Give it a value such as email or off, or remove it."),
    ("FormEmptyIdAndNameAttributesForInputError", "A form field has neither id nor name", "Add one, so that it is submitted and can be autofilled."),
    ("FormAriaLabelledByToNonExistingIdError", "aria-labelledby names an id that does not exist", "Correct the id, or add the element."),
    ("FormInputAssignedAutocompleteValueToIdOrNameAttributeError", "A field that could be autofilled lacks autocomplete", "Add an autocomplete attribute that says what it holds."),
    ("FormLabelHasNeitherForNorNestedInputError", "A label belongs to no field", "Put the field inside the label, or set the label's for attribute."),
    ("FormLabelForMatchesNonExistingIdError", "A label's for attribute names no element", "Set it to the id of the field."),
    ("FormInputHasWrongButWellIntendedAutocompleteValueError", "A field has an autocomplete value that browsers do not know", "Use a standard value."),
    ("ResponseWasBlockedByORB", "A cross-origin response was withheld because its type does not fit its use", "Check the URL and the Content-Type, or fetch it with CORS."),
    ("NavigationEntryMarkedSkippable", "The back button will skip a history entry added without user input", "Add history entries only in answer to a click or key."),
    ("CookieIssue", "A cookie was rejected or is at risk", "For cross-site use a cookie needs SameSite=None and Secure. The request's detail has the reason."),
    ("MixedContentIssue", "An HTTPS page uses a resource over HTTP", "Load it over HTTPS."),
    ("BlockedByResponseIssue", "A cross-origin isolation header blocked a response", "Make Cross-Origin-Resource-Policy on the resource agree with the page's embedder and opener policies."),
    ("HeavyAdIssue", "An ad used too much CPU or network", "Make the ad lighter."),
    ("ContentSecurityPolicyIssue", "The Content Security Policy was violated", "Allow the source in the directive named, or stop using it."),
    ("SharedArrayBufferIssue", "SharedArrayBuffer was used without cross-origin isolation", "Send Cross-Origin-Opener-Policy and Cross-Origin-Embedder-Policy."),
    ("CorsIssue", "A cross-origin request failed its CORS check", "The server must allow the page's origin. The request's detail names the header."),
    ("QuirksModeIssue", "The document is in quirks mode", "Begin it with <!doctype html>."),
    ("PartitioningBlobURLIssue", "A blob URL was used from another storage partition", "Make the blob where it is used."),
    ("NavigatorUserAgentIssue", "A script reads the reduced user agent string", "Use navigator.userAgentData or feature detection."),
    ("DeprecationIssue", "A deprecated feature is used", "Replace it before Chrome removes it."),
    ("ClientHintIssue", "A client hints meta tag is invalid", "Correct its origins, and put it in the HTML as served."),
    ("StylesheetLoadingIssue", "A stylesheet did not load", "Check its URL, and put @import rules first."),
    ("PropertyRuleIssue", "An @property rule was ignored", "Give it a valid syntax, inherits and initial-value."),
    ("ElementAccessibilityIssue", "An element has content that assistive technology cannot reach", "Keep interactive content out of <select>, <option>, <legend> and <summary>."),
    ("LazyLoadImageIssue", "A lazy-loaded image has no size", "Give it a width and a height, so that the layout does not shift."),
    ("PerformanceIssue", "A script uses a slow API", "Call it less often, or use its asynchronous form."),
];

pub(super) fn describe(code: &str, details: &Value) -> Option<Message> {
    let mut data = details.as_object()?.values().next()?.as_object()?.clone();
    let mut take = |keys: &[&str]| keys.iter().filter_map(|key| data.remove(*key)).next_back().unwrap_or_default();
    let backend_node_id = take(&["violatingNodeId", "documentNodeId", "nodeId"]).as_i64();
    let request = take(&["request", "failedRequestInfo"]);
    let place = take(&["sourceCodeLocation", "location"]);
    take(&["frameId", "loaderId", "frame", "affectedFrame", "clientSecurityState", "rawCookieLine"]);
    if let Some(url) = request["url"].as_str() {
        data.insert("url".into(), tabscope_model::clip(url, 900).into());
    }
    let reason_of = |(key, value): (&String, &Value)| {
        let value = value.get(0).or(value.get("corsError")).unwrap_or(value);
        let names_reason =
            ["Type", "type", "Reason", "reason", "Reasons", "corsErrorStatus"].iter().any(|it| key.ends_with(it));
        if names_reason { value.as_str().map(str::to_owned) } else { None }
    };
    let reason = data.iter().find_map(reason_of).unwrap_or_default();
    let words = |key: &str| WORDS.iter().find(|(known, ..)| *known == key);
    let detail = if reason.is_empty() { String::new() } else { format!(" ({reason})") };
    let (title, advice) = match (words(&reason), words(code)) {
        (Some((_, title, advice)), _) => ((*title).to_owned(), *advice),
        (None, Some((_, title, advice))) => (format!("{title}{detail}"), *advice),
        (None, None) => (format!("Chrome reports {code}{detail}"), "The data below has Chrome's own details."),
    };
    let position = |key: &str| place[key].as_i64().unwrap_or_default();
    let frame =
        place["url"].as_str().map(|url| CallFrame::of("", url, position("lineNumber"), position("columnNumber") - 1));
    data.values_mut().filter(|value| value.to_string().len() > 1000).for_each(|value| *value = "…".into());
    let request_id = request["requestId"].as_str().map(str::to_owned);
    let data = Untrusted::with_role(Value::from(data).to_string(), Role::Json);
    let mut message = Message::new("issue", &title, []);
    message.issue = Some(Issue { advice, affected: vec![Affected { backend_node_id, request_id, data }] });
    message.stack = Vec::from_iter(frame);
    Some(message)
}
