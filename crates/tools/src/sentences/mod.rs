//! What replies say of the errors and findings of the crates below, which give them as data.

mod audit;
mod chrome;
mod guide;
mod input;
mod inspect;
mod page;
mod platform;
mod recording;
mod source;
mod start;
mod workspace;

pub use input::{remark, shortfall, verdict};
pub use page::no_body;
pub use platform::WEB_APPS_NEED_LAUNCH;
pub use recording::{distortion, untouched};
pub use source::line_error;
pub use workspace::{needed_playwright, notice, omission};
