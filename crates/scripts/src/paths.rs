//! From the names that bundlers give to sources, to paths that open in the project.

use std::path::Path;

use tabscope_model::Reveal;
use tabscope_page::Page;
use tabscope_source::project_path;
use url::Url;

/// With `is_local`, the page is served from this machine, whose disk then tells where its project begins.
pub(crate) fn within_project(is_local: bool) -> impl Fn(&str) -> Option<String> {
    move |path| if is_local { within_package(path) } else { None }
}

/// The path from the nearest folder that has a `package.json`.
fn within_package(path: &str) -> Option<String> {
    // Two slashes would lead to another machine.
    let path = Some(Path::new(path)).filter(|it| it.is_absolute() && !path.starts_with("//"))?;
    let root =
        path.ancestors().skip(1).find(|folder| folder.parent().is_some() && folder.join("package.json").is_file())?;
    Some(path.strip_prefix(root).ok()?.to_string_lossy().replace('\\', "/"))
}

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(url::Host::Domain(name)) => name == "localhost" || name.ends_with(".localhost"),
        Some(url::Host::Ipv4(address)) => address.is_loopback(),
        Some(url::Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

pub(crate) fn is_served_locally(page: &Page) -> bool {
    page.status().is_local || Url::parse(&page.url().reveal()).is_ok_and(|url| is_loopback(&url))
}

/// For a file that a development server names by its place on disk.
pub fn of_file(page: &Page, file: &str) -> String {
    project_path(file, None, within_project(is_served_locally(page)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn path_of(source: &str, base: &str) -> String {
        project_path(source, Url::parse(base).ok().as_ref(), within_project(true))
    }

    #[test]
    fn each_bundler_gives_the_same_path() {
        for (source, base) in [
            ("cart.ts", "http://localhost/src/cart.ts?t=17"),
            ("../../src/cart.ts", "http://localhost/assets/app.js.map"),
            ("webpack://shop/./src/cart.ts?5d2f", "http://localhost/app.js.map"),
            ("webpack-internal:///(app-pages-browser)/./src/cart.ts", ""),
            ("turbopack:///[project]/src/cart.ts", "http://localhost/chunk.js.map"),
        ] {
            assert_eq!(path_of(source, base), "src/cart.ts", "{source}");
        }
    }

    #[cfg(unix)]
    #[test]
    fn a_path_on_disk_begins_in_its_package() {
        let project = tempfile::tempdir().unwrap();
        std::fs::write(project.path().join("package.json"), "{}").unwrap();
        let file = format!("{}/app/[id]/page.tsx", project.path().display());
        assert_eq!(path_of(&format!("file://{file}"), "http://localhost/chunk.js.map"), "app/[id]/page.tsx");
        assert_eq!(path_of("page.tsx", &format!("file://{file}")), "app/[id]/page.tsx");
        assert_eq!(path_of(&file, "webpack-internal:///./app/page.tsx"), "app/[id]/page.tsx");
    }

    #[test]
    fn a_path_outside_any_package_stays_absolute() {
        assert_eq!(path_of("file:///nowhere/app.ts", "http://localhost/app.js.map"), "/nowhere/app.ts");
    }

    #[test]
    fn a_source_of_a_prebuilt_package_is_in_that_package() {
        let path = path_of("../../zustand/esm/react.mjs", "http://localhost/node_modules/.vite/deps/zustand.js");
        assert_eq!(path, "node_modules/zustand/esm/react.mjs");
    }
}
