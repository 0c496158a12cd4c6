//! Streams events out of a JSON trace, holding one window of the file at a time.

use std::borrow::Cow;
use std::io;
use std::io::{BufRead, BufReader, Read};

use serde::Deserialize;
use serde_json::value::RawValue;

use super::cpu_profile::ProfileFile;
use crate::Error;
use crate::event::{Event, Id, MAX_ENTRY_BYTES, Sink, Thread, parse};
use crate::metadata::Metadata;

const WINDOW_BYTES: usize = 1 << 20;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// Reads `{"traceEvents": [...]}`, a bare array of events or a `.cpuprofile`, plain or gzipped.
pub(crate) fn read_json(input: impl Read, sink: &mut impl Sink) -> Result<Metadata, Error> {
    let mut input = BufReader::new(input);
    if !input.fill_buf()?.starts_with(&GZIP_MAGIC) {
        return read_text(&mut input, sink);
    }
    read_text(&mut flate2::bufread::MultiGzDecoder::new(input), sink).map_err(|error| match error {
        Error::Io(error) if error.kind() == io::ErrorKind::InvalidInput => Error::DamagedArchive,
        other => other,
    })
}

fn read_text(input: &mut dyn Read, sink: &mut impl Sink) -> Result<Metadata, Error> {
    let input = encoding_rs_io::DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding_rs::UTF_8))
        .bom_override(true)
        .build(input);
    let mut window = Window { input, bytes: Vec::new(), at: 0, passed: 0, ended: false };
    let metadata = match window.peek()? {
        None => return Err(Error::Empty),
        Some(b'[') => read_events(&mut window, sink).map(|()| Metadata::default())?,
        Some(b'{') => read_object(&mut window, sink)?,
        Some(_) => return Err(Error::Foreign("it is not JSON or gzipped JSON")),
    };
    // Reading to the end also checks the archive's checksum.
    match window.peek()? {
        None => Ok(metadata),
        Some(_) => Err(window.damaged()),
    }
}

fn read_object(window: &mut Window<impl Read>, sink: &mut impl Sink) -> Result<Metadata, Error> {
    let (mut metadata, mut has_events) = (Metadata::default(), false);
    let mut profile = ProfileFile::default();
    window.list(b'{', b'}', |window| {
        let key = window.raw(|key| text(key).into_owned())?;
        window.expect(b':')?;
        match key.as_str() {
            "traceEvents" => {
                has_events = true;
                read_events(window, sink)
            }
            "metadata" => window.raw(|raw| metadata = read_metadata(raw.get())),
            "snapshot" if !has_events => Err(Error::Foreign("it is a heap snapshot")),
            "log" if !has_events => Err(Error::Foreign("it is a HAR file")),
            "lighthouseVersion" => Err(Error::Foreign("it is a Lighthouse report; --save-assets writes the trace")),
            key => window.raw(|raw| profile.take(key, raw)),
        }
    })?;
    if has_events || profile.emit(sink)? {
        Ok(metadata)
    } else {
        Err(Error::Foreign("it has no traceEvents and no CPU samples"))
    }
}

fn read_metadata(json: &str) -> Metadata {
    #[derive(Deserialize)]
    struct ChromeMetadata {
        trace_processor_stats: Stats,
    }
    #[derive(Deserialize)]
    struct Stats {
        traced_buf: Vec<Buffer>,
    }
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Buffer {
        chunks_discarded: f64,
        chunks_overwritten: f64,
    }
    let mut metadata: Metadata = parse(json).unwrap_or_default();
    let buffers = parse::<ChromeMetadata>(json).map(|chrome| chrome.trace_processor_stats.traced_buf);
    metadata.data_loss_occurred |=
        buffers.iter().flatten().any(|buffer| buffer.chunks_discarded + buffer.chunks_overwritten > 0.0);
    metadata
}

/// Every field is raw, because producers differ in which ones are numbers and which are strings.
#[derive(Default, Deserialize)]
#[serde(default)]
struct RawEvent<'a> {
    #[serde(borrow)]
    name: Option<&'a RawValue>,
    cat: Option<&'a RawValue>,
    ph: Option<&'a RawValue>,
    pid: Option<&'a RawValue>,
    tid: Option<&'a RawValue>,
    ts: Option<&'a RawValue>,
    dur: Option<&'a RawValue>,
    id: Option<&'a RawValue>,
    id2: Option<ScopedId<'a>>,
    args: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct ScopedId<'a> {
    #[serde(borrow)]
    local: Option<&'a RawValue>,
    global: Option<&'a RawValue>,
}

fn read_events(window: &mut Window<impl Read>, sink: &mut impl Sink) -> Result<(), Error> {
    let mut count = 0_u64;
    window.list(b'[', b']', |window| {
        if count == 0 && window.peek()?.is_some_and(|byte| byte != b'{') {
            return Err(Error::Foreign("its list does not hold events"));
        }
        let is_event = window.value(|bytes| {
            let (raw, length) = first_value::<RawEvent>(bytes)?;
            // A value that ends with the window is offered again, and must reach the sink only once.
            Ok((if length < bytes.len() { emit(&raw, sink) } else { Ok(true) }, length))
        })??;
        count += u64::from(is_event);
        Ok(())
    })?;
    if count == 0 { Err(Error::Foreign("it holds no events")) } else { Ok(()) }
}

