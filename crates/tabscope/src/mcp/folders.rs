//! Asks a local client for its roots and, for a path outside them, asks its person.
//!
//! Before revision 2026-07-28 the server sends a request and waits. From then on it ends the call with a question, and
//! the client calls again with the answer. Either way the questions come before the tool does anything.
#![expect(deprecated, reason = "roots are deprecated, and still in every revision")]

use std::path::{Path, PathBuf};
use std::time::Duration;

use parking_lot::Mutex;
use rmcp::RoleServer;
use rmcp::model::{
    BooleanSchema, CallToolRequestParams, ClientResult, ElicitRequest, ElicitRequestParams, ElicitResult,
    ElicitationAction, ElicitationSchema, InputRequest, InputRequiredResult, ListRootsRequest, ListRootsResult,
    PrimitiveSchemaDefinition, ServerRequest,
};
use rmcp::service::{PeerRequestOptions, RequestContext};
use serde::de::DeserializeOwned;
use tabscope_tools::{Folders, Toolbox};

use super::rounds::{Round, Signer};

/// Some clients offer roots and never answer.
const ROOTS_TIMEOUT: Duration = Duration::from_secs(2);
const CONSENT_TIMEOUT: Duration = Duration::from_secs(120);
const MAX_ALLOWED_PATHS: usize = 1000;
const WHOLE_FOLDER: &str = "wholeFolder";
const ROOTS_KEY: &str = "roots";
const CONSENT_KEY: &str = "consent";

#[derive(Default)]
pub struct ClientFolders {
    /// As last listed. They serve only for source maps: a path in a call is checked against a fresh list.
    last_roots: Mutex<Option<Vec<PathBuf>>>,
    allowed: Mutex<Vec<PathBuf>>,
    pub signer: Signer,
}

/// Ends a call, so that the client repeats it with the answer.
type Question = Box<InputRequiredResult>;

/// One call's questions.
pub struct Inquiry<'a> {
    pub known: &'a ClientFolders,
    pub toolbox: &'a Toolbox,
    pub request: &'a CallToolRequestParams,
    pub round: Option<Round>,
    pub context: &'a RequestContext<RoleServer>,
}

