//! The overlay that guides a person through a page.
