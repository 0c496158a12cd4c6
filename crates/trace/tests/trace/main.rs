//! The engine on traces made here. Real recordings are tested through the binary, against DevTools' engine.

mod analysis;
mod files;
mod mutation;
mod perfetto;
mod sample;
