//! Splits a Perfetto trace into its packets.

use std::io;
use std::io::{BufReader, Read};

use prost::bytes::Bytes;

use crate::Error;
use crate::event::MAX_ENTRY_BYTES;

/// Field 1 of `Trace`, length-delimited.
const PACKET_KEY: u64 = 0x0a;

pub fn for_each_packet(input: impl Read, mut visit: impl FnMut(Bytes) -> io::Result<()>) -> Result<(), Error> {
    let mut input = BufReader::with_capacity(1 << 16, input);
    while let Some(key) = read_varint(&mut input)? {
        if key != PACKET_KEY {
            return Err(Error::Foreign("it is not a Perfetto trace"));
        }
        let length = read_varint(&mut input)?.ok_or(Error::CutOff)?;
        if length > MAX_ENTRY_BYTES as u64 {
            return Err(Error::EntryTooLarge);
        }
        let mut packet = vec![0; length as usize];
        input.read_exact(&mut packet)?;
        visit(packet.into())?;
    }
    Ok(())
}

fn read_varint(input: &mut BufReader<impl Read>) -> Result<Option<u64>, Error> {
    let (mut value, mut shift) = (0, 0);
    for byte in input.bytes().take(10) {
        let byte = byte?;
        value |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Ok(Some(value));
        }
        shift += 7;
    }
    if shift == 0 { Ok(None) } else { Err(Error::CutOff) }
}
