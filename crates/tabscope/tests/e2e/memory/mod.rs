//! Heap snapshots and leaks.
