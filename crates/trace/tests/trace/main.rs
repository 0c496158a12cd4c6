//! The engine on traces made here. Real recordings are tested through the binary, against DevTools' engine.

mod analysis;
mod comparisons;
mod coverage;
mod false_findings;
mod files;
mod mutation;
mod own_code;
mod perfetto;
mod rendering;
mod sample;
