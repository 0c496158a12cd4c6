//! The level that a line states. A word counts only where a logger or a runtime would put it.

use crate::entry::Level;
use crate::pattern::Pattern;

/// A level's name after nothing but times, ids and tags in brackets.
static NAMED: Pattern = Pattern::new(
    r"(?x)^\s*(?:(?:\[[^\]]*\]:?|\([^)]*\)|[A-Z],|[AP]M|UTC|[A-Z][a-z]{2}\ +\d\S*|[\w.]+\ [-|]|[^\sA-Za-z]+|\S*\d:\d\d\S*(?:\ [a-z_][\w.]*\.\w+)?)\s+)*?
      (?:
        \[\ *((?i:trace|debug|info|notice|warn|warning|error|err|severe|fatal|crit|critical|emerg))\ *\]
      | (TRACE|DEBUG|DBG|INFO|INF|LOG|NOTICE|WARN|WARNING|WRN|ERROR|ERRO|ERR|SEVERE|FATAL|FTL|CRITICAL|PANIC)(?:$|[\s:!\[])
      | ((?i:debug|info|warn|warning|error|fatal))(?::(?:\s|$)|\ +-\ |\ TS\d+:)
      )",
);
static KEYED: Pattern = Pattern::new(r#"^(?:[\w.@]+=(?:"[^"]*"|\S*) +)*?(?:level|lvl|severity)="?(\w+)"#);
static ERROR: Pattern = Pattern::new(
    r"(?x)^\s*[⨯✘✖]\s+(?:\S+\s+\S|\w*Error)            # Before one word alone, Next marks a setting that is off
    | ^npm\ (?:error|ERR!)
    | ^Internal\ Server\ Error:\ /                      # Django
    | \[vite\]\ (?:\(\w+\)\ )?(?:Internal\ server\ error|Pre-transform\ error|Error\ when\ evaluating)
    | ^Exception\ (?:in\ thread|in\ callback|ignored|occurred\ during)\b
    | ^(?:Task|Future)\ exception\ was\ never\ retrieved
    | ^Error\ on\ request:
    | \ Rack\ app\ .*:\ \#<[A-Z]                        # Puma
    | ^\S+\.go:\d+:\d+:\x20                             # Go's compiler
    | ^\S+\.java:\d+:\ error:
    | ^prisma:error\b
    | ^\S+(?:\(\d+,\d+\):|:\d+:\d+\ -)\ error\ TS\d+",
);
static WARNING: Pattern = Pattern::new(
    r"(?x)^\s*⚠
    | ^npm\ (?:warn|WARN)\b
    | ^\(node:\d+\)\ (?:\[\w+\]\ )?\w*Warning:
    | ^(?:\S.*:\d+:\ )?(?:[A-Z]\w*Warning|warning):\x20
    | ^(?:DEPRECATION\ WARNING:|prisma:warn\b)
    | \[vite\]\ (?:\(\w+\)\ )?warning:
    | ^(?:Not\ Found|Bad\ Request|Forbidden|Unauthorized|Method\ Not\ Allowed)(?:\ \(.*\))?:\ /   # Django",
);
static TIME: Pattern = Pattern::new(r"^\[?(?:\d{4}[-/]\d\d[-/]\d\d[ T])?\d\d?:\d\d:\d\d");

pub fn stated(line: &str) -> Option<Level> {
    // An `error:` that is indented or follows a brace is a property of a logged object.
    let is_property = |name: &&str| {
        (line.starts_with("  ") || line.starts_with(['{', '[']) && line.contains("{ "))
            && name.starts_with(char::is_lowercase)
    };
    let named = NAMED.group(line).filter(|name| !is_property(name)).or_else(|| KEYED.group(line)).and_then(of_name);
    named
        .or_else(|| ERROR.matches(line).then_some(Level::Error))
        .or_else(|| WARNING.matches(line).then_some(Level::Warning))
}

pub fn of_name(name: &str) -> Option<Level> {
    match name.to_ascii_lowercase().as_str() {
        "trace" | "debug" | "dbg" | "verbose" | "info" | "inf" | "log" | "http" | "notice" => Some(Level::Log),
        "warn" | "warning" | "wrn" => Some(Level::Warning),
        "error" | "erro" | "err" | "severe" | "fatal" | "ftl" | "crit" | "critical" | "emerg" | "panic" => {
            Some(Level::Error)
        }
        _ => None,
    }
}

pub fn starts_with_time(line: &str) -> bool {
    TIME.matches(line)
}
