//! Request and response bodies, which stay in the browser until they are asked for.

use std::borrow::Cow;
use std::fs::File;
use std::io::{Read, Write};

use encoding_rs::{Encoding, UTF_8};
use flate2::read::{MultiGzDecoder, ZlibDecoder};
use tabscope_cdp::network::{GetRequestPostData, GetResponseBody, StreamResourceContent};
use tabscope_chrome::from_base64;
use tabscope_model::{Node, Request, Reveal, Role, Untrusted};
use tabscope_payload::Format;

use crate::{Page, Result, logs};

/// A body that unpacks to more stays packed.
const MAX_UNPACKED_BYTES: u64 = 16 << 20;

/// Why a body cannot be had.
#[derive(Clone, Copy)]
pub enum NoBody {
    /// The browser does not have it any more.
    Evicted,
    NoResponse,
    Redirect,
    StillLoading,
}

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
            let size = packed.take(MAX_UNPACKED_BYTES).read_to_end(&mut plain).ok()?;
            ((size as u64) < MAX_UNPACKED_BYTES).then_some(plain)
        };
        let unpacked = if request.headers.says("content-encoding", "gzip") {
            unpack(&mut MultiGzDecoder::new(&bytes[..]))
        } else if request.headers.says("content-encoding", "deflate") {
            unpack(&mut ZlibDecoder::new(&bytes[..]))
        } else {
            None
        };
        Self { bytes: unpacked.unwrap_or(bytes), encoding: UTF_8, role: Role::Sent }
    }

    /// With the text that `restore` makes of its own, if it is in UTF-8.
    pub fn restored(mut self, restore: fn(&str) -> Cow<str>) -> Self {
        if let Ok(Cow::Owned(text)) = str::from_utf8(&self.bytes).map(restore) {
            self.bytes = text.into_bytes();
        }
        self
    }

    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    /// `None` for binary data.
    pub fn text(&self) -> Option<Untrusted> {
        let (text, _, malformed) = self.encoding.decode(&self.bytes);
        (!malformed && !text.contains('\0')).then(|| Untrusted::with_role(text, self.role.clone()))
    }

    /// The data that it carries, if it is in the format of a framework.
    pub fn decoded(&self, request: &Request) -> Option<(Format, Untrusted)> {
        let has_header = |name: &str| request.headers.has(name);
        let url = request.url().reveal().into_owned();
        let format = match self.role {
            Role::Sent => Format::of_request(has_header),
            _ => Format::of_response(&url, &request.response.as_ref()?.mime_type, has_header),
        }?;
        Some((format, Untrusted::with_role(format.decode(&self.bytes)?, self.role.clone())))
    }

    /// What to learn secrets from. Some formats keep names apart from values, and only decoding brings them together.
    pub fn readings(&self, request: &Request) -> impl Iterator<Item = Untrusted> {
        self.text().into_iter().chain(self.decoded(request).map(|(_, text)| text))
    }

    pub fn into_base64(self) -> Untrusted {
        Untrusted::binary(self.bytes)
    }

    /// Byte for byte, and so unmasked.
    pub fn save(&self, file: &mut File) -> std::io::Result<()> {
        file.write_all(&self.bytes)
    }
}

fn bytes_of(data: String, is_base64: bool) -> Result<Vec<u8>, NoBody> {
    if is_base64 { from_base64(&data).or(Err(NoBody::Evicted)) } else { Ok(data.into_bytes()) }
}

pub async fn request_body(page: &Page, request: &Request) -> Result<Body, NoBody> {
    if let Some(body) = Body::sent_with(request) {
        return Ok(body);
    }
    let asked = GetRequestPostData { request_id: request.protocol_id.clone() };
    let answer = logs::session_of(page, &request.session).call(asked).await.or(Err(NoBody::Evicted))?;
    Ok(Body::sent(request, bytes_of(answer.post_data, answer.base64_encoded)?))
}

pub async fn response_body(page: &Page, request: &Request) -> Result<Body, NoBody> {
    let Some(response) = &request.response else { return Err(NoBody::NoResponse) };
    // The protocol knows a whole chain by one id, and would give the body of its last hop.
    if (300..400).contains(&response.status) && response.status != 304 {
        return Err(NoBody::Redirect);
    }
    let (session, request_id) = (logs::session_of(page, &request.session), request.protocol_id.clone());
    let bytes = match session.call(GetResponseBody { request_id: request_id.clone() }).await {
        // A stream that stays open, or a body that the page has not read.
        Err(_) if request.ended.is_none() => {
            let so_far = session.call(StreamResourceContent { request_id }).await;
            bytes_of(so_far.or(Err(NoBody::StillLoading))?.buffered_data, true)?
        }
        answer => answer.or(Err(NoBody::Evicted)).and_then(|it| bytes_of(it.body, it.base64_encoded))?,
    };
    let encoding = Encoding::for_label(response.charset.as_bytes()).unwrap_or(UTF_8);
    Ok(Body { bytes, encoding, role: Role::Plain })
}
