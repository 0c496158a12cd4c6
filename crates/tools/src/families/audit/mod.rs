use crate::prelude::*;

pub static FLAGS: &[&Flag] = &[];

pub fn tools() -> Vec<Tool> {
    Vec::new()
}

/// Installs Lighthouse into the user's cache, and gives its folder.
pub async fn install_lighthouse(
    _progress: impl Fn(crate::Progress) + Send + Sync + 'static,
) -> Result<std::path::PathBuf, String> {
    Err("Lighthouse is not part of this build.".into())
}
