//! Where a secret stands in a text.

use std::ops::Range;

#[derive(Clone)]
pub(crate) struct Find {
    pub range: Range<usize>,
    /// Where the quote stands that is to be put around the mask. Empty if it needs none.
    pub quote: Range<usize>,
    /// It is to be masked wherever else it turns up.
    pub is_remembered: bool,
}

impl Find {
    pub fn unremembered(range: Range<usize>) -> Self {
        Self { range, quote: 0..0, is_remembered: false }
    }

    pub fn credential(range: Range<usize>) -> Self {
        Self { is_remembered: true, ..Self::unremembered(range) }
    }
}
