//! The parts of paths and URLs.

/// The URL without its query and its fragment.
pub fn without_query(url: &str) -> &str {
    url.split(['?', '#']).next().unwrap_or_default()
}

/// Whether `end` is all of the path, or its last parts.
pub fn ends_with_path(path: &str, end: &str) -> bool {
    let end = end.trim_start_matches("./").trim_start_matches('/');
    path.strip_suffix(end).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
}

/// A library's file from its last `node_modules/` on, since a package is the same wherever it was installed.
pub(crate) fn without_install_folder(path: &str) -> &str {
    path.rfind("node_modules/").map_or(path, |start| &path[start..])
}

/// Whether the URL is one that webpack gives to a module that it evaluates.
pub(crate) fn is_evaluated_module(url: &str) -> bool {
    url.starts_with("webpack:") || url.starts_with("webpack-internal:")
}

/// Whether a path or a URL is of a style sheet, a picture or data, which bundlers serve as scripts.
pub fn is_asset(path: &str) -> bool {
    #[rustfmt::skip]
    const ENDINGS: [&str; 14] = [
        ".css", ".scss", ".sass", ".less", ".styl", ".json", ".svg", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".woff2", ".wasm",
    ];
    ENDINGS.iter().any(|ending| path.ends_with(ending) || without_query(path).ends_with(ending))
}
