//! Live guidance.