impl Inquiry<'_> {
    /// The folders for the call, or the question with which to end it. `before_person` runs before a wait for a person.
    pub async fn folders(&self, before_person: impl FnOnce()) -> Result<Folders, Question> {
        let offered = self.context.client_capabilities().unwrap_or_default();
        let mut folders = Folders { allowed: self.known.allowed.lock().clone(), ..Folders::default() };
        let last_roots = self.known.last_roots.lock().clone();
        let wants_source_maps = || last_roots.is_none() && self.toolbox.has_local_page(self.request.arguments.as_ref());
        if self.out_of_reach(&folders).is_empty() && !wants_source_maps() {
            return Ok(Folders { roots: last_roots.unwrap_or_default(), ..folders });
        }
        if offered.roots.is_some() {
            folders.roots = self.roots().await?;
        }
        *self.known.last_roots.lock() = Some(folders.roots.clone());

        let outside = self.out_of_reach(&folders);
        if !outside.is_empty() && offered.elicitation.is_some_and(|it| it.supports_form()) {
            before_person();
            let asked = Round { roots: folders.roots.clone(), asked: outside };
            let answer = self.consent(&asked).await?;
            let allowed = answer.map(|answer| allowed_by(&answer, asked.asked)).unwrap_or_default();
            folders.allowed.extend(allowed.iter().cloned());
            let mut remembered = self.known.allowed.lock();
            remembered.splice(..0, allowed);
            remembered.truncate(MAX_ALLOWED_PATHS);
        }
        Ok(folders)
    }

    fn out_of_reach(&self, folders: &Folders) -> Vec<PathBuf> {
        let arguments = self.request.arguments.as_ref();
        arguments.map(|it| self.toolbox.paths_out_of_reach(&self.request.name, it, folders)).unwrap_or_default()
    }

    fn can_send_requests(&self) -> bool {
        self.context.protocol_version().is_none_or(|version| version.has_initialize())
    }

    /// The answer that the repeated call has brought. Without one, the question is asked, if need be again.
    fn answer_to<T: DeserializeOwned>(&self, key: &str, request: InputRequest, round: &Round) -> Result<T, Question> {
        let was_asked = self.round.as_ref().is_some_and(|last| last.asked == round.asked);
        let answer = match &self.request.input_responses {
            Some(answers) if was_asked => answers.get(key),
            _ => None,
        };
        answer.and_then(|answer| serde_json::from_value(answer.clone()).ok()).ok_or_else(|| {
            let state = self.known.signer.sign(round, self.request);
            Box::new(InputRequiredResult::new(Some([(key.to_owned(), request)].into()), state))
        })
    }

    async fn roots(&self) -> Result<Vec<PathBuf>, Question> {
        let listed: Option<ListRootsResult> = match &self.round {
            _ if self.can_send_requests() => {
                tokio::time::timeout(ROOTS_TIMEOUT, self.context.peer.list_roots()).await.ok().and_then(Result::ok)
            }
            Some(round) if !round.asked.is_empty() => return Ok(round.roots.clone()),
            _ => Some(self.answer_to(
                ROOTS_KEY,
                InputRequest::ListRoots(ListRootsRequest::default()),
                &Round::default(),
            )?),
        };
        let roots = listed.map(|listed| listed.roots).unwrap_or_default();
        Ok(roots.iter().filter_map(|root| url::Url::parse(&root.uri).ok()?.to_file_path().ok()).collect())
    }

    async fn consent(&self, round: &Round) -> Result<Option<ElicitResult>, Question> {
        let form = ElicitRequest::new(self.form(&round.asked));
        if self.can_send_requests() {
            return Ok(self.show(form).await);
        }
        self.answer_to(CONSENT_KEY, InputRequest::Elicitation(form), round).map(Some)
    }

    /// Waits for the person's answer. The form is withdrawn if the call is cancelled, or if no answer comes.
    async fn show(&self, form: ElicitRequest) -> Option<ElicitResult> {
        let (request, options) = (ServerRequest::ElicitRequest(form), PeerRequestOptions::no_options());
        let mut shown = self.context.peer.send_cancellable_request(request, options).await.ok()?;
        match self.context.ct.run_until_cancelled(tokio::time::timeout(CONSENT_TIMEOUT, &mut shown.rx)).await {
            Some(Ok(Ok(Ok(ClientResult::ElicitResult(answer))))) => Some(answer),
            Some(Ok(_)) => None,
            None | Some(Err(_)) => {
                let _ = shown.cancel(Some("The call has ended.".into())).await;
                None
            }
        }
    }

    fn form(&self, paths: &[PathBuf]) -> ElicitRequestParams {
        // In quotes, so that a path cannot add words of its own to the question.
        let list = |show: fn(&Path) -> &Path| {
            paths.iter().map(|path| format!("{:?}", show(path).display().to_string())).collect::<Vec<_>>().join(", ")
        };
        let (paths, title) = (list(|path| path), format!("Also allow everything in and below {}", list(folder_of)));
        let whole_folder = BooleanSchema::new().title(title).with_default(false);
        ElicitRequestParams::FormElicitationParams {
            meta: None,
            message: format!(
                "{} wants to use {paths}, outside the project's folders. Let tabscope read and write there until it exits?",
                self.request.name
            ),
            requested_schema: ElicitationSchema::new(
                [(WHOLE_FOLDER.to_owned(), PrimitiveSchemaDefinition::Boolean(whole_folder))].into(),
            ),
        }
    }
}

fn folder_of(path: &Path) -> &Path {
    if path.is_dir() { path } else { path.parent().unwrap_or(path) }
}

fn allowed_by(answer: &ElicitResult, paths: Vec<PathBuf>) -> Vec<PathBuf> {
    if answer.action != ElicitationAction::Accept {
        return Vec::new();
    }
    let is_whole_folder = answer.content.as_ref().is_some_and(|content| content[WHOLE_FOLDER] == true);
    let widen = |path: PathBuf| if is_whole_folder { folder_of(&path).to_owned() } else { path };
    paths.into_iter().map(widen).collect()
}
