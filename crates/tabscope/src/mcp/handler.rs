//! Translates between one MCP client and its toolbox.

use std::borrow::Cow;
use std::sync::Arc;

use parking_lot::Mutex;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, InitializeRequestParams,
    InitializeResult, ListResourcesResult, ListToolsResult, PaginatedRequestParams, ProgressNotificationParam,
    ProtocolVersion, ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult, ServerCapabilities,
    ServerConfig, SubscriptionFilter, Tool, ToolAnnotations,
};
use rmcp::service::{NotificationContext, RequestContext, SubscriptionContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use tabscope_tools::{Call, Caller, Output, Progress, Ticket, Toolbox};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use super::folders::{ClientFolders, Inquiry};
use super::resources;
use super::sessions::RemoteSession;
use crate::host::Host;
use crate::settings::WATCH_CONFIG;
use crate::version::VERSION;

pub enum Client {
    /// On this machine, with the browser's ordinary pages.
    Local(Arc<Toolbox>),
    /// One of many, with pages of its own.
    Remote(RemoteSession),
}

/// A call's place in line, which the transport takes in wire order and attaches to the request.
#[derive(Clone)]
pub struct Admission(Arc<Mutex<Option<Ticket>>>);

impl From<Ticket> for Admission {
    fn from(ticket: Ticket) -> Self {
        Self(Arc::new(Mutex::new(Some(ticket))))
    }
}

pub struct Handler {
    host: Arc<Host>,
    client: Client,
    folders: ClientFolders,
    /// Cancelled when the client has left.
    pub gone: CancellationToken,
}

impl Handler {
    pub fn new(host: Arc<Host>, client: Client) -> Self {
        Self { host, client, folders: ClientFolders::default(), gone: CancellationToken::new() }
    }

    fn toolbox(&self) -> Result<&Arc<Toolbox>, ErrorData> {
        match &self.client {
            Client::Local(toolbox) => Ok(toolbox),
            Client::Remote(session) => {
                session.toolbox().ok_or_else(|| ErrorData::invalid_request("Send initialize first.", None))
            }
        }
    }

    /// For each file of a remote client's that the reply names.
    fn links(&self, text: &str, context: &RequestContext<RoleServer>) -> Vec<ContentBlock> {
        let knows_links = context.protocol_version().is_some_and(|version| version >= ProtocolVersion::V_2025_06_18);
        if !knows_links {
            return Vec::new();
        }
        let files = self.remote_toolbox().map(|toolbox| toolbox.made_files(|path| resources::is_named_in(text, path)));
        files.iter().flatten().filter_map(resources::describe).map(ContentBlock::resource_link).collect()
    }

    fn remote_toolbox(&self) -> Option<&Arc<Toolbox>> {
        if let Client::Remote(session) = &self.client { session.toolbox() } else { None }
    }

    fn result(&self, output: Output, context: &RequestContext<RoleServer>) -> CallToolResult {
        let links = self.links(&output.text, context);
        let images = output.images.into_iter().map(|image| ContentBlock::image(image.base64, image.mime_type));
        let content = [ContentBlock::text(output.text)].into_iter().chain(images).chain(links).collect();
        let mut result =
            if output.is_error { CallToolResult::error(content) } else { CallToolResult::success(content) };
        result.structured_content = self.host.options().structured_content().then(|| output.structured.into());
        result
    }
}

impl Drop for Handler {
    fn drop(&mut self) {
        self.gone.cancel();
    }
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        let mut capabilities = ServerCapabilities::builder().enable_tools();
        if self.host.options().on(&WATCH_CONFIG) {
            capabilities = capabilities.enable_tool_list_changed();
        }
        let mut capabilities = capabilities.build();
        capabilities.resources = matches!(self.client, Client::Remote(_)).then(Default::default);
        let mut info = ServerConfig::new(capabilities).with_server_info(Implementation::new("tabscope", VERSION));
        info.instructions = self.toolbox().ok().and_then(|toolbox| toolbox.instructions()).map(str::to_owned);
        info
    }

    fn supported_protocol_versions(&self) -> Cow<'static, [ProtocolVersion]> {
        Cow::Borrowed(match self.client {
            Client::Local(_) => ProtocolVersion::KNOWN_VERSIONS,
            // The stateless revision has no session, so over HTTP nothing would tell one client from another.
            Client::Remote(_) => ProtocolVersion::known_up_to(&ProtocolVersion::LATEST_WITH_INITIALIZE),
        })
    }

    async fn initialize(
        &self,
        request: InitializeRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<InitializeResult, ErrorData> {
        if let Client::Remote(session) = &self.client {
            session.take(&self.host).map_err(|full| ErrorData::internal_error(full, None))?;
        }
        context.peer.set_peer_info(request.clone());
        self.negotiate_initialize(&request)
    }

    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        let mut changes = self.host.changes();
        tokio::spawn(self.gone.clone().run_until_cancelled_owned(async move {
            while changes.changed().await.is_ok() && context.peer.notify_tool_list_changed().await.is_ok() {}
        }));
    }

    fn accepted_subscription_filter(&self, requested: &SubscriptionFilter) -> Option<SubscriptionFilter> {
        Some(requested.clone())
    }

    async fn listen(&self, context: SubscriptionContext) -> Result<(), ErrorData> {
        let mut changes = self.host.changes();
        loop {
            tokio::select! {
                Ok(()) = changes.changed() => drop(context.sink().notify_tool_list_changed().await),
                () = context.cancelled() => return Ok(()),
                () = self.gone.cancelled() => return Ok(()),
            }
        }
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = self.toolbox()?.tools().into_iter().map(|tool| {
            Tool::new(tool.name, tool.description, tool.schema)
                .annotate(ToolAnnotations::new().read_only(tool.read_only))
        });
        Ok(ListToolsResult::with_all_items(tools.collect()))
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        let files = self.remote_toolbox().map(|toolbox| toolbox.made_files(|_| true));
        Ok(ListResourcesResult::with_all_items(files.iter().flatten().filter_map(resources::describe).collect()))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let not_offered = || ErrorData::resource_not_found("Files are resources only over HTTP.", None);
        let toolbox = self.remote_toolbox().ok_or_else(not_offered)?;
        Ok(ReadResourceResult::new(vec![resources::read(toolbox.clone(), request.uri).await?]).into())
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let toolbox = self.toolbox()?;
        let mut admitted = context.extensions.get::<Admission>().and_then(|admission| admission.0.lock().take());
        if let Some(why) = toolbox.why_unknown(&request.name) {
            return Err(ErrorData::invalid_params(why, None));
        }
        let mut caller = Caller { text_only: !self.host.options().structured_content(), ..Caller::default() };
        // A remote client's roots would name folders on this machine that are not its to give.
        if matches!(self.client, Client::Local(_)) {
            let round = self.folders.signer.last_round(&request)?;
            let inquiry = Inquiry { known: &self.folders, toolbox, request: &request, round, context: &context };
            // Later calls do not wait in line while a person decides.
            match inquiry.folders(|| admitted = None).await {
                Ok(folders) => caller.folders = folders,
                Err(question) => return Ok((*question).into()),
            }
        }
        let (report, reports) = watch::channel(None);
        if context.meta.get_progress_token().is_some() {
            caller.progress = Some(Arc::new(move |progress| drop(report.send_replace(Some(progress)))));
        }
        let call = Call {
            ticket: admitted.unwrap_or_else(|| toolbox.admit()),
            name: request.name.into_owned(),
            arguments: request.arguments.unwrap_or_default(),
            cancel: context.ct.clone(),
            caller,
        };
        let mut running = Box::pin(self.host.call(toolbox, call));
        let output = tokio::select! {
            output = &mut running => output,
            () = forward_progress(reports, &context) => running.await,
        };
        Ok(self.result(output, &context).into())
    }
}

/// Sends the latest report each time the client is ready for one, until the call has no more.
async fn forward_progress(mut reports: watch::Receiver<Option<Progress>>, context: &RequestContext<RoleServer>) {
    let Some(token) = context.meta.get_progress_token() else { return };
    let mut sent = -1.0;
    while reports.changed().await.is_ok() {
        let notification = reports.borrow_and_update().as_ref().map(|report| {
            // MCP wants the value to rise, even when a tool starts counting a new phase.
            let rises = report.done > sent;
            sent = if rises { report.done } else { sent + 1.0 };
            let mut notification = ProgressNotificationParam::new(token.clone(), sent).with_message(&report.message);
            notification.total = if rises { report.total } else { None };
            notification
        });
        if let Some(notification) = notification
            && context.peer.notify_progress(notification).await.is_err()
        {
            return;
        }
    }
}
