//! Extensions, PWAs, page tools and recordings.
