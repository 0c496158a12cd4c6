//! A command on Windows. It shares our console and stdin, and writes to pipes.

use std::ffi::OsStr;
use std::io::{self, Read, Write};
use std::os::windows::io::AsHandle;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use crate::exit::Exit;
use crate::output::{CHUNK_BYTES, DRAIN_LIMIT, Observer, Stream};

/// A blocking pipe does not say that it is empty, so this much silence stands for that.
const SILENCE: Duration = Duration::from_millis(5);
/// How long output is awaited after the command's end, as a process in the background may never fall silent.
const LAST_OUTPUT_LIMIT: Duration = Duration::from_secs(2);

/// `Command` alone finds no `npm.cmd` for `npm`.
pub fn command(program: &OsStr) -> io::Result<Command> {
    which::which(program).map(Command::new).map_err(|_| io::Error::new(io::ErrorKind::NotFound, "program not found"))
}

pub struct Child {
    process: std::process::Child,
    drainer: Drainer,
}

/// Each stream's count of steps, which is odd while a chunk is being copied.
#[derive(Clone, Default)]
pub struct Drainer(Arc<[AtomicUsize; 2]>);

impl Drainer {
    /// Returns once the command's output has fallen silent, or after 100 ms.
    pub fn drain(&self) {
        self.await_silence(SILENCE, DRAIN_LIMIT);
    }

    fn await_silence(&self, silence: Duration, limit: Duration) {
        let steps = || self.0.each_ref().map(|steps| steps.load(Ordering::SeqCst));
        let start = Instant::now();
        while start.elapsed() < limit {
            let before = steps();
            std::thread::sleep(silence);
            if steps() == before && before.iter().all(|steps| steps % 2 == 0) {
                return;
            }
        }
    }

    fn copy(&self, stream: Stream, source: impl Read + Send + 'static, observer: Observer) -> io::Result<()> {
        let (drainer, mut source, mut destination) = (self.clone(), source, destination(stream)?);
        let copy = move || {
            let steps = &drainer.0[stream as usize];
            let mut buffer = vec![0; CHUNK_BYTES];
            while let Ok(count @ 1..) = source.read(&mut buffer) {
                steps.fetch_add(1, Ordering::SeqCst);
                let written = destination.write_all(&buffer[..count]);
                observer.tell(stream, &buffer[..count]);
                steps.fetch_add(1, Ordering::SeqCst);
                if written.is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
                    return;
                }
            }
        };
        std::thread::Builder::new().name("output".into()).spawn(copy).map(drop)
    }
}

/// A console needs UTF-8 turned into its own encoding. All else takes the bytes as they are.
fn destination(stream: Stream) -> io::Result<Box<dyn Write + Send>> {
    use io::IsTerminal;
    let handle = match stream {
        Stream::Stdout => io::stdout().as_handle().try_clone_to_owned()?,
        Stream::Stderr => io::stderr().as_handle().try_clone_to_owned()?,
    };
    Ok(if handle.is_terminal() {
        Box::new(Console(stream, handle.into()))
    } else {
        Box::new(std::fs::File::from(handle))
    })
}

struct Console(Stream, std::fs::File);

impl Write for Console {
    /// Bytes that are not UTF-8 go to the console as they are, and so are read in its code page.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if std::str::from_utf8(bytes).is_err_and(|error| error.error_len().is_some() && bytes[0] & 0xC0 != 0x80) {
            return self.1.write(bytes);
        }
        match self.0 {
            Stream::Stdout => io::stdout().write(bytes).and_then(|count| io::stdout().flush().map(|()| count)),
            Stream::Stderr => io::stderr().write(bytes),
        }
        .or_else(|_| self.1.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Child {
    pub(crate) fn start(mut command: Command, observer: Observer) -> io::Result<Self> {
        // The console tells the command of Ctrl-C too, and we end when it does.
        let _ = ctrlc::set_handler(|| {});
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let drainer = Drainer::default();
        let stdout = process.stdout.take().map(|pipe| drainer.copy(Stream::Stdout, pipe, observer.clone()));
        let stderr = process.stderr.take().map(|pipe| drainer.copy(Stream::Stderr, pipe, observer));
        stdout.into_iter().chain(stderr).collect::<io::Result<()>>().inspect_err(|_| drop(process.kill()))?;
        Ok(Self { process, drainer })
    }

    pub fn id(&self) -> u32 {
        self.process.id()
    }

    pub fn drainer(&self) -> Drainer {
        self.drainer.clone()
    }

    /// Waits until the command has ended, and then passes on its last output.
    pub fn wait(mut self) -> Exit {
        let code = self.process.wait().ok().and_then(|status| status.code());
        self.drainer.await_silence(DRAIN_LIMIT, LAST_OUTPUT_LIMIT);
        Exit::Code(code.unwrap_or(1))
    }
}
