use base64::prelude::*;
use serde::Deserialize;
use serde_json::json;

use crate::cdp::Session;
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
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Piece {
            #[serde(default)]
            base64_encoded: bool,
            data: String,
            eof: bool,
        }
        if self.ended {
            return Ok(None);
        }
        let piece: Piece = self.session.call("IO.read", json!({"handle": self.handle, "size": 1 << 20})).await?;
        self.ended = piece.eof;
        Ok(Some(if piece.base64_encoded { from_base64(&piece.data)? } else { piece.data.into_bytes() }))
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.session.send("IO.close", json!({"handle": self.handle}));
    }
}

pub(crate) fn from_base64(data: &str) -> Result<Vec<u8>> {
    BASE64_STANDARD.decode(data).map_err(|error| Error::other(format!("The browser sent bad base64: {error}.")))
}
