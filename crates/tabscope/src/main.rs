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
    // The command of `run` gets all that it would have been handed alone.
    if std::env::args_os().nth(1).is_none_or(|command| command != "run") {
        inheritance::stop();
    }
    allocator::map_large_blocks();
    cli::main()
}
