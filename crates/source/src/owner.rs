//! Whose code is this?

use crate::paths::{without_install_folder, without_query};

/// Where installed packages are kept, or served from once a development server has built them.
const PACKAGE_FOLDERS: [&str; 5] =
    ["node_modules/", "node_modules_", "vite/deps/", ".angular/cache/", "bower_components/"];
/// Angular's own maps name its files by their place in its build.
const VENDOR_BUILDS: [&str; 2] = ["-fastbuild/bin/", "-fastbuild-ST-"];
/// The code that bundlers, development servers and routers add, mostly for hot updates.
#[rustfmt::skip]
const RUNTIMES: [&str; 20] = [
    "webpack/runtime/", "rspack/runtime/", "rolldown/runtime", "[turbopack]", "/@vite/", "/@react-refresh",
    "/@solid-refresh", "/@prefresh/", "hmr-runtime", "remix:hmr", "plugin-vue:export-helper", "vite/preload-helper",
    "vite/modulepreload-polyfill", "/webpack/bootstrap", "/webpack/startup", "/@rolldown/", "/bundledDevClient.",
    "(webpack)/", ".svelte-kit/generated/", ".next-internal/",
];
/// How webpack names its stand-in for a module that is not bundled.
const WEBPACK_EXTERNAL: &str = "external ";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Owner {
    App,
    /// With its name, such as `lodash` or `@mui/material`.
    Package(String),
    /// A build tool has added it, or its map asks that it be ignored.
    Bundler,
    /// One of Node's own modules.
    Node,
}

impl Owner {
    /// For an original file's path, or a script's URL.
    pub fn of(path: &str) -> Self {
        let path = without_query(path);
        let has_any = |marks: &[&str]| marks.iter().any(|mark| path.contains(mark));
        if path.starts_with("node:") {
            Self::Node
        } else if has_any(&PACKAGE_FOLDERS) || has_any(&VENDOR_BUILDS) {
            package_of(path).map_or(Self::Bundler, Self::Package)
        } else if has_any(&RUNTIMES) || path.starts_with(WEBPACK_EXTERNAL) {
            Self::Bundler
        } else {
            Self::App
        }
    }

    /// As [`Self::of`], but a script's name is taken as a hint too. That suits a ranking, and not a claim that none of
    /// the app's code ran: `app.min.js` is the app's.
    pub fn likely(url: &str) -> Self {
        let path = without_query(url);
        let name = path.rsplit('/').next().unwrap_or_default();
        match Self::of(url) {
            Self::App if name.ends_with(".min.js") || path.contains("/vendor") => Self::Package(name.into()),
            owner => owner,
        }
    }

    /// For a file of a map. `paths` are what is known of its place, the most exact first, and the map's own last.
    pub(crate) fn of_source(paths: &[&str], is_ignored: bool) -> Self {
        let owners: Vec<_> = paths.iter().map(|path| Self::of(path)).filter(Self::is_library).collect();
        match owners.iter().find(|owner| matches!(owner, Self::Package(_))).or(owners.first()) {
            Some(owner) => owner.clone(),
            None if is_ignored => Self::Bundler,
            None => Self::App,
        }
    }

    pub fn is_library(&self) -> bool {
        *self != Self::App
    }

    /// `None` for the app.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::App => None,
            Self::Package(name) => Some(name),
            Self::Bundler => Some("(bundler)"),
            Self::Node => Some("node"),
        }
    }
}

/// Whether a path or a script's URL is of anyone's code but the app's.
pub fn is_library(path: &str) -> bool {
    Owner::of(path).is_library()
}

fn package_of(path: &str) -> Option<String> {
    // Vite serves each package that it has built beforehand as one file, named after the import.
    if let Some((_, file)) = path.rsplit_once("vite/deps/") {
        return file.split(".js").next().map(String::from);
    }
    if let Some((_, inner)) = path.split_once("/bin/packages/") {
        return inner.split('/').next().map(|name| format!("@angular/{name}"));
    }
    let inner = without_install_folder(path).strip_prefix("node_modules/")?;
    let end = inner.match_indices('/').nth(usize::from(inner.starts_with('@')));
    Some(end.map_or(inner, |(end, _)| &inner[..end]).into())
}
