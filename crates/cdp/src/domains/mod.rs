//! The commands and events that we use, with only the fields that we use.
//!
//! They are written by hand: generated bindings take a CPU-minute to check, and reject values that they do not know.

pub mod accessibility;
pub mod audits;
pub mod browser;
pub mod css;
pub mod debugger;
pub mod dom;
pub mod dom_debugger;
pub mod dom_snapshot;
pub mod emulation;
pub mod extensions;
pub mod fetch;
pub mod heap_profiler;
pub mod indexed_db;
pub mod input;
pub mod inspector;
pub mod io;
pub mod log;
pub mod network;
pub mod page;
pub mod performance;
pub mod performance_timeline;
pub mod profiler;
pub mod pwa;
pub mod runtime;
pub mod security;
pub mod target;
pub mod tracing;
pub mod web_authn;
pub mod web_mcp;

/// Every command and event of these modules.
pub fn members() -> Vec<crate::schema::Member> {
    let domains = [
        accessibility::members,
        audits::members,
        browser::members,
        css::members,
        debugger::members,
        dom::members,
        dom_debugger::members,
        dom_snapshot::members,
        emulation::members,
        extensions::members,
        fetch::members,
        heap_profiler::members,
        indexed_db::members,
        input::members,
        inspector::members,
        io::members,
        log::members,
        network::members,
        page::members,
        performance::members,
        performance_timeline::members,
        profiler::members,
        pwa::members,
        runtime::members,
        security::members,
        target::members,
        tracing::members,
        web_authn::members,
        web_mcp::members,
    ];
    domains.into_iter().flat_map(|members| members()).collect()
}
