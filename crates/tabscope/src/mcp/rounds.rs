//! The `requestState` that a client brings back when it repeats a call with the answer to a question.

use std::path::PathBuf;
use std::time::Duration;

use rmcp::ErrorData;
use rmcp::model::{CallToolRequestParams, RequestStateCodec, RequestStateError, SealOptions};
use serde::{Deserialize, Serialize};
use serde_json::json;
use uuid::Uuid;

const LIFETIME: Duration = Duration::from_secs(600);

/// What a call that is made again needs of its last round.
#[derive(Default, Serialize, Deserialize)]
pub struct Round {
    pub roots: Vec<PathBuf>,
    /// The paths that the person was asked about.
    pub asked: Vec<PathBuf>,
}

/// Signs a round for one call of one client, since it decides which files the call may reach.
pub struct Signer(RequestStateCodec);

impl Default for Signer {
    fn default() -> Self {
        Self(RequestStateCodec::new_unchecked([Uuid::new_v4(), Uuid::new_v4()].map(Uuid::into_bytes).concat()))
    }
}

impl Signer {
    pub fn sign(&self, round: &Round, call: &CallToolRequestParams) -> Option<String> {
        self.0.seal_json_with(round, &SealOptions::new().associated_data(&identity(call)).ttl(LIFETIME)).ok()
    }

    /// `None` for a first round, and for one that has expired, whose questions are asked anew.
    pub fn last_round(&self, call: &CallToolRequestParams) -> Result<Option<Round>, ErrorData> {
        match call.request_state.as_deref().map(|state| self.0.open_json_with(state, &identity(call))) {
            None | Some(Err(RequestStateError::Expired)) => Ok(None),
            Some(Ok(round)) => Ok(Some(round)),
            Some(Err(_)) => Err(ErrorData::invalid_params(
                "This server did not give that requestState for this call. Call again without it.",
                None,
            )),
        }
    }
}

/// The same in whatever order a client writes the arguments.
fn identity(call: &CallToolRequestParams) -> Vec<u8> {
    let mut identity = json!([call.name, call.arguments.clone().unwrap_or_default()]);
    identity.sort_all_objects();
    identity.to_string().into_bytes()
}
