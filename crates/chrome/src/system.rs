//! What we use of this machine, with safe settings.

/// An HTTP client for what tabscope fetches itself. It follows no redirect, so that the caller can check each one.
pub fn http_client() -> reqwest::ClientBuilder {
    reqwest::Client::builder().redirect(reqwest::redirect::Policy::none())
}

/// The innermost reason, which the errors of the HTTP client wrap in several others.
pub(crate) fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    std::iter::successors(Some(error), |error| error.source()).last().map(ToString::to_string).unwrap_or_default()
}

/// A new folder that only this user can enter. Nothing removes it by itself.
pub fn private_folder(within: &std::path::Path, prefix: &str) -> std::io::Result<std::path::PathBuf> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    Ok(builder.prefix(prefix).tempdir_in(within)?.keep())
}

/// Seconds since 1970.
pub fn wall_time() -> f64 {
    std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64()
}
