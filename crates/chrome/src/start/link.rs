//! The way to a browser, before anything has been said on it.

use std::sync::Arc;

use tabscope_cdp::Transport;

use super::launch::{Process, StartNotice};
use super::{attach, launch};
use crate::start::webdriver;
use crate::{Result, Settings, Source};

pub struct Link {
    pub(crate) settings: Arc<Settings>,
    pub(crate) transport: Transport,
    pub(crate) process: Option<Process>,
    pub(crate) webdriver: Option<webdriver::Session>,
    pub(crate) notices: Vec<StartNotice>,
}

impl Link {
    pub async fn establish(settings: Arc<Settings>) -> Result<Self> {
        let (mut notices, mut process, mut webdriver) = (Vec::new(), None, None);
        let transport = match &settings.source {
            Source::Launch(how) => {
                let (launched, pipe) = launch::launch(how, &settings.policy, &mut notices)?;
                process = Some(launched);
                pipe
            }
            Source::WebDriver(how) => {
                let (session, socket) = webdriver::start(how, &settings.policy).await?;
                webdriver = Some(session);
                socket
            }
            Source::Url(url) => attach::by_url(url).await?,
            Source::WebSocket { url, headers } => attach::websocket(url, headers).await?,
            Source::Running { channel, profile } => attach::by_profile(*channel, profile.as_deref()).await?,
        };
        Ok(Self { settings, transport, process, webdriver, notices })
    }
}
