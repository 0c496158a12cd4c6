//! Names the limit when a request on stdin is too long.
//!
//! rmcp skips such a line, finds its id and answers "Invalid request" by itself, with no hook for the words. It gives
//! those words with an id in no other case.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll};

use tokio::io::AsyncWrite;

pub const MAX_LINE_BYTES: usize = 16 << 20;
const BARE_REFUSAL: &str = r#","error":{"code":-32600,"message":"Invalid request"#;
const END: &str = "\"}}\n";

pub struct ExplainingWriter<W> {
    inner: W,
    /// What is still to be written of an explanation.
    unwritten: &'static [u8],
}

impl<W> ExplainingWriter<W> {
    pub fn new(inner: W) -> Self {
        Self { inner, unwritten: &[] }
    }
}

impl<W: AsyncWrite + Unpin> AsyncWrite for ExplainingWriter<W> {
    fn poll_write(mut self: Pin<&mut Self>, context: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        const EXPLANATION: &str = ": it is over the limit of 16 MB. Put large input in a file, and pass its path.";
        let this = &mut *self;
        while !this.unwritten.is_empty() {
            let written = std::task::ready!(Pin::new(&mut this.inner).poll_write(context, this.unwritten))?;
            this.unwritten = &this.unwritten[written..];
        }
        let has_id =
            bytes.starts_with(br#"{"jsonrpc":"2.0","id":"#) && !bytes.starts_with(br#"{"jsonrpc":"2.0","id":null"#);
        let refusal =
            bytes.strip_suffix(END.as_bytes()).filter(|start| has_id && start.ends_with(BARE_REFUSAL.as_bytes()));
        let written = std::task::ready!(Pin::new(&mut this.inner).poll_write(context, refusal.unwrap_or(bytes)))?;
        if refusal.is_some_and(|refusal| refusal.len() == written) {
            this.unwritten = EXPLANATION.as_bytes();
        }
        Poll::Ready(Ok(written))
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.inner).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.inner).poll_shutdown(context)
    }
}
