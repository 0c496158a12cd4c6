//! The scripts that run in a page.

pub const WATCHER: &str =
    concat!(include_str!("../js/browser/watcher.js"), "\nfieldWatcher();\n//# sourceURL=tabscope:watcher.js");
pub const WORLD: &str = concat!(
    include_str!("../js/browser/watcher.js"),
    include_str!("../js/browser/dom.js"),
    include_str!("../js/browser/aim.js"),
    include_str!("../js/browser/fields.js"),
    include_str!("../js/browser/scroll.js"),
    include_str!("../js/browser/changes.js"),
    include_str!("../js/browser/notices.js"),
    include_str!("../js/browser/outputs.js"),
    include_str!("../js/browser/inspect.js"),
    include_str!("../js/browser/rules.js"),
    include_str!("../js/browser/facts.js"),
    include_str!("../js/browser/copies.js"),
    include_str!("../js/browser/mirror.js"),
    include_str!("../js/browser/nodes.js"),
    include_str!("../js/browser/unfold.js"),
    include_str!("../js/browser/reveal.js"),
    include_str!("../js/browser/widgets.js"),
    include_str!("../js/browser/options.js"),
    include_str!("../js/browser/surplus.js"),
    include_str!("../js/browser/calendar.js"),
    include_str!("../js/browser/drop.js"),
    include_str!("../js/browser/dragging.js"),
    include_str!("../js/browser/points.js"),
    include_str!("../js/browser/own-part.js"),
    include_str!("../js/browser/focus.js"),
    include_str!("../js/browser/edits.js"),
    include_str!("../js/browser/values.js"),
    include_str!("../js/browser/layout.js"),
    include_str!("../js/browser/sight.js"),
    "\n//# sourceURL=tabscope:world.js"
);
pub const WRAPPERS: &str = concat!(
    include_str!("../js/browser/wrappers.js"),
    include_str!("../js/browser/wrap-timers.js"),
    include_str!("../js/browser/wrap-sockets.js"),
    include_str!("../js/browser/wrap-permissions.js"),
    include_str!("../js/browser/wrap-outputs.js"),
    include_str!("../js/browser/wrap-resizes.js"),
);
pub const SERIALIZE: &str = include_str!("../js/browser/serialize.js");
pub const LOADED: &str = include_str!("../js/browser/loaded.js");
pub const PACE: &str = concat!(include_str!("../js/browser/pace.js"), "\n//# sourceURL=tabscope:pace.js");
pub const SAVED_STATE: &str = concat!(include_str!("../js/browser/saved-state.js"));
pub const SESSION_SEED: &str = include_str!("../js/browser/session-seed.js");
pub const VALUE_HELPERS: &str = include_str!("../js/browser/describe.js");
pub const SCENE: &str = concat!(
    include_str!("../js/browser/scene.js"),
    include_str!("../js/browser/overflow.js"),
    include_str!("../js/browser/covers.js"),
    include_str!("../js/browser/layout-faults.js"),
    include_str!("../js/browser/regions.js"),
);
pub const LOCATORS: &str = concat!(
    include_str!("../js/browser/selectors.js"),
    include_str!("../js/browser/locators.js"),
    include_str!("../js/browser/recorder.js"),
);
pub const KEPT_SECRETS: &str =
    concat!(include_str!("../js/browser/listed-codes.js"), include_str!("../js/browser/kept-secrets.js"));
pub const DOM_HELPERS: &str = include_str!("../js/browser/dom.js");
pub const GUARD: &str = include_str!("../js/browser/guard.js");
pub const EXPLAIN: &str = concat!(
    include_str!("../js/explain/values.js"),
    include_str!("../js/explain/react.js"),
    include_str!("../js/explain/vue.js"),
    include_str!("../js/explain/svelte.js"),
    include_str!("../js/explain/angular.js"),
    include_str!("../js/explain/inspect.js"),
    include_str!("../js/explain/probes.js"),
    include_str!("../js/explain/counter.js"),
);
pub const GUIDE: &str = concat!(
    include_str!("../js/guide/dom.js"),
    include_str!("../js/guide/subject.js"),
    include_str!("../js/guide/usage.js"),
    include_str!("../js/guide/placement.js"),
    include_str!("../js/guide/layer.js"),
    include_str!("../js/guide/overlay.js"),
    include_str!("../js/guide/picker.js"),
    include_str!("../js/guide/part.js"),
    "\nreturn guideFunctions();"
);
pub const OVERLAY_CSS: &str = include_str!("../js/guide/overlay.css");
pub const DEVTOOLS_SELECTION: &str = concat!("(", include_str!("../js/platform/devtools-selection.js"), ")()");
pub const FRAME_TOOLS: &str = include_str!("../js/platform/frame-tools.js");
pub const DISCOVER_TOOLS: &str = concat!("(", include_str!("../js/platform/discover-tools.js"), ")()");
pub const DESCRIBE_TOOLS: &str = include_str!("../js/platform/describe-tools.js");
pub const EXECUTE_TOOL: &str = include_str!("../js/platform/execute-tool.js");