fn emit(raw: &RawEvent<'_>, sink: &mut impl Sink) -> io::Result<bool> {
    let Some(phase) = raw.ph.and_then(|phase| text(phase).chars().next()) else { return Ok(false) };
    let number = |field: Option<&RawValue>| {
        field.and_then(|raw| text(raw).parse::<f64>().ok()).filter(|number| number.is_finite()).unwrap_or(0.0)
    };
    let global = raw.id.or(raw.id2.as_ref().and_then(|id| id.global));
    let id = match (global, raw.id2.as_ref().and_then(|id| id.local)) {
        (Some(id), _) => Id::Global(id.get()),
        (None, Some(id)) => Id::InProcess(id.get()),
        (None, None) => Id::None,
    };
    sink.accept(Event {
        name: &raw.name.map(text).unwrap_or_default(),
        category: &raw.cat.map(text).unwrap_or_default(),
        phase,
        thread: Thread { pid: number(raw.pid) as u32, tid: number(raw.tid) as u32 },
        ts: number(raw.ts),
        dur: number(raw.dur).max(0.0),
        cpu: None,
        id,
        args: raw.args.map_or("{}", RawValue::get),
    })?;
    Ok(true)
}

fn text(raw: &RawValue) -> Cow<'_, str> {
    let json = raw.get();
    if json.contains('\\') { parse::<String>(json).unwrap_or_default().into() } else { json.trim_matches('"').into() }
}

fn first_value<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<(T, usize), Option<serde_json::Error>> {
    let mut values = serde_json::Deserializer::from_slice(bytes).into_iter();
    let value = values.next().ok_or(None)?.map_err(Some)?;
    Ok((value, values.byte_offset()))
}

/// The unread part of the input. It grows only when a single value does not fit.
struct Window<R> {
    input: R,
    bytes: Vec<u8>,
    at: usize,
    passed: u64,
    ended: bool,
}

impl<R: Read> Window<R> {
    fn refill(&mut self) -> Result<(), Error> {
        self.bytes.drain(..self.at);
        self.passed += self.at as u64;
        self.at = 0;
        if self.bytes.len() >= MAX_ENTRY_BYTES {
            return Err(Error::EntryTooLarge);
        }
        let wanted = self.bytes.len().max(WINDOW_BYTES);
        self.ended = self.input.by_ref().take(wanted as u64).read_to_end(&mut self.bytes)? < wanted;
        Ok(())
    }

    fn damaged(&self) -> Error {
        Error::Damaged { offset: self.passed + self.at as u64 }
    }

    /// The next byte that is not white space.
    fn peek(&mut self) -> Result<Option<u8>, Error> {
        loop {
            match self.bytes.get(self.at) {
                Some(byte) if byte.is_ascii_whitespace() => self.at += 1,
                Some(&byte) => return Ok(Some(byte)),
                None if self.ended => return Ok(None),
                None => self.refill()?,
            }
        }
    }

    fn skip(&mut self, byte: u8) -> Result<bool, Error> {
        let found = self.peek()?.ok_or(Error::CutOff)? == byte;
        self.at += usize::from(found);
        Ok(found)
    }

    fn expect(&mut self, byte: u8) -> Result<(), Error> {
        if self.skip(byte)? { Ok(()) } else { Err(self.damaged()) }
    }

    fn list(&mut self, open: u8, close: u8, mut item: impl FnMut(&mut Self) -> Result<(), Error>) -> Result<(), Error> {
        self.expect(open)?;
        while !self.skip(close)? {
            item(self)?;
            if !self.skip(b',')? {
                return self.expect(close);
            }
        }
        Ok(())
    }

    /// Runs `read` on the unread bytes, with more of them each time it runs out.
    fn value<T>(
        &mut self,
        mut read: impl FnMut(&[u8]) -> Result<(T, usize), Option<serde_json::Error>>,
    ) -> Result<T, Error> {
        loop {
            let unread = &self.bytes[self.at..];
            match read(unread) {
                // Every value is followed by a comma or bracket; without one, a number may have more digits.
                Ok((value, length)) if length < unread.len() => {
                    self.at += length;
                    return Ok(value);
                }
                Err(Some(error)) if !error.is_eof() && !stops_inside_number(unread, &error) => {
                    return Err(self.damaged());
                }
                _ if self.ended => return Err(Error::CutOff),
                _ => self.refill()?,
            }
        }
    }

    fn raw<T>(&mut self, mut read: impl FnMut(&RawValue) -> T) -> Result<T, Error> {
        self.value(|bytes| first_value::<&RawValue>(bytes).map(|(raw, length)| (read(raw), length)))
    }
}

/// While skipping a value, `serde_json` reports input that ends in `-`, `1.` or `1e` as a bad number, not as an end.
fn stops_inside_number(unread: &[u8], error: &serde_json::Error) -> bool {
    let last_line = unread.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    matches!(unread.last(), Some(b'-' | b'+' | b'.' | b'e' | b'E'))
        && error.column() >= last_line.len()
        && error.line() > unread.iter().filter(|&&byte| byte == b'\n').count()
}
