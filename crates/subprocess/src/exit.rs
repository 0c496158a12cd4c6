//! How a command ended, and ending in the same way.

use std::fmt;
use std::io::Write;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Code(i32),
    Signal(i32),
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Exit::Code(code) => write!(f, "exit code {code}"),
            Exit::Signal(number) => {
                #[cfg(unix)]
                if let Some(name) = signal_hook::low_level::signal_name(number) {
                    return write!(f, "signal {name}");
                }
                write!(f, "signal {number}")
            }
        }
    }
}

/// Ends this process with the same code, or by the same signal: a shell leaves a loop only if Ctrl-C killed its child.
pub fn exit_as(exit: Exit) -> ! {
    let _ = std::io::stdout().flush();
    match exit {
        Exit::Code(code) => std::process::exit(code),
        Exit::Signal(number) => {
            #[cfg(unix)]
            die_by(number);
            std::process::exit(number.saturating_add(128))
        }
    }
}

#[cfg(unix)]
fn die_by(signal: i32) {
    use rustix::process::{Resource, Rlimit, setrlimit};
    use signal_hook::low_level::{emulate_default_handler, raise};

    // A core dump of ours would overwrite the command's.
    let _ = setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_dumpable_behavior(rustix::process::DumpableBehavior::NotDumpable);
    let _ = emulate_default_handler(signal).or_else(|_| raise(signal));
}
