//! Reaches a browser that is already running.

use std::path::Path;
use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use tabscope_cdp::Transport;
use url::Url;

use super::find;
use crate::system::root_cause;
use crate::{Channel, Error, Result, StartError, http_client};

/// Long enough for a person to notice Chrome's consent prompt.
const CONSENT_TIMEOUT: Duration = Duration::from_secs(120);

pub async fn websocket(url: &str, headers: &[(String, String)]) -> Result<Transport> {
    // The path and query of a hosted browser's address are its credentials.
    let place = Url::parse(url).map(|url| url.origin().ascii_serialization()).unwrap_or_default();
    match tokio::time::timeout(CONSENT_TIMEOUT, Transport::websocket(url, headers)).await {
        Ok(Ok(transport)) => Ok(transport),
        Ok(Err(error)) => Err(StartError::SocketRefused { place, why: error.to_string() }.into()),
        Err(_) => Err(StartError::SocketNotAccepted { place, waited: CONSENT_TIMEOUT }.into()),
    }
}

pub async fn by_url(address: &str) -> Result<Transport> {
    let socket =
        socket_of(address).await.map_err(|why| StartError::NoDebuggingPort { address: address.into(), why })?;
    websocket(&socket, &[]).await
}

/// The WebSocket address of the browser behind a debugging port.
pub async fn socket_of(address: &str) -> Result<String, String> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Version {
        web_socket_debugger_url: String,
    }
    Ok(ask_port::<Version>(address, "/json/version").await?.web_socket_debugger_url)
}

pub async fn ask_port<T: DeserializeOwned>(address: &str, path: &str) -> Result<T, String> {
    let ask = async {
        let mut url = Url::parse(address)?;
        url.set_path(path);
        let client = http_client().no_proxy().timeout(Duration::from_secs(10)).build()?;
        Ok::<_, Box<dyn std::error::Error + Send + Sync>>(
            client.get(url).send().await?.error_for_status()?.json().await?,
        )
    };
    ask.await.map_err(|error| root_cause(&*error))
}

/// A browser with debugging on writes its port and path into its profile. That port may serve no HTTP at all.
pub async fn by_profile(channel: Channel, profile: Option<&Path>) -> Result<Transport> {
    let folders = profile.map_or_else(|| find::personal_profiles(channel), |folder| vec![folder.to_owned()]);
    let mut error = Error::from(StartError::NotRunningOn(folders.first().cloned().unwrap_or_else(|| "?".into())));
    for text in folders.iter().filter_map(|folder| std::fs::read_to_string(folder.join("DevToolsActivePort")).ok()) {
        let mut lines = text.lines().map(str::trim);
        let (Some(Ok(port)), Some(path)) = (lines.next().map(str::parse::<u16>), lines.next()) else { continue };
        // A browser that has quit leaves its file behind, so a refusal is not the end.
        match websocket(&format!("ws://127.0.0.1:{port}/{}", path.trim_start_matches('/')), &[]).await {
            Ok(transport) => return Ok(transport),
            Err(refusal) => error = refusal,
        }
    }
    Err(error)
}
