//! React's format for server components and server actions: numbered rows of JSON that refer to each other.

mod form;
mod next;
mod resolve;
mod rows;

use crate::data::{Data, Part};
use crate::walk::Walk;

pub fn decode_answer(body: &[u8], walk: &mut Walk) -> Option<Vec<Part>> {
    resolve::root(&rows::read(body)?, walk).map(next::parts)
}

pub fn decode_arguments(body: &[u8], walk: &mut Walk) -> Option<Data> {
    resolve::root(&form::read(body)?, walk)
}
