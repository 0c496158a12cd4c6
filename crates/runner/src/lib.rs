//! The process of `tabscope run`: runs a developer's server, hears its output and its Node processes, finds their original
//! lines, and tells any tabscope that connects. Knows nothing of pages or Chrome.

mod clients;
mod events;
mod hub;
mod lines;
mod logpoints;
mod node;
mod peers;
mod ports;
mod preload;
mod rewriting;
mod scripts;
mod sql;
mod terminal;
mod watching;

use std::ffi::OsString;
use std::io::{self, BufReader};
use std::path::Path;
use std::sync::Arc;
use std::{env, fs, thread};

use interprocess::local_socket::prelude::*;
use interprocess::local_socket::{Listener, ListenerOptions};
use tabscope_channel::{About, Greeting, address_of, own_runner_socket};
pub use tabscope_subprocess::{Exit, exit_as};

use crate::hub::Hub;

/// The files in which frameworks of any language look for variables.
const ENVIRONMENT_FILES: [&str; 4] = [".env", ".env.local", ".env.development", ".env.development.local"];

/// Returns when the command has ended. It runs even if nothing can follow it, and `warn` is then told why.
pub fn run(words: &[OsString], records_calls: bool, warn: impl FnOnce(anyhow::Error)) -> io::Result<Exit> {
    let folder = env::current_dir().unwrap_or_default();
    let command = words.iter().map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
    let about = About { command, folder: folder.to_string_lossy().into(), records_calls };
    let hub = Arc::new(Hub::new(about, &folder));
    hub.add_environment(environment(&folder));
    let (socket, listener, variables) = match listen(records_calls) {
        Ok((socket, listener, variables)) => (Some(socket), Some(listener), variables),
        Err(why) => {
            warn(why);
            Default::default()
        }
    };
    let reader = hub.clone();
    let child =
        tabscope_subprocess::spawn(words, &variables, move |stream, bytes| terminal::read(&reader, stream, bytes))?;
    hub.set_child(&child);
    if let Some(listener) = listener {
        let (server, watcher) = (hub.clone(), hub.clone());
        thread::spawn(move || accept(&server, &listener));
        thread::spawn(move || watching::watch(&watcher));
    }
    let exit = child.wait();
    drop(socket);
    watching::finish(&hub, exit);
    Ok(exit)
}

/// The socket's file goes when the first is dropped. The last are the variables that the command needs.
fn listen(records_calls: bool) -> anyhow::Result<(tempfile::TempPath, Listener, preload::Variables)> {
    let socket = own_runner_socket()?;
    let _ = fs::remove_file(&socket);
    // A named pipe leaves no file by which it could be found.
    #[cfg(windows)]
    fs::write(&socket, "")?;
    let listener = ListenerOptions::new().name(address_of(&socket)?).reclaim_name(false).create_sync()?;
    let socket = tempfile::TempPath::try_from_path(socket)?;
    let variables = preload::variables(&socket, records_calls)?;
    Ok((socket, listener, variables))
}

fn accept(hub: &Arc<Hub>, listener: &Listener) {
    for stream in listener.incoming() {
        let Ok(stream) = stream else {
            // Out of file descriptors, most likely: some will be closed soon.
            thread::sleep(std::time::Duration::from_millis(50));
            continue;
        };
        let hub = hub.clone();
        let _ = thread::Builder::new().spawn(move || {
            let outgoing = Arc::new(stream);
            let mut incoming = BufReader::with_capacity(1 << 16, &*outgoing);
            match lines::read(&mut incoming).and_then(|line| serde_json::from_slice(&line).ok()) {
                Some(Greeting::Client { protocol }) => clients::serve(&hub, protocol, incoming, &outgoing),
                Some(Greeting::Node { pid, .. }) => node::serve(&hub, pid, incoming, &outgoing),
                Some(Greeting::Asker { .. }) => node::answer(&hub, incoming, &*outgoing),
                None => {}
            }
        });
    }
}

fn environment(folder: &Path) -> Vec<(String, String)> {
    let own = env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
    let files = ENVIRONMENT_FILES.iter().map(|name| folder.join(name)).filter(|path| path.is_file());
    let variables = |text: String| {
        dotenvy::from_read_iter(text.trim_start_matches('\u{feff}').as_bytes()).flatten().collect::<Vec<_>>()
    };
    own.chain(files.flat_map(fs::read_to_string).flat_map(variables)).collect()
}
