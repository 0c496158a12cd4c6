//! The version of this binary.

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
