//! `tabscope [flags]`: the server of the one client that started it.

use std::io::IsTerminal;
use std::sync::Arc;

use anyhow::{Context, Result};
use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, ClientRequest, GetExtensions, ServerJsonRpcMessage};
use rmcp::service::ServerInitializeError;
use rmcp::transport::Transport;
use rmcp::transport::async_rw::AsyncRwTransport;
use tabscope_tools::Toolbox;
use tokio_util::sync::CancellationToken;

use super::handler::{Admission, Client, Handler};
use super::line_limit::{ExplainingWriter, MAX_LINE_BYTES};
use crate::daemon;
use crate::host::Host;

pub async fn serve(host: Arc<Host>) -> Result<()> {
    if std::io::stdin().is_terminal() {
        eprintln!("tabscope is waiting for an MCP client on stdin. `tabscope --help` lists the commands.");
    }
    let toolbox = host.engine.toolbox();
    let handler = Handler::new(host.clone(), Client::Local(toolbox.clone()));
    let (input, output) = rmcp::transport::io::stdio_pipes();
    let used = CancellationToken::new();
    let transport = InOrder {
        inner: AsyncRwTransport::new(input, ExplainingWriter::new(output)).with_max_line_length(MAX_LINE_BYTES),
        toolbox: toolbox.clone(),
        used: used.clone(),
        closed: handler.gone.clone(),
    };

    // `tabscope guide watch` reaches this server's pages through a socket. There are none before the first call.
    let commands = async {
        used.cancelled().await;
        match daemon::Listener::bind(&format!("mcp-{}", std::process::id())) {
            Ok(listener) => listener.serve(host, toolbox).await,
            Err(error) => tracing::info!("commands cannot reach this server: {error:#}"),
        }
        std::future::pending().await
    };
    let session = async {
        match rmcp::serve_server(handler, transport).await {
            Ok(running) => running.waiting().await.map(drop).context("The MCP session failed"),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(error).context("The MCP handshake failed"),
        }
    };
    tokio::select! { outcome = session => outcome, outcome = commands => outcome }
}

/// rmcp spawns a task for each request, which loses their order. This gives each call its ticket before that.
struct InOrder<T> {
    inner: T,
    toolbox: Arc<Toolbox>,
    used: CancellationToken,
    closed: CancellationToken,
}

impl<T: Transport<RoleServer>> Transport<RoleServer> for InOrder<T> {
    type Error = T::Error;

    fn send(&mut self, message: ServerJsonRpcMessage) -> impl Future<Output = Result<(), T::Error>> + Send + 'static {
        self.inner.send(message)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        let mut message = self.inner.receive().await;
        match &mut message {
            Some(ClientJsonRpcMessage::Request(sent)) if matches!(sent.request, ClientRequest::CallToolRequest(_)) => {
                sent.request.extensions_mut().insert(Admission::from(self.toolbox.admit()));
                self.used.cancel();
            }
            Some(_) => {}
            None => self.closed.cancel(),
        }
        message
    }

    fn close(&mut self) -> impl Future<Output = Result<(), T::Error>> + Send {
        self.inner.close()
    }
}
