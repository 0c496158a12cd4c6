//! The scripts that run in a page. `build/` links each from an entry module in `js/entries/`.

/// The declarations that an entry module needs, its exports among them.
macro_rules! linked {
    ($entry:literal) => {
        include_str!(concat!(env!("OUT_DIR"), "/", $entry, ".js"))
    };
}

pub const WATCHER: &str =
    concat!("(() => {", linked!("watcher"), "fieldWatcher()})()\n//# sourceURL=tabscope:watcher.js");
pub const WORLD: &str = concat!(linked!("world"), "//# sourceURL=tabscope:world.js");
pub const WRAPPERS: &str = linked!("wrappers");
pub const SERIALIZE: &str = concat!("function () {", linked!("serialize"), "return serialize(this)}");
pub const LOADED: &str = "schemeOnceLoaded";
pub const PACE: &str = concat!(linked!("pace"), "//# sourceURL=tabscope:pace.js");
pub const SAVED_STATE: &str = linked!("saved-state");
pub const SESSION_SEED: &str = linked!("session-seed");
pub const VALUE_HELPERS: &str = linked!("describe");
pub const SCENE: &str = linked!("scene");
pub const LOCATORS: &str = linked!("locators");
pub const KEPT_SECRETS: &str = linked!("kept-secrets");
pub const DOM_HELPERS: &str = "";
pub const GUARD: &str = concat!("rules => {", linked!("guard"), "guardConnections(rules)}");
pub const EXPLAIN: &str = linked!("explain");
pub const GUIDE: &str = concat!(
    linked!("guide"),
    "return {beginPart, tellPart, noteOf, pickedElement, pickedText, pickedNameHoldsValue, isVisible, obstacleTo, hasMatch, hasOverlay};"
);
pub const OVERLAY_CSS: &str = include_str!("../js/guide/overlay.css");
pub const DEVTOOLS_SELECTION: &str =
    concat!("(() => {", linked!("devtools-selection"), "return devtoolsSelection()})()");
pub const FRAME_TOOLS: &str = concat!("() => {", linked!("frame-tools"), "return frameTools()}");
pub const DISCOVER_TOOLS: &str = concat!("(() => {", linked!("page-tools"), "return discoverTools()})()");
pub const DESCRIBE_TOOLS: &str = concat!("function () {", linked!("page-tools"), "return describeTools(this)}");
pub const EXECUTE_TOOL: &str =
    concat!("function (...args) {", linked!("page-tools"), "return executeTool(this, ...args)}");
