//! Request and response bodies, which stay in the browser until they are asked for.

use std::fs::File;
use std::io::{Read, Write};
use std::sync::Arc;
use std::time::Duration;

use super::Logs;
use encoding_rs::{Encoding, UTF_8};
use flate2::read::{MultiGzDecoder, ZlibDecoder};
use futures::future::OptionFuture;
use tabscope_model::{Event, Node, Request, RequestChange, Reveal, Role, Untrusted};
use tokio::time::timeout;

use crate::cdp::network::{GetRequestPostData, GetResponseBody, StreamResourceContent};
use crate::stream::from_base64;
use crate::{Error, Page, Result};

/// A body that unpacks to more stays packed.
const MAX_UNPACKED_BYTES: u64 = 16 << 20;
const MAX_URGENT_BYTES: u64 = 2 << 20;
const URGENT_TIMEOUT: Duration = Duration::from_secs(10);

/// The bytes that were sent, after any content encoding such as gzip is undone.
pub struct Body {
    bytes: Vec<u8>,
    encoding: &'static Encoding,
    role: Role,
}

impl Body {
    /// The body that came with the request, if it was small.
    pub(crate) fn sent_with(request: &Request) -> Option<Self> {
        let body = request.small_body()?;
        let Node::Binary(bytes) = body.node() else { return None };
        Some(Self::sent(request, bytes.clone()))
    }

    /// The browser unpacks what it receives, but not what a page has packed itself.
    fn sent(request: &Request, bytes: Vec<u8>) -> Self {
        let unpack = |packed: &mut dyn Read| {
            let mut plain = Vec::new();
            packed
                .take(MAX_UNPACKED_BYTES)
                .read_to_end(&mut plain)
                .ok()
                .filter(|size| (*size as u64) < MAX_UNPACKED_BYTES)
                .map(|_| plain)
        };
        let unpacked = match () {
            () if request.headers.says("content-encoding", "gzip") => unpack(&mut MultiGzDecoder::new(&bytes[..])),
            () if request.headers.says("content-encoding", "deflate") => unpack(&mut ZlibDecoder::new(&bytes[..])),
            () => None,
        };
        Self { bytes: unpacked.unwrap_or(bytes), encoding: UTF_8, role: Role::Sent }
    }

    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    /// `None` for binary data.
    pub fn text(&self) -> Option<Untrusted> {
        let (text, _, malformed) = self.encoding.decode(&self.bytes);
        (!malformed && !text.contains('\0')).then(|| Untrusted::with_role(text, self.role.clone()))
    }

    pub fn into_base64(self) -> Untrusted {
        Untrusted::binary(self.bytes)
    }

    /// Byte for byte, and so unmasked.
    pub fn save(&self, file: &mut File) -> std::io::Result<()> {
        file.write_all(&self.bytes)
    }
}

fn bytes_of(data: String, is_base64: bool) -> Result<Vec<u8>> {
    if is_base64 { from_base64(&data) } else { Ok(data.into_bytes()) }
}

fn gone<E>(_: E) -> Error {
    Error::other("the browser does not have it any more; repeat the request")
}

impl Page {
    /// Reads at once what cannot wait for a reply to ask: the secrets in an answer, and GraphQL's errors, which decide
    /// whether the request failed.
    pub(crate) fn read_if_urgent(self: &Arc<Self>, protocol_id: &str) -> Option<()> {
        let request = self.logs().request_by_protocol_id(protocol_id)?;
        self.witness_answer(request.clone());
        let page = request.graphql.is_some().then(|| self.clone())?;
        tokio::spawn(async move {
            let is_small = request.transferred.is_some_and(|bytes| bytes <= MAX_URGENT_BYTES);
            let read =
                OptionFuture::from(is_small.then(|| timeout(URGENT_TIMEOUT, page.logs().response_body(&request))));
            let text = read.await.and_then(|body| body.ok()?.ok()?.text());
            page.journal(Event::Request(request.protocol_id.clone(), RequestChange::GraphQlAnswer(text)));
        });
        None
    }
}

impl Logs<'_> {
    pub async fn request_body(self, request: &Request) -> Result<Body> {
        if let Some(body) = Body::sent_with(request) {
            return Ok(body);
        }
        let asked = GetRequestPostData { request_id: request.protocol_id.clone() };
        let answer = self.page.session_by_id(&request.session).call(asked).await.map_err(gone)?;
        Ok(Body::sent(request, bytes_of(answer.post_data, answer.base64_encoded)?))
    }

    pub async fn response_body(self, request: &Request) -> Result<Body> {
        let Some(response) = &request.response else { return Err(Error::other("there is no response")) };
        // The protocol knows a whole chain by one id, and would give the body of its last hop.
        if (300..400).contains(&response.status) && response.status != 304 {
            return Err(Error::other("the browser keeps no body of a redirect"));
        }
        let (session, request_id) = (self.page.session_by_id(&request.session), request.protocol_id.clone());
        let bytes = match session.call(GetResponseBody { request_id: request_id.clone() }).await {
            // A stream that stays open, or a body that the page has not read.
            Err(_) if request.ended.is_none() => {
                let so_far = session.call(StreamResourceContent { request_id }).await;
                from_base64(&so_far.map_err(|_| Error::other("it is still loading"))?.buffered_data)?
            }
            answer => answer.map_err(gone).and_then(|it| bytes_of(it.body, it.base64_encoded))?,
        };
        let encoding = Encoding::for_label(response.charset.as_bytes()).unwrap_or(UTF_8);
        Ok(Body { bytes, encoding, role: Role::Plain })
    }
}
