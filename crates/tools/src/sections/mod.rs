//! The sections and lines that replies of many families share.

mod effects;
mod facts;
mod hindrances;
mod nodes;
mod pages;
mod requests;
pub mod servers;
mod status;

pub use facts::fact_lines;
pub use hindrances::hindrance_line;
pub use nodes::{change_line, line_length, node_line, unnumbered_change_line};
pub use pages::{Pages, page_line};
pub use requests::{MAX_URL_BYTES, duration_of, outcome_of, request_line, seconds_into_document};
pub use status::add_status;
