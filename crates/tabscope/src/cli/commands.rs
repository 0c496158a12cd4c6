//! The commands that are not tools.

use clap::{Arg, ArgAction, Command};
use serde_json::json;

use super::builtin::Builtin;
use super::output::{Format, ProgressBar};
use super::{clients, doctor, flags, guide, help, instances, reference, run, stats};
use crate::host::Host;
use crate::settings::{Mode, Settings};
use crate::{daemon, host, mcp};

fn for_instance(command: Command) -> Command {
    command.args([flags::instance_arg(), Format::arg()])
}

pub static ALL: &[Builtin] = &[
    Builtin {
        name: "start",
        about: "Start the daemon with flags (headless and isolated unless told otherwise)",
        arguments: |command| flags::with_flags(for_instance(command), Mode::Daemon),
        run: instances::start,
    },
    Builtin { name: "status", about: "Say whether the daemon runs", arguments: for_instance, run: instances::status },
    Builtin { name: "stop", about: "Stop the daemon and its browser", arguments: for_instance, run: instances::stop },
    Builtin {
        name: "daemon",
        about: "",
        arguments: for_instance,
        run: |matches, _| daemon::run(&flags::instance_of(matches)?),
    },
    Builtin {
        name: "serve",
        about: "Serve MCP over HTTP to many clients, each with pages of its own",
        arguments: |command| {
            let address = Arg::new("http")
                .long("http")
                .value_name("ADDRESS")
                .required(true)
                .value_parser(mcp::http::parse_address);
            flags::with_flags(command.arg(address.help("PORT, which is on loopback, or HOST:PORT.")), Mode::Http)
        },
        run: |matches, _| {
            let address = matches.get_one::<String>("http").map_or("", String::as_str);
            let settings = Settings::new(Mode::Http, flags::given_flags(matches, Mode::Http));
            Host::run(settings, async |host| mcp::http::serve(host, address).await).map(drop)
        },
    },
    Builtin {
        name: "run",
        about: "Run your server, so that replies tell what it did for each request",
        arguments: run::arguments,
        run: run::run,
    },
    Builtin {
        name: "guide",
        about: "Guide a person through a page: watch, run, demo",
        arguments: guide::arguments,
        run: guide::run,
    },
    Builtin {
        name: "doctor",
        about: "Check that a browser is found, starts and answers",
        arguments: |command| flags::with_flags(command.arg(Format::arg()), Mode::Stdio),
        run: doctor::run,
    },
    Builtin {
        name: "config",
        about: "Print the snippet that adds tabscope to an MCP client",
        arguments: clients::arguments,
        run: clients::run,
    },
    Builtin {
        name: "install",
        about: "Install Lighthouse ahead of the first audit",
        arguments: |command| {
            command.args([Arg::new("package").required(true).value_parser(["lighthouse"]), Format::arg()])
        },
        run: |_, format| {
            let bar = ProgressBar::default();
            let installing =
                tabscope_tools::install_lighthouse(move |step| bar.show(step.done, step.total, step.message));
            let folder = host::runtime()?.block_on(installing).map_err(anyhow::Error::msg)?.display().to_string();
            format.print(&format!("Lighthouse is installed in {folder}."), json!({"folder": folder}))
        },
    },
    Builtin {
        name: "stats",
        about: "Show calls, failures, latency and reply size by tool",
        arguments: |command| {
            let reset = Arg::new("reset").long("reset").action(ArgAction::SetTrue).help("Delete the statistics.");
            command.args([reset, Format::arg()])
        },
        run: stats::run,
    },
    Builtin {
        name: "completions",
        about: "Print completions for bash, zsh, fish, elvish or powershell",
        arguments: |command| {
            command.arg(Arg::new("shell").required(true).value_parser(clap::value_parser!(clap_complete::Shell)))
        },
        run: |matches, _| help::completions(matches, ALL),
    },
    Builtin {
        name: "reference",
        about: "Print the reference of all tools or all options as Markdown",
        arguments: |command| command.arg(Arg::new("page").required(true).value_parser(["tools", "options"])),
        run: reference::run,
    },
    Builtin {
        name: "help",
        about: "Explain a command or a tool; `help options` explains every flag",
        arguments: |command| command.arg(Arg::new("topic").help("A command, a tool, or `options`.")),
        run: |matches, _| help::run(matches, ALL),
    },
];
