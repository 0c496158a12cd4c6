//! The options that say which browser to use and what it may reach. They hold from start to exit.

use std::collections::BTreeMap;
use std::path::PathBuf;

use tabscope_chrome::{Channel, Launch, Listing, Policy, Profile, Settings, Source, Switches, UrlPattern, WebDriver};
use url::Url;

use super::FlagKind::{self, Choice, List, Number, Path, Text};
use super::{Flag, Options};

pub static SECRETS: Flag = Flag::new(
    "secrets",
    "Signing in",
    FlagKind::Path,
    "A JSON file of values by origin and name, which ${secret:NAME} types",
);

const LAUNCH: &str = "Launching a browser";
const ATTACH: &str = "Attaching to a browser";
const GRID: &str = "Getting a browser from WebDriver";
const GUARDS: &str = "Guards";
/// An attached browser is already running, so nothing that shapes a launch could take effect.
const ATTACHING: &[&str] = &["browserUrl", "wsEndpoint", "autoConnect"];

static HEADLESS: Flag = Flag::new("headless", LAUNCH, FlagKind::OFF, "Run without a window");
static EXECUTABLE: Flag = Flag::new("executablePath", LAUNCH, Path, "The Chrome or Chromium to run")
    .alias("e")
    .conflicts(&["browserUrl", "wsEndpoint", "autoConnect", "channel"]);
static CHANNEL: Flag = Flag::new(
    "channel",
    LAUNCH,
    Choice(&["canary", "dev", "beta", "stable"]),
    "Which Chrome to look for; by default stable",
)
.conflicts(&["browserUrl", "wsEndpoint"]);
static ISOLATED: Flag = Flag::new("isolated", LAUNCH, FlagKind::OFF, "Use a temporary profile, removed at exit")
    .conflicts(&["userDataDir", "autoConnect"]);
static USER_DATA_DIR: Flag = Flag::new(
    "userDataDir",
    LAUNCH,
    Path,
    "The profile folder; by default ~/.cache/chrome-devtools-mcp/chrome-profile",
)
.conflicts(&["browserUrl", "wsEndpoint"]);
static PROXY: Flag =
    Flag::new("proxyServer", LAUNCH, Text, "Send the browser's traffic through this proxy").conflicts(ATTACHING);
static CHROME_ARG: Flag = Flag::new("chromeArg", LAUNCH, List, "A further argument for Chrome");
static DROPPED_ARG: Flag =
    Flag::new("ignoreDefaultChromeArg", LAUNCH, List, "A default argument for Chrome to leave out");
static VIEWPORT: Flag = Flag::new("viewport", LAUNCH, Text, "The size of each page, such as 1280x720");
static INSECURE: Flag =
    Flag::new("acceptInsecureCerts", LAUNCH, FlagKind::OFF, "Accept self-signed and expired certificates");

pub static STORAGE_STATE: Flag =
    Flag::new("storageState", "Signing in", Path, "Start every new browser context from this saved state")
        .conflicts(&["userDataDir"]);

static BROWSER_URL: Flag = Flag::new("browserUrl", ATTACH, Text, "A debugging port, such as http://127.0.0.1:9222")
    .alias("u")
    .conflicts(&["wsEndpoint", "autoConnect"]);
static WS_ENDPOINT: Flag =
    Flag::new("wsEndpoint", ATTACH, Text, "A browser's ws:// or wss:// address").alias("w").conflicts(&["autoConnect"]);
static WS_HEADERS: Flag =
    Flag::new("wsHeaders", ATTACH, Text, "Headers for that connection, as a JSON object").requires("wsEndpoint");
static AUTO_CONNECT: Flag = Flag::new(
    "autoConnect",
    ATTACH,
    FlagKind::OFF,
    "Use your running Chrome, once debugging is on in chrome://inspect/#remote-debugging",
);

static WEBDRIVER_URL: Flag =
    Flag::new("webdriverUrl", GRID, Text, "A Selenium Grid or another WebDriver endpoint, such as http://grid:4444")
        .conflicts(&["browserUrl", "wsEndpoint", "autoConnect", "executablePath", "channel", "userDataDir"]);
static CAPABILITIES: Flag =
    Flag::new("webdriverCapabilities", GRID, Text, "Further capabilities to ask for, as a JSON object")
        .requires("webdriverUrl");

static BLOCKED: Flag = Flag::new("blockedUrlPattern", GUARDS, List, "Never reach URLs that match this URL pattern");
static ALLOWED: Flag = Flag::new("allowedUrlPattern", GUARDS, List, "Reach only URLs that match one of these")
    .conflicts(&["blockedUrlPattern"]);
pub static JAVASCRIPT: Flag =
    Flag::new("javascriptEvaluation", GUARDS, FlagKind::ON, "Let callers run their own scripts in pages");
static FILE_NAVIGATIONS: Flag = Flag::new("fileNavigations", GUARDS, FlagKind::ON, "Let pages open file: URLs");
static SHARE_SERVERS: Flag = Flag::new(
    "shareServers",
    GUARDS,
    FlagKind::ON,
    "Follow requests into the servers that `tabscope run` has started. Off by default for `serve`",
);

static SOURCE_MAPS: Flag = Flag::new("sourceMaps", "Replies", FlagKind::ON, "Show positions in the original sources");
static NAVIGATIONS_SAVED: Flag = Flag::new(
    "maxNavigationSaved",
    "Replies",
    Number { min: 1.0, max: 1000.0, default: Some(3.0) },
    "For how many navigations a page keeps its messages and requests",
);

