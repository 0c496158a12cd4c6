//! The tabscope binary: an MCP server on stdio or HTTP, and a command line over a daemon.

mod allocator;
mod cli;
mod daemon;
mod host;
mod inheritance;
mod logging;
mod mcp;
mod private_file;
mod settings;
mod stats;
mod usage;
mod version;

fn main() -> std::process::ExitCode {
    tabscope_tools::run_helper_if_asked();
    inheritance::stop();
    allocator::map_large_blocks();
    cli::main()
}
