//! Lighthouse audits.
