//! The Trace Event JSON format, as DevTools, Puppeteer and Lighthouse save it.

mod cpu_profile;
mod read;
mod write;

pub(crate) use read::read_json;
pub use write::write_json;
