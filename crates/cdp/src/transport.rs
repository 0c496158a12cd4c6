//! The two ways to reach a browser, each as a stream of messages in and a sink of messages out.

use std::pin::Pin;

use futures::stream::BoxStream;
use futures::{Sink, SinkExt, StreamExt, future, sink, stream};
use serde_json::Value;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::http::{HeaderName, HeaderValue};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{self, Message};

use crate::{Error, cbor};

pub struct Transport {
    /// JSON.
    pub(crate) incoming: BoxStream<'static, Vec<u8>>,
    pub(crate) outgoing: Pin<Box<dyn Sink<Value, Error = Error> + Send>>,
}

impl Transport {
    /// For a browser that was started with `--remote-debugging-pipe=cbor`.
    pub fn pipe(
        from_browser: impl AsyncRead + Unpin + Send + 'static,
        to_browser: impl AsyncWrite + Unpin + Send + 'static,
    ) -> Self {
        let frames = stream::unfold(BufReader::with_capacity(1 << 16, from_browser), |mut reader| async {
            Some((read_frame(&mut reader).await?, reader))
        });
        let incoming = frames.filter_map(|frame| {
            let json = cbor::to_json(&frame);
            if json.is_none() {
                tracing::warn!("unreadable frame from the browser");
            }
            future::ready(json)
        });
        let outgoing = sink::unfold(to_browser, |mut writer, message: Value| async move {
            let mut frame = Vec::new();
            cbor::encode(&message, &mut frame);
            writer.write_all(&frame).await.map_err(|_| Error::Disconnected)?;
            Ok(writer)
        });
        Self { incoming: incoming.boxed(), outgoing: Box::pin(outgoing) }
    }

    pub async fn websocket(url: &str, headers: &[(String, String)]) -> Result<Self, Error> {
        let failed = |error: tungstenite::Error| Error::Connect(error.to_string());
        let mut request = url.into_client_request().map_err(failed)?;
        for (name, value) in headers {
            let (Ok(header), Ok(value)) = (HeaderName::try_from(name), HeaderValue::try_from(value)) else {
                return Err(Error::Connect(format!("the header {name:?} cannot be sent over HTTP")));
            };
            request.headers_mut().insert(header, value);
        }
        // A screenshot or a response body comes as one message of any size.
        let config = WebSocketConfig::default().max_message_size(None).max_frame_size(None);
        let (socket, _) =
            tokio_tungstenite::connect_async_with_config(request, Some(config), true).await.map_err(failed)?;
        let (outgoing, incoming) = socket.split();
        let incoming = incoming.take_while(|message| future::ready(message.is_ok())).filter_map(|message| {
            future::ready(message.ok().filter(|it| it.is_text() || it.is_binary()).map(|it| it.into_data().into()))
        });
        let outgoing = outgoing
            .sink_map_err(|_| Error::Disconnected)
            .with(|message: Value| future::ok(Message::text(message.to_string())));
        Ok(Self { incoming: incoming.boxed(), outgoing: Box::pin(outgoing) })
    }
}

/// What one envelope holds. `None` at the end, or where no envelope begins: nothing after that could be trusted.
async fn read_frame(reader: &mut (impl AsyncRead + Unpin)) -> Option<Vec<u8>> {
    let mut head = [0; 3];
    reader.read_exact(&mut head).await.ok().filter(|_| head == cbor::ENVELOPE)?;
    let mut frame = vec![0; reader.read_u32().await.ok()? as usize];
    reader.read_exact(&mut frame).await.ok()?;
    Some(frame)
}
