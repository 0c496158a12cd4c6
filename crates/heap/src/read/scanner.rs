//! Walks the outline of the JSON and its long arrays of integers, which are most of the file and which a general
//! parser reads several times slower. Everything else is cut out and handed to `serde_json`.

use std::io::{ErrorKind, Read};

use crate::error::damaged;
use crate::{Error, Result, Watch};

const BUFFER_BYTES: usize = 256 << 10;
/// The share of a whole load that reading takes.
pub const READ_PERCENT: u8 = 60;
/// No count, size or index has more; it also keeps every number clear of overflow.
const MAX_DIGITS: usize = 18;

pub struct Scanner<'a, R> {
    input: R,
    buffer: Vec<u8>,
    position: usize,
    filled: usize,
    /// Bytes of the file that came before the buffer.
    passed: u64,
    length: u64,
    watch: &'a Watch,
}

impl<'a, R: Read> Scanner<'a, R> {
    pub fn new(input: R, length: u64, watch: &'a Watch) -> Self {
        Self { input, buffer: vec![0; BUFFER_BYTES], position: 0, filled: 0, passed: 0, length, watch }
    }

    /// The unread bytes at hand: at least one.
    #[inline]
    pub fn ahead(&mut self) -> Result<&[u8]> {
        if self.position == self.filled {
            self.refill()?;
        }
        Ok(&self.buffer[self.position..self.filled])
    }

    #[cold]
    fn refill(&mut self) -> Result<()> {
        self.passed += self.filled as u64;
        (self.position, self.filled) = (0, 0);
        self.watch.reach((self.passed.min(self.length) * u64::from(READ_PERCENT) / self.length.max(1)) as u8)?;
        while self.filled == 0 {
            match self.input.read(&mut self.buffer) {
                Ok(0) => return Err(Error::Truncated),
                Ok(count) => self.filled = count,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(())
    }

    pub fn advance(&mut self, count: usize) {
        self.position += count;
    }

    /// The next byte that is not white space, left unread.
    #[inline]
    pub fn peek(&mut self) -> Result<u8> {
        loop {
            match self.ahead()?[0] {
                byte if byte.is_ascii_whitespace() => self.position += 1,
                byte => return Ok(byte),
            }
        }
    }

    /// Reads `byte` if it is next.
    #[inline]
    pub fn take(&mut self, byte: u8) -> Result<bool> {
        let found = self.peek()? == byte;
        self.position += usize::from(found);
        Ok(found)
    }

    pub fn expect(&mut self, byte: u8) -> Result<()> {
        if self.take(byte)? { Ok(()) } else { self.unexpected(&format!("`{}`", byte as char)) }
    }

    fn unexpected<T>(&self, wanted: &str) -> Result<T> {
        damaged(format!("expected {wanted} at byte {}", self.passed + self.position as u64))
    }

    pub fn integer(&mut self) -> Result<i64> {
        let sign = if self.take(b'-')? { -1 } else { 1 };
        let (mut value, mut digits) = (0, 0);
        while let byte @ b'0'..=b'9' = self.ahead()?[0] {
            if digits == MAX_DIGITS {
                return self.unexpected("a smaller number");
            }
            value = value * 10 + i64::from(byte - b'0');
            digits += 1;
            self.position += 1;
        }
        if digits == 0 { self.unexpected("a whole number") } else { Ok(sign * value) }
    }

    /// Reads an array of integers as rows of `width`.
    pub fn rows(&mut self, width: usize, mut each: impl FnMut(&[i64]) -> Result<()>) -> Result<()> {
        self.expect(b'[')?;
        if self.take(b']')? {
            return Ok(());
        }
        let mut row = vec![0; width];
        let mut column = 0;
        loop {
            let (value, is_last) = match self.plain_integer() {
                Some(value) => (value, false),
                None => (self.integer()?, !self.take(b',')?),
            };
            row[column] = value;
            column += 1;
            if column == width {
                each(&row)?;
                column = 0;
            }
            if is_last {
                self.expect(b']')?;
                return if column == 0 { Ok(()) } else { damaged("a table ends in the middle of a row") };
            }
        }
    }

    /// The common case: digits and then a comma, all within the buffer.
    #[inline]
    fn plain_integer(&mut self) -> Option<i64> {
        let window = self.buffer[..self.filled].get(self.position..self.position + MAX_DIGITS)?;
        let mut value = 0;
        for (count, &byte) in window.iter().enumerate() {
            if byte.is_ascii_digit() {
                value = value * 10 + i64::from(byte - b'0');
            } else if byte == b',' && count > 0 {
                self.position += count + 1;
                return Some(value);
            } else {
                break;
            }
        }
        None
    }

    /// Passes a string to `sink` in pieces, as written and with its quotes.
    pub fn raw_string(&mut self, sink: &mut impl FnMut(&[u8])) -> Result<()> {
        self.expect(b'"')?;
        sink(b"\"");
        loop {
            let ahead = self.ahead()?;
            let stop = ahead.iter().position(|&byte| byte == b'"' || byte == b'\\');
            let count = stop.map_or(ahead.len(), |stop| stop + 1);
            let last = ahead[count - 1];
            sink(&ahead[..count]);
            self.position += count;
            if last == b'"' {
                return Ok(());
            } else if last == b'\\' {
                sink(&self.ahead()?[..1]);
                self.position += 1;
            }
        }
    }

    /// Passes any value to `sink` in pieces, without its white space.
    pub fn raw_value(&mut self, sink: &mut impl FnMut(&[u8])) -> Result<()> {
        let mut depth = 0_u64;
        loop {
            match self.peek()? {
                b'"' => self.raw_string(sink)?,
                b',' | b']' | b'}' if depth == 0 => return Ok(()),
                byte => {
                    depth += u64::from(matches!(byte, b'[' | b'{'));
                    depth -= u64::from(matches!(byte, b']' | b'}'));
                    sink(&[byte]);
                    self.position += 1;
                }
            }
        }
    }
}
