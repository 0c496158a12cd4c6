//! A browser's pages, and what is known of each. Features build on this crate, and it knows none of them.

pub mod action;
pub mod cache;
pub mod dialog;
pub mod element;
pub mod emulation;
mod error;
pub mod evaluation;
mod event;
pub mod frames;
pub mod geometry;
pub mod journal;
pub mod loading;
pub mod logs;
pub mod navigation;
mod page;
pub mod pauses;
pub mod permissions;
pub mod snapshot;
mod state;
pub mod targets;
pub mod wait;
pub mod witness;
pub mod workers;
pub mod world;
mod wrappers;

pub use element::Element;
pub use error::{Cause, Error, NavigationError, Result, Staleness};
pub use event::{PageEvent, SessionKind, Waits};
pub use page::{Browser, Listener, Page, Status};
pub use state::{Dialog, DialogAnswer, Emulation, Frame, Viewport};
pub use tabscope_model::{
    ActionId, ActionKind, Blame, CallFrame, Cursor, DownloadState, Earlier, Effects, Fact, Interrupter, Interruption,
    Outcome, Output, UnderWay,
};
