//! The two ways to reach a browser, each as a stream of messages in and a sink of messages out.

use std::pin::Pin;

use futures::stream::BoxStream;
use futures::{Sink, SinkExt, StreamExt, future, sink, stream};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader};
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::http::{HeaderName, HeaderValue};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{self, Message};

use crate::Error;

pub struct Transport {
    pub(crate) incoming: BoxStream<'static, Vec<u8>>,
    pub(crate) outgoing: Pin<Box<dyn Sink<String, Error = Error> + Send>>,
}

impl Transport {
    /// Messages that each end in a NUL byte.
    pub fn pipe(
        from_browser: impl AsyncRead + Unpin + Send + 'static,
        to_browser: impl AsyncWrite + Unpin + Send + 'static,
    ) -> Self {
        let incoming = stream::unfold(BufReader::with_capacity(1 << 16, from_browser), |mut reader| async {
            let mut message = Vec::new();
            reader.read_until(0, &mut message).await.ok()?;
            (message.pop() == Some(0)).then_some((message, reader))
        });
        let outgoing = sink::unfold(to_browser, |mut writer, mut message: String| async move {
            message.push('\0');
            writer.write_all(message.as_bytes()).await.map_err(|_| Error::Disconnected)?;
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
        let outgoing =
            outgoing.sink_map_err(|_| Error::Disconnected).with(|text: String| future::ok(Message::text(text)));
        Ok(Self { incoming: incoming.boxed(), outgoing: Box::pin(outgoing) })
    }
}
