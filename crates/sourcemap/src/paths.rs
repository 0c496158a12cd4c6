//! From the names that bundlers give to sources, to paths in the project and the packages that they are of.

use url::Url;

/// Whether a path or a script's URL is of a package, or of a bundler's own code.
pub fn is_library(path: &str) -> bool {
    let marks = ["node_modules/", "node_modules_", "/webpack/runtime/", "/@vite/", "/@react-refresh", "[turbopack]"];
    marks.iter().any(|mark| path.contains(mark)) || path.ends_with("/webpack/bootstrap")
}

/// A library's file from its last `node_modules/` on, since a package is the same wherever it was installed.
pub fn without_install_folder(path: &str) -> &str {
    path.rfind("node_modules/").map_or(path, |start| &path[start..])
}

/// Such as `lodash` or `@mui/material`. `None` for a path outside `node_modules`.
pub fn package_of(path: &str) -> Option<&str> {
    let inner = without_install_folder(path).strip_prefix("node_modules/")?;
    // Vite serves each package that it has built beforehand as one file, named after the import.
    if let Some(file) = inner.strip_prefix(".vite/deps/") {
        return file.split(".js").next();
    }
    let end = inner.match_indices('/').nth(usize::from(inner.starts_with('@')));
    Some(end.map_or(inner, |(end, _)| &inner[..end]))
}

/// `../../src/cart.js` and `webpack://shop/./src/cart.js` are both `src/cart.js`. `base` is what a relative source is
/// relative to. `within_project` may shorten a path on disk.
pub fn project_path(source: &str, base: Option<&Url>, within_project: impl Fn(&str) -> Option<String>) -> String {
    let is_served = base.is_some_and(|base| matches!(base.scheme(), "http" | "https"));
    let climbs = source.starts_with("../") && !base.is_some_and(|base| is_library(base.path()));
    let resolved = Url::options().base_url(base.filter(|_| !climbs)).parse(source).ok();
    let is_file = resolved.as_ref().is_some_and(|url| url.scheme() == "file");
    let path = match &resolved {
        Some(url) if !is_file || source.starts_with("file:") => url.path(),
        _ => source.split('?').next().unwrap_or(source),
    };
    let path = percent_encoding::percent_decode_str(path).decode_utf8_lossy().replace('\\', "/");
    if path.contains("node_modules/") {
        return without_install_folder(&path).into();
    }
    let (path, is_on_disk) = path.strip_prefix("/@fs").map_or((&*path, false), |path| (path, true));
    let is_on_disk = is_on_disk || source.starts_with("file:") || source.starts_with('/') && !is_served;
    let on_disk = || without_slash_before_drive(path);
    match (is_on_disk || source.starts_with('/')).then(|| within_project(on_disk())).flatten() {
        Some(relative) => relative,
        None if is_on_disk => on_disk().into(),
        None => {
            let is_layered = source.contains(")/./");
            let path = path.split_once(")/").filter(|_| is_layered).map_or(path, |(_layer, rest)| rest);
            let is_prefix = |part: &&str| matches!(*part, "" | "." | ".." | "[project]");
            path.split('/').skip_while(is_prefix).collect::<Vec<_>>().join("/")
        }
    }
}

fn without_slash_before_drive(path: &str) -> &str {
    if path.get(2..4) == Some(":/") { path.trim_start_matches('/') } else { path }
}
