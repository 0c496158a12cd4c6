//! Request and response bodies, which stay in the browser until they are asked for.

use std::fs::File;
use std::io::Write;

use encoding_rs::{Encoding, UTF_8};
use serde::Deserialize;
use serde_json::json;
use tabscope_model::{Reveal, Role, Untrusted};

use super::Request;
use crate::stream::from_base64;
use crate::{Error, Result};

/// The bytes that were sent, after any content encoding such as gzip is undone.
pub struct Body {
    bytes: Vec<u8>,
    encoding: &'static Encoding,
    role: Role,
}

impl Body {
    pub(super) fn sent(bytes: Vec<u8>) -> Self {
        Self { bytes, encoding: UTF_8, role: Role::Sent }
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

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Payload {
    #[serde(alias = "postData")]
    body: String,
    #[serde(default)]
    base64_encoded: bool,
}

impl Payload {
    fn into_bytes(self) -> Result<Vec<u8>> {
        if self.base64_encoded { from_base64(&self.body) } else { Ok(self.body.into_bytes()) }
    }
}

impl Request {
    pub async fn request_body(&self) -> Result<Body> {
        let bytes = match &self.body {
            Some(bytes) => bytes.clone(),
            None => self.payload("Network.getRequestPostData").await?.into_bytes()?,
        };
        Ok(Body::sent(bytes))
    }

    pub async fn response_body(&self) -> Result<Body> {
        let unavailable = |why: &str| Err(Error::Other(why.into()));
        let Some(response) = &self.response else { return unavailable("there is no response") };
        // The protocol knows a whole chain by one id, and would give the body of its last hop.
        if (300..400).contains(&response.status) && response.status != 304 {
            return unavailable("the browser keeps no body of a redirect");
        }
        let encoding = Encoding::for_label(response.charset.as_bytes()).unwrap_or(UTF_8);
        let payload = match self.payload("Network.getResponseBody").await {
            Err(_) if self.ended.is_none() => return self.body_so_far(encoding).await,
            other => other?,
        };
        Ok(Body { bytes: payload.into_bytes()?, encoding, role: Role::Plain })
    }

    /// For a stream that stays open, or a body that the page has not read.
    async fn body_so_far(&self, encoding: &'static Encoding) -> Result<Body> {
        let params = json!({"requestId": self.protocol_id});
        let answer = self.session.call::<serde_json::Value>("Network.streamResourceContent", params).await;
        let answer = answer.map_err(|_| Error::Other("it is still loading".into()))?;
        Ok(Body {
            bytes: from_base64(answer["bufferedData"].as_str().unwrap_or_default())?,
            encoding,
            role: Role::Plain,
        })
    }

    async fn payload(&self, method: &'static str) -> Result<Payload> {
        let payload = self.session.call(method, json!({"requestId": self.protocol_id})).await;
        payload.map_err(|_| Error::Other("the browser does not have it any more; repeat the request".into()))
    }
}
