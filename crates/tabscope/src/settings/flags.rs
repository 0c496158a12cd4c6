//! The binary's own flags.

use tabscope_tools::{Flag, FlagKind, Options};

const SERVER: &str = "Server";
pub(super) const DAEMON: &str = "Daemon";
pub(super) const HTTP: &str = "HTTP";

const fn number(min: f64, max: f64, default: f64) -> FlagKind {
    FlagKind::Number { min, max, default: Some(default) }
}

pub static LOG_FILE: Flag = Flag::new("logFile", SERVER, FlagKind::Path, "Append a detailed log to this file");
pub static CONFIG: Flag = Flag::new("config", SERVER, FlagKind::Path, "Read options from this JSON file; flags win");
pub static WATCH_CONFIG: Flag =
    Flag::new("watchConfig", SERVER, FlagKind::OFF, "Apply changes to the config file while running");
pub static USAGE_STATISTICS: Flag = Flag::new(
    "usageStatistics",
    SERVER,
    FlagKind::ON,
    "Count calls in a local file for `tabscope stats`. Nothing is sent",
);
pub static IDLE_TIMEOUT: Flag = Flag::new(
    "idleTimeout",
    DAEMON,
    number(1.0, 31_536_000.0, 600.0),
    "Seconds without a call after which a daemon with no open page exits",
);
pub static TOKEN_FILE: Flag =
    Flag::new("tokenFile", HTTP, FlagKind::Path, "Read the bearer token from this file instead of TABSCOPE_TOKEN");
pub static ALLOWED_HOST: Flag =
    Flag::new("allowedHost", HTTP, FlagKind::List, "A further name or address by which clients reach this server");
pub static ALLOWED_ORIGIN: Flag =
    Flag::new("allowedOrigin", HTTP, FlagKind::List, "An Origin header to accept. By default, any is refused");
pub static MAX_CLIENTS: Flag = Flag::new("maxClients", HTTP, number(1.0, 10_000.0, 32.0), "Clients at one time");
pub static MAX_PAGES: Flag =
    Flag::new("maxPagesPerClient", HTTP, number(1.0, 1_000.0, 16.0), "Pages that one client may have open");
pub static MAX_REQUEST_BYTES: Flag =
    Flag::new("maxRequestBytes", HTTP, number(1_024.0, 1_073_741_824.0, 4_194_304.0), "Size of one request");
pub static CLIENT_TIMEOUT: Flag = Flag::new(
    "clientTimeout",
    HTTP,
    number(1.0, 86_400.0, 300.0),
    "Seconds after which a silent client with no open connection has left",
);

/// Every flag. A config file may hold any of them, so that one file can serve every mode.
pub fn all_flags() -> Vec<&'static Flag> {
    let mut flags = tabscope_tools::flags();
    flags.extend([&LOG_FILE, &CONFIG, &WATCH_CONFIG, &USAGE_STATISTICS, &IDLE_TIMEOUT, &TOKEN_FILE, &ALLOWED_HOST]);
    flags.extend([&ALLOWED_ORIGIN, &MAX_CLIENTS, &MAX_PAGES, &MAX_REQUEST_BYTES, &CLIENT_TIMEOUT]);
    flags
}

/// The names of our own flags that a running process does not read again.
pub fn read_once() -> impl Iterator<Item = &'static str> {
    let of_http = all_flags().into_iter().filter(|flag| flag.group == HTTP).map(|flag| flag.name);
    of_http.chain([LOG_FILE.name, WATCH_CONFIG.name])
}

/// The value of one of our number flags, all of which have a default.
pub fn count(options: &Options, flag: &Flag) -> usize {
    options.number(flag).unwrap_or_default() as usize
}

/// Whether two names differ only as `fromUid`, `from-uid` and `from_uid` do.
pub fn same_name(one: &str, other: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        name.bytes().filter(|byte| !b"-_".contains(byte)).map(|byte| byte.to_ascii_lowercase())
    }
    letters(one).eq(letters(other))
}
