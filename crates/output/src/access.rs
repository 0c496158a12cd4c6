//! The lines of access logs.

use crate::entry::RequestLine;
use crate::pattern::Pattern;

static FORMS: [Pattern; 5] = [
    // The common log format: Flask, Django, uvicorn, Rack, morgan and chi.
    Pattern::new(r#""(?<method>[A-Z]{3,7}) (?<path>\S+) HTTP/[\d.]+" (?:from \S+ - )?(?<status>[1-5]\d\d)\b"#),
    // Next, morgan's short forms, Hono and Koa. A sentence that goes on after the status is no such line.
    Pattern::new(
        r"(?x)(?:^|[\]>:-]\ |\ \ |^\ |\d\ |INFO\ |HTTP\ )(?<method>GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)\ (?<path>/\S*)
          \ (?:HTTP/[\d.]+\ )?(?:-\ |->\ )?(?<status>[1-5]\d\d)(?:$|\ (?:in\ |-\ |\(|\[)?[\d-]|\ OK)",
    ),
    // The start of a request in Rails, Hono and Koa.
    Pattern::new(r#"(?:\bStarted|^ *<--) (?<method>[A-Z]{3,7}) "?(?<path>/[^\s"]*)(?:" for |$)"#),
    // Gin.
    Pattern::new(r#"\| (?<status>[1-5]\d\d) \|[^|]+\|[^|]+\| *(?<method>[A-Z]{3,7}) +"(?<path>/[^"]*)""#),
    // Pairs of keys and values.
    Pattern::new(
        r#"\bmethod=(?<method>[A-Z]{3,7}) .*\b(?:path|uri|url)="?(?<path>/[^\s"]*).* status=(?<status>\d{3})\b"#,
    ),
];

pub fn read(line: &str) -> Option<RequestLine> {
    let found = FORMS.iter().find_map(|form| form.captures(line))?;
    let status = found.name("status").and_then(|status| status.as_str().parse().ok());
    Some(request(found.name("method")?.as_str(), found.name("path")?.as_str(), status))
}

/// `target` is a path or a whole URL.
pub fn request(method: &str, target: &str, status: Option<u16>) -> RequestLine {
    let after_scheme = target.strip_prefix("http://").or(target.strip_prefix("https://"));
    let path = after_scheme.map_or(target, |rest| rest.find('/').map_or("/", |at| &rest[at..]));
    RequestLine { method: method.into(), path: path.into(), status }
}
