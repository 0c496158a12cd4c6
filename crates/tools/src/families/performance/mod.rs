use crate::prelude::*;

pub static FLAGS: &[&Flag] = &[];

pub fn tools() -> Vec<Tool> {
    Vec::new()
}