#[rustfmt::skip]
pub static FLAGS: &[&Flag] = &[
    &HEADLESS, &EXECUTABLE, &CHANNEL, &ISOLATED, &USER_DATA_DIR, &PROXY, &CHROME_ARG, &DROPPED_ARG, &VIEWPORT, &INSECURE,
    &BROWSER_URL, &WS_ENDPOINT, &WS_HEADERS, &AUTO_CONNECT, &BLOCKED, &ALLOWED, &JAVASCRIPT, &FILE_NAVIGATIONS, &SOURCE_MAPS,
    &SHARE_SERVERS, &NAVIGATIONS_SAVED, &STORAGE_STATE, &WEBDRIVER_URL, &CAPABILITIES,
];

pub fn settings(options: &Options) -> Result<Settings, String> {
    let patterns = |flag: &Flag| {
        let parse = |text: &String| UrlPattern::parse(text).map_err(|error| format!("--{}: {error}", flag.name));
        options.list(flag).iter().map(parse).collect::<Result<Vec<_>, _>>()
    };
    if options.given().contains_key(ALLOWED.name) && options.list(&ALLOWED).is_empty() {
        return Err(format!("--{} is an empty list. Name what may be reached, or remove it.", ALLOWED.name));
    }
    let viewport = options.text(&VIEWPORT).map(|text| {
        let side = |side: &str| side.trim().parse().ok().filter(|side| (1..=10_000).contains(side));
        let size = text.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height)));
        size.ok_or_else(|| format!("--viewport must be like 1280x720, at most 10000 a side, not {text:?}."))
    });
    Ok(Settings {
        source: source(options)?,
        policy: Policy {
            blocked: patterns(&BLOCKED)?,
            allowed: patterns(&ALLOWED)?,
            no_scripts: !options.on(&JAVASCRIPT),
            no_files: !options.on(&FILE_NAVIGATIONS),
            secrets_file: options.text(&SECRETS).and_then(|path| std::fs::canonicalize(path).ok()),
        },
        listing: Listing::default(),

        viewport: viewport.transpose()?,
        accept_insecure_certs: options.on(&INSECURE),
        source_maps: options.on(&SOURCE_MAPS),
        follows_servers: options.on(&SHARE_SERVERS),
        navigations_saved: options.number(&NAVIGATIONS_SAVED).unwrap_or_default() as u64,
    })
}

fn source(options: &Options) -> Result<Source, String> {
    let address = |flag: &Flag, schemes: [&str; 2], otherwise: &str| {
        let Some(text) = options.text(flag) else { return Ok(None) };
        let fits = Url::parse(text).is_ok_and(|url| schemes.contains(&url.scheme()));
        if !fits && text.contains('@') && Url::parse(text).is_err() {
            return Err(format!(
                "--{} is no URL. In a user or a key, write / as %2F, # as %23 and ? as %3F.",
                flag.name
            ));
        }
        let [plain, secure] = schemes;
        fits.then(|| Some(text.to_owned()))
            .ok_or_else(|| format!("--{} must begin with {plain}:// or {secure}://. {otherwise}", flag.name))
    };
    if let Some(url) = address(&BROWSER_URL, ["http", "https"], "For a WebSocket address, use --wsEndpoint.")? {
        return Ok(Source::Url(url));
    }
    if let Some(url) = address(&WS_ENDPOINT, ["ws", "wss"], "For an HTTP address, use --browserUrl.")? {
        let headers: BTreeMap<String, String> = serde_json::from_str(options.text(&WS_HEADERS).unwrap_or("{}"))
            .map_err(|_| r#"--wsHeaders must be a JSON object of texts, like {"Authorization":"Bearer …"}."#)?;
        return Ok(Source::WebSocket { url, headers: headers.into_iter().collect() });
    }
    let switches = Switches {
        headless: options.on(&HEADLESS),
        proxy: options.text(&PROXY).map(str::to_owned),
        extensions: false,
        features: Vec::new(),
        extra_args: options.list(&CHROME_ARG),
        dropped_args: options.list(&DROPPED_ARG),
    };
    let endpoint = address(&WEBDRIVER_URL, ["http", "https"], "For a WebSocket address, use --wsEndpoint.")?;
    if let Some(url) = endpoint.and_then(|url| url.parse().ok()) {
        let capabilities = serde_json::from_str(options.text(&CAPABILITIES).unwrap_or("{}"))
            .map_err(|_| r#"--webdriverCapabilities must be a JSON object, like {"platformName":"linux"}."#)?;
        return Ok(Source::WebDriver(WebDriver { url, capabilities, switches }));
    }
    let channels = [Channel::Beta, Channel::Dev, Channel::Canary];
    let channel = channels.into_iter().find(|it| options.text(&CHANNEL) == Some(it.name())).unwrap_or(Channel::Stable);
    let profile = options.text(&USER_DATA_DIR).map(PathBuf::from);
    if options.on(&AUTO_CONNECT) {
        return Ok(Source::Running { channel, profile });
    }
    // A profile that lasts would keep the sign-in for servers that were not given it.
    let is_temporary = options.on(&ISOLATED) || options.text(&STORAGE_STATE).is_some();
    Ok(Source::Launch(Launch {
        executable: options.text(&EXECUTABLE).map(PathBuf::from),
        channel,
        profile: if is_temporary { Profile::Temporary } else { profile.map_or(Profile::Default, Profile::At) },
        switches,
    }))
}
