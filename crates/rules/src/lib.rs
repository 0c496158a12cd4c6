//! Finds circles among the modules of a crate. The tests hold the workspace to `docs/architecture.md` with it.

mod circles;
mod modules;

pub use circles::circles;
pub use modules::Modules;
