//! The protocol's streams, and its base64.

use base64::prelude::*;
use tabscope_cdp::{Session, io};

use crate::{Error, Result};

/// Bytes that the browser hands over piece by piece. Closed when dropped.
pub struct Stream {
    session: Session,
    handle: String,
    ended: bool,
}

impl Stream {
    pub fn new(session: Session, handle: String) -> Self {
        Self { session, handle, ended: false }
    }

    /// The next piece, or `None` at the end.
    pub async fn next(&mut self) -> Result<Option<Vec<u8>>> {
        if self.ended {
            return Ok(None);
        }
        let (bytes, is_last) = self.read().await?;
        self.ended = is_last;
        Ok(Some(bytes))
    }

    /// What there is now, and whether that is all. A stream that is still being written may have more later.
    pub async fn read(&self) -> Result<(Vec<u8>, bool)> {
        let piece = self.session.call(io::Read { handle: self.handle.clone(), size: 1 << 20 }).await?;
        Ok((if piece.base64_encoded { from_base64(&piece.data)? } else { piece.data.into_bytes() }, piece.eof))
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.session.call(io::Close { handle: std::mem::take(&mut self.handle) }).ignore();
    }
}

pub fn from_base64(data: &str) -> Result<Vec<u8>> {
    BASE64_STANDARD.decode(data).map_err(|error| Error::BadBase64(error.to_string()))
}
