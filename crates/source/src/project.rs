//! From the names that bundlers give to sources, to paths in the project.

use url::Url;

use crate::is_library;
use crate::paths::without_install_folder;

/// `../../src/cart.js` and `webpack://shop/./src/cart.js` are both `src/cart.js`. `base` is what a relative source is
/// relative to. `within_project` may shorten a path on disk.
pub fn project_path(source: &str, base: Option<&Url>, within_project: impl Fn(&str) -> Option<String>) -> String {
    let beside_map = base.and_then(|base| base.join(source).ok()).filter(|url| url.scheme() == "file");
    if let Some(path) = beside_map.map(|url| decoded(url.path())).filter(|path| !path.contains("node_modules/"))
        && let Some(relative) = within_project(without_slash_before_drive(&path))
    {
        return relative;
    }
    // A source that climbs out of the folder that is served is relative to the project, and not to that folder.
    let climbs = source.starts_with("../") && !base.is_some_and(|base| is_library(base.path()));
    let resolved = Url::options().base_url(if climbs { None } else { base }).parse(source).ok();
    let path = match &resolved {
        Some(url) if url.scheme() != "file" || source.starts_with("file:") => url.path(),
        _ => source.split('?').next().unwrap_or(source),
    };
    let path = decoded(path);
    if path.contains("node_modules/") {
        return without_install_folder(&path).into();
    }
    let is_served = base.is_some_and(|base| matches!(base.scheme(), "http" | "https"));
    let is_on_disk = path.starts_with("/@fs") || source.starts_with("file:") || source.starts_with('/') && !is_served;
    let is_on_disk = is_on_disk && !path.starts_with("/__parcel_source_root/");
    let path = path.strip_prefix("/@fs").unwrap_or(&path);
    if (is_on_disk || source.starts_with('/'))
        && let Some(relative) = within_project(without_slash_before_drive(path))
    {
        return relative;
    }
    if is_on_disk {
        return without_slash_before_drive(path).into();
    }
    let path = match path.split_once(")/") {
        Some((_layer, rest)) if source.contains(")/./") => rest,
        _ => path,
    };
    let is_prefix = |part: &&str| matches!(*part, "" | "." | ".." | "[project]" | "__parcel_source_root");
    path.split('/').skip_while(is_prefix).collect::<Vec<_>>().join("/")
}

fn decoded(path: &str) -> String {
    percent_encoding::percent_decode_str(path).decode_utf8_lossy().replace('\\', "/")
}

fn without_slash_before_drive(path: &str) -> &str {
    if path.get(2..4) == Some(":/") { path.trim_start_matches('/') } else { path }
}
