//! The browser's reasons for refusing a request or a cookie, in plain words.

use tabscope_page::logs::{BlockedCookie, Direction, Failure};
use tabscope_reply::{Untrusted, phrase};

pub fn failure(failure: &Failure) -> Untrusted {
    let why = match (&failure.cors, &failure.blocked_reason) {
        (Some((code, value)), _) => {
            let value =
                Some(value).filter(|value| !value.is_empty()).map(|value| phrase!(": {}", value)).unwrap_or_default();
            let whose = if code.contains("Preflight") { "the preflight response" } else { "the response" };
            phrase!("CORS: {whose} {} ({code}{})", cors(code), value)
        }
        (None, Some(reason)) => phrase!("{} ({reason})", blocked(reason)),
        (None, None) => return failure.error.as_str().into(),
    };
    phrase!("{}. {}", &failure.error, why)
}

fn cors(code: &str) -> &'static str {
    match code.trim_start_matches("Preflight") {
        "MissingAllowOriginHeader" => "has no Access-Control-Allow-Origin header",
        "AllowOriginMismatch" => "names another origin in Access-Control-Allow-Origin",
        "MultipleAllowOriginValues" => "has several values in Access-Control-Allow-Origin, where only one may stand",
        "InvalidAllowOriginValue" => "has an Access-Control-Allow-Origin that is no origin",
        "WildcardOriginNotAllowed" => {
            "has Access-Control-Allow-Origin: *, which does not hold for a request with credentials"
        }
        "InvalidAllowCredentials" => "lacks Access-Control-Allow-Credentials: true",
        "InvalidStatus" => "has a status other than 2xx",
        "DisallowedRedirect" => "is a redirect",
        "MethodDisallowedByPreflightResponse" => "does not list the method in Access-Control-Allow-Methods",
        "HeaderDisallowedByPreflightResponse" => "does not list a header in Access-Control-Allow-Headers",
        "CorsDisabledScheme" => "has a scheme, such as file:, that cannot be fetched across origins",
        "DisallowedByMode" => "is from another origin, and the request's mode is same-origin",
        other if other.contains("LocalNetwork") => "is from the local network, which this page may not reach",
        _ => "failed the check",
    }
}

fn blocked(reason: &str) -> &'static str {
    match reason {
        "csp" => "The page's Content Security Policy forbids it",
        "mixed-content" => "An HTTPS page may not load it over HTTP",
        "inspector" => "A mock, --blockedUrlPattern or --allowedUrlPattern stopped it",
        "integrity" => "Its integrity check failed",
        "content-type" => "Its Content-Type does not fit its use",
        other if other.starts_with("co") => "A Cross-Origin-Resource-, Embedder- or Opener-Policy forbids it",
        _ => "The browser blocked it",
    }
}

pub fn cookie(cookie: &BlockedCookie) -> Untrusted {
    let reason = |code: &String| {
        let words = match code.trim_start_matches("Schemeful") {
            "SameSiteStrict" | "SameSiteLax" => "its SameSite attribute forbids cross-site use",
            "SameSiteUnspecifiedTreatedAsLax" => {
                "it has no SameSite attribute, and cross-site use needs SameSite=None; Secure"
            }
            "SameSiteNoneInsecure" => "SameSite=None needs Secure too",
            "SecureOnly" | "OverwriteSecure" => "it is Secure, and the connection is not",
            "InvalidDomain" => "its Domain does not cover this host",
            "InvalidPrefix" => "it lacks the attributes that its __Secure- or __Host- prefix demands",
            "UserPreferences" | "ThirdPartyPhaseout" => "the browser's settings block third-party cookies",
            "NameValuePairExceedsMaxSize" => "it is over 4096 bytes",
            "SyntaxError" | "DisallowedCharacter" | "NoCookieContent" => "it is malformed",
            _ => "the browser refused it",
        };
        format!("{words} ({code})")
    };
    let what = if cookie.direction == Direction::Sent { "was not sent" } else { "was not stored" };
    phrase!("{} {what}: {}", &cookie.name, cookie.reasons.iter().map(reason).collect::<Vec<_>>().join("; "))
}
