//! Reads and analyses V8 heap snapshots (`.heapsnapshot`), from Chrome or Node.
