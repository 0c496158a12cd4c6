//! Records what a person does in a page.

mod history;
mod log;
mod recorder;
mod step;

pub use recorder::Recording;
pub use step::{Entry, RecordedStep, UserInput};
