//! The scripts that run in a page, and their interface.
//!
//! `build/` links each module of `js/entries/`, and writes a Rust function for each function that it exports. That
//! gives a [`Call`], so a function that is renamed, or whose parameters change, breaks the build of its callers.

mod call;

pub use call::{Call, Extension, Free, Handle, Number, OnObject, named};
use tabscope_cdp::runtime::CallArgument;

macro_rules! entry {
    ($(#[$doc:meta])* $visibility:vis $module:ident, $name:literal) => {
        $(#[$doc])*
        $visibility mod $module {
            include!(concat!(env!("OUT_DIR"), "/", $name, ".rs"));
        }
    };
}

entry!(world, "world");
entry!(causes, "causes");
entry!(kept_secrets, "kept-secrets");
entry!(locators, "locators");
entry!(saved_state, "saved-state");
entry!(scene, "scene");
entry!(unfold, "unfold");
entry!(standalone, "standalone");
entry!(#[doc = "Each call carries its own code into the page's own world."] pub explain, "explain");
entry!(#[doc = "The recorder of calls, and the orders for it, in the page's own world."] pub calls, "calls");
entry!(#[doc = "Its script is the body of a function, which returns an object of its exports."] pub guide, "guide");
entry!(#[doc = "Its script is the CommonJS file that `tabscope run` has Node load first."] pub node, "node");
entry!(#[doc = "Its script has a world of its own."] pub pace, "pace");

pub use causes::*;
pub use kept_secrets::*;
pub use locators::*;
pub use saved_state::*;
pub use scene::*;
pub use standalone::*;
pub use unfold::*;
pub use world::*;

pub const OVERLAY_CSS: &str = include_str!("../js/guide/overlay.css");
