//! Turns a Perfetto recording into the JSON that DevTools opens.

use std::collections::HashSet;
use std::fs::File;
use std::io;
use std::io::{BufWriter, Read, Seek, SeekFrom, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::args::Wrapped;
use crate::event::{Event, Id, Micros, Sink, Thread, parse};
use crate::metadata::Metadata;
use crate::processes::PageProcesses;
use crate::{Error, TracedPage, perfetto};

/// Writes the traced page's events in the Perfetto trace `proto` to `output`, in time order, which DevTools relies on.
pub fn write_json(
    mut proto: impl Read + Seek,
    page: &TracedPage,
    metadata: &Metadata,
    output: impl Write,
    gzip: bool,
) -> Result<(), Error> {
    proto.rewind()?;
    let extensions = perfetto::Extensions::find(&mut proto)?;
    proto.rewind()?;
    let mut spool = Spool {
        file: BufWriter::new(tempfile::tempfile()?),
        line: Vec::new(),
        length: 0,
        index: Vec::new(),
        page: PageProcesses::default(),
        shared: HashSet::new(),
        named_scripts: HashSet::new(),
    };
    perfetto::read_perfetto(proto, page, &extensions, &mut spool)?;
    if gzip {
        let mut archive = GzEncoder::new(output, Compression::fast());
        spool.write_sorted(metadata, &mut archive)?;
        Ok(archive.finish()?.flush()?)
    } else {
        Ok(spool.write_sorted(metadata, output)?)
    }
}

/// Events as text in a temporary file, so that sorting them takes little memory.
struct Spool {
    file: BufWriter<File>,
    line: Vec<u8>,
    length: u64,
    index: Vec<Entry>,
    page: PageProcesses,
    /// The browser and GPU processes, which serve every tab.
    shared: HashSet<u32>,
    named_scripts: HashSet<(Thread, u64)>,
}

struct Entry {
    ts: Micros,
    dur: Micros,
    offset: u64,
    length: usize,
    pid: u32,
    is_for_devtools: bool,
}

impl Sink for Spool {
    fn reads_args(&self, _name: &str) -> bool {
        true
    }

    fn accept(&mut self, event: Event<'_>) -> io::Result<()> {
        if self.is_evaluated_source(&event) {
            return Ok(());
        }
        let Event { thread, ts, dur, phase, .. } = event;
        let line = &mut self.line;
        line.clear();
        // Arguments can hold JSON that V8 wrote; one bad piece must not spoil the file.
        let args = if serde_json::from_str::<IgnoredAny>(event.args).is_ok() { event.args } else { "{}" };
        write!(line, r#"{{"args":{args},"cat":"#)?;
        serde_json::to_writer(&mut *line, event.category)?;
        line.extend(br#","name":"#);
        serde_json::to_writer(&mut *line, event.name)?;
        write!(line, r#","ph":"{phase}","pid":{},"tid":{},"ts":{}"#, thread.pid, thread.tid, ts as i64)?;
        match phase {
            'X' => write!(line, r#","dur":{}"#, dur as i64)?,
            'I' | 'R' => line.extend(br#","s":"t""#),
            _ => {}
        }
        match event.id {
            Id::None => {}
            Id::Global(id) => write!(line, r#","id":"{id}""#)?,
            Id::InProcess(id) => write!(line, r#","id2":{{"local":"{id}"}}"#)?,
        }
        line.push(b'}');
        self.page.observe(&event);
        if phase == 'M' && matches!(event.args, r#"{"name":"Browser"}"# | r#"{"name":"GPU Process"}"#) {
            self.shared.insert(thread.pid);
        }
        let is_for_devtools = phase == 'M' || event.category.contains("devtools");
        self.index.push(Entry { ts, dur, offset: self.length, length: line.len(), pid: thread.pid, is_for_devtools });
        self.length += line.len() as u64;
        self.file.write_all(line)
    }
}

impl Spool {
    /// V8 compiles each argument of an evaluation as a script without a URL, and so whatever was filled into a field.
    /// A script's URL comes in one event, and its text in those that follow.
    fn is_evaluated_source(&mut self, event: &Event<'_>) -> bool {
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        struct Script {
            script_id: u64,
            url: String,
            source_text: Option<IgnoredAny>,
        }
        if !event.name.ends_with("ScriptCatchup") {
            return false;
        }
        let Some(Wrapped::<Script> { data: script, .. }) = parse(event.args) else { return true };
        let key = (event.thread, script.script_id);
        if !script.url.is_empty() {
            self.named_scripts.insert(key);
        }
        script.source_text.is_some() && !self.named_scripts.contains(&key)
    }

    fn write_sorted(mut self, metadata: &Metadata, output: impl Write) -> io::Result<()> {
        // The rest holds the URLs and scripts of other tabs, which may be another client's.
        self.index.retain(|entry| {
            self.page.contains(entry.pid) || (entry.is_for_devtools && self.shared.contains(&entry.pid))
        });
        // Of two slices that start together, the longer one is the parent and comes first.
        self.index.sort_by(|a, b| a.ts.total_cmp(&b.ts).then(b.dur.total_cmp(&a.dur)));
        let mut file = self.file.into_inner()?;
        let mut output = BufWriter::with_capacity(1 << 16, output);
        output.write_all(br#"{"metadata":"#)?;
        serde_json::to_writer(&mut output, metadata)?;
        output.write_all(br#","traceEvents":["#)?;
        for (number, entry) in self.index.iter().enumerate() {
            self.line.resize(entry.length, 0);
            file.seek(SeekFrom::Start(entry.offset))?;
            file.read_exact(&mut self.line)?;
            output.write_all(if number == 0 { b"\n" } else { b",\n" })?;
            output.write_all(&self.line)?;
        }
        output.write_all(b"\n]}\n")?;
        output.flush()
    }
}
