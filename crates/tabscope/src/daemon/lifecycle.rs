//! Starting and stopping the daemon.
//!
//! Two locks order it: commands take `start` in turn, so only the first of them starts a daemon, and the daemon
//! holds `alive` until its browser has gone.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::{fs, io};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::Map;

use super::wire::{Request, Status};
use super::{Connection, Instance, Listener, saved, wire};
use crate::host::Host;
use crate::settings::{Mode, Settings};
use crate::usage::Usage;
use crate::version::VERSION;

/// The daemon process itself. Its settings come on stdin, where other users cannot read them.
pub fn run(instance: &Instance) -> Result<()> {
    // Out of the terminal's session, so that neither Ctrl-C nor a closed window ends it.
    #[cfg(unix)]
    let _ = rustix::process::setsid();
    let settings: Settings = serde_json::from_reader(io::stdin().lock()).context("Use `tabscope start`")?;
    let _alive = instance.lock("alive")?;
    Host::run(settings, async |host| {
        let listener = Listener::bind(&instance.name)?;
        writeln!(io::stdout(), "ready")?;
        listener.serve(host.clone(), host.engine.toolbox()).await;
        Ok(())
    })
    .map(drop)
}

/// Reaches the instance, starting a daemon if none runs.
pub fn connect_or_start(instance: &Instance) -> Result<Connection> {
    if let Some(running) = Connection::open(instance)?.filter(|running| running.status.version == VERSION) {
        return Ok(running);
    }
    ensure!(
        !instance.is_of_a_process(),
        "No tabscope {VERSION} runs as \"{}\". `tabscope status` lists the instances.",
        instance.name
    );
    let _turn = instance.lock("start")?;
    match Connection::open(instance)? {
        Some(running) if running.status.version == VERSION => Ok(running),
        Some(mut other) => {
            ensure!(
                !other.status.has_open_pages,
                "The daemon is version {} and has open pages; this is {VERSION}. `tabscope stop` closes them.",
                other.status.version
            );
            // Its flags may be guards, so its successor keeps them.
            let settings = other.settings()?;
            end(other)?;
            spawn(instance, &settings)
        }
        None => match saved::read(instance)? {
            Some(settings) => spawn(instance, &settings).map_err(|error| {
                anyhow!("{error:#}\nThe daemon has the flags of the last `tabscope start`. {}.", saved::WAY_OUT)
            }),
            None => spawn(instance, &Settings::new(Mode::Daemon, Map::new())),
        },
    }
}

/// Leaves a daemon running with these settings. Also tells of one with others that had to make way.
pub fn start(instance: &Instance, settings: &Settings) -> Result<(Connection, Option<Status>)> {
    if instance.is_of_a_process() {
        bail!(Usage(format!("Names such as \"{}\" belong to MCP servers and tours. Choose another.", instance.name)));
    }
    let wanted = settings.settle().map_err(Usage::from_error)?;
    let _turn = instance.lock("start")?;
    // First, so that no failure below lets the next command start a daemon without them.
    saved::write(instance, settings)?;
    let Some(mut running) = Connection::open(instance)? else { return Ok((spawn(instance, settings)?, None)) };
    // The same flags give other options once the config file has been edited.
    if running.status.version == VERSION
        && running.options()? == *wanted.given()
        && running.settings()?.flags == settings.flags
    {
        return Ok((running, None));
    }
    let replaced = running.status.clone();
    end(running)?;
    Ok((spawn(instance, settings)?, Some(replaced)))
}

/// Ends the daemon and forgets its flags. Tells whether it was running.
pub fn stop(instance: &Instance) -> Result<bool> {
    let _turn = (!instance.is_of_a_process()).then(|| instance.lock("start")).transpose()?;
    let was_running = Connection::open(instance)?.map(end).transpose()?.is_some();
    saved::forget(instance)?;
    Ok(was_running)
}

/// Returns once the daemon and its browser have gone.
fn end(mut running: Connection) -> Result<()> {
    let name = &running.instance.name;
    ensure!(
        running.status.mode == Mode::Daemon,
        "\"{name}\" is not a daemon; it ends with the program that started it."
    );
    running.send(&Request::Stop)?;
    let stuck = || format!("The daemon did not stop. End process {}", running.status.pid);
    running.instance.lock("alive").map(drop).with_context(stuck)
}

fn spawn(instance: &Instance, settings: &Settings) -> Result<Connection> {
    settings.settle().map_err(Usage::from_error)?;
    let log = instance.file("log");
    let _ = fs::remove_file(&log);
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["daemon", "--instance", &instance.name]).current_dir(instance.folder());
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(crate::private_file::open(&log)?);
    // A hidden console of its own: closing the caller's does not end it, and the programs that it runs open none.
    #[cfg(windows)]
    {
        use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW};
        std::os::windows::process::CommandExt::creation_flags(
            &mut command,
            CREATE_NO_WINDOW | CREATE_NEW_PROCESS_GROUP,
        );
    }
    let mut daemon = command.spawn().context("Cannot start the daemon")?;
    if let (Some(mut input), Some(output)) = (daemon.stdin.take(), daemon.stdout.take()) {
        input.write_all(&wire::line(settings)?)?;
        drop(input);
        BufReader::new(output).read_line(&mut String::new())?;
    }
    Connection::open(instance)?
        .with_context(|| format!("The daemon did not start. {}", fs::read_to_string(&log).unwrap_or_default().trim()))
}
