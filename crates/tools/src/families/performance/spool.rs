//! Holds a trace as Chrome gave it: in a temporary file or, if that disk is full, in memory.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, Write};

pub enum Spool {
    Disk { file: File, length: u64 },
    Memory(Vec<u8>),
}

pub trait Rewindable: Read + Seek {}
impl<T: Read + Seek> Rewindable for T {}

impl Spool {
    pub fn new() -> Self {
        tempfile::tempfile().map_or(Self::Memory(Vec::new()), |file| Self::Disk { file, length: 0 })
    }

    pub fn append(&mut self, piece: &[u8]) -> io::Result<()> {
        match self {
            Self::Memory(bytes) => bytes.extend(piece),
            Self::Disk { file, length } => match file.write_all(piece) {
                Ok(()) => *length += piece.len() as u64,
                Err(_) => {
                    let mut bytes = Vec::new();
                    file.rewind()?;
                    file.take(*length).chain(piece).read_to_end(&mut bytes)?;
                    *self = Self::Memory(bytes);
                }
            },
        }
        Ok(())
    }

    pub fn reader(&self) -> Box<dyn Rewindable + '_> {
        match self {
            Self::Disk { file, .. } => Box::new(file),
            Self::Memory(bytes) => Box::new(Cursor::new(bytes)),
        }
    }
}
