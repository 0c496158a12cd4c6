//! Whose code a path is, and where it is in the project.

use serde_json::json;
use tabscope_source::{Owner, SourceMap, project_path};
use url::Url;

fn owner(path: &str) -> String {
    Owner::of(path).name().unwrap_or("app").into()
}

cases! { owner;
    a_source_file_is_the_apps: "http://localhost/src/cart.ts?t=1" => "app",
    a_query_does_not_make_a_library: "http://localhost/src/cart.ts?from=node_modules/a" => "app",
    a_package_has_its_name: "node_modules/lodash/map.js" => "lodash",
    a_package_has_its_scope: "node_modules/.pnpm/a@1/node_modules/@mui/material/Box.js" => "@mui/material",
    a_package_that_vite_has_built_has_its_name: "http://localhost/node_modules/.vite/deps/zustand.js?v=1" => "zustand",
    angulars_cache_holds_packages: "http://localhost/@fs/app/.angular/cache/19.2/shop/vite/deps/rxjs.js" => "rxjs",
    angulars_vendor_maps_name_its_packages: "k8-fastbuild-ST-46c7/bin/packages/core/src/render3/di.ts" => "@angular/core",
    nodes_own_modules_are_not_the_apps: "node:internal/process/task_queues" => "node",
    vites_client_is_the_bundlers: "http://localhost/@vite/client" => "(bundler)",
    vites_bundled_client_is_the_bundlers: "http://localhost/bundledDevClient.mjs" => "(bundler)",
    rolldowns_runtime_is_the_bundlers: "http://localhost/@rolldown/experimental-runtime.mjs" => "(bundler)",
    webpacks_runtime_is_the_bundlers: "webpack://shop/webpack/runtime/jsonp chunk loading" => "(bundler)",
    a_routers_hot_update_runtime_is_the_bundlers: "http://localhost/@id/__x00__virtual:react-router/hmr-runtime" => "(bundler)",
    a_minified_script_may_be_the_apps: "http://localhost/app.min.js" => "app",
}

#[test]
fn a_minified_script_is_likely_a_package() {
    assert_eq!(Owner::likely("http://localhost/jquery.min.js?v=3"), Owner::Package("jquery.min.js".into()));
}

fn libraries((fields, base): (serde_json::Value, &str)) -> Vec<bool> {
    let mut map = json!({"sources": ["../lib/a.js", "../src/b.js"], "mappings": ""});
    map.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    let map = SourceMap::parse(map.to_string().as_bytes(), Url::parse(base).ok().as_ref(), |_| None).unwrap();
    map.files().iter().map(|file| file.owner.is_library()).collect()
}

cases! { libraries;
    a_file_on_the_ignore_list_is_a_librarys: (json!({"ignoreList": [0]}), "") => [true, false],
    the_ignore_list_has_an_older_name: (json!({"x_google_ignoreList": [0]}), "") => [true, false],
    a_damaged_ignore_list_keeps_what_it_can: (json!({"ignoreList": ["x", -1, 9, 1]}), "") => [false, true],
    all_files_of_a_packages_map_are_its_own: (json!({}), "http://localhost/node_modules/a/dist/a.js.map") => [true, true],
}

fn path((source, base): (&str, &str)) -> String {
    project_path(source, Url::parse(base).ok().as_ref(), |path| path.strip_prefix("/home/shop/").map(String::from))
}

cases! { path;
    vite_names_a_file_beside_its_module: ("cart.ts", "http://localhost/src/cart.ts?t=17") => "src/cart.ts",
    a_bundle_climbs_to_its_files: ("../../src/cart.ts", "http://localhost/assets/app.js.map") => "src/cart.ts",
    webpack_has_a_scheme: ("webpack://shop/./src/cart.ts?5d2f", "http://localhost/app.js.map") => "src/cart.ts",
    next_has_layers: ("webpack-internal:///(app-pages-browser)/./src/cart.ts", "") => "src/cart.ts",
    turbopack_has_a_project: ("turbopack:///[project]/src/cart.ts", "http://localhost/a.js.map") => "src/cart.ts",
    parcel_has_a_source_root: ("/__parcel_source_root/src/cart.ts", "http://localhost/a.js.map") => "src/cart.ts",
    a_path_on_disk_begins_in_its_project: ("file:///home/shop/app/[id]/page.tsx", "") => "app/[id]/page.tsx",
    a_path_outside_the_project_stays_absolute: ("file:///nowhere/app.ts", "") => "/nowhere/app.ts",
    a_windows_path_begins_with_its_drive: ("/@fs/C:/shop/app.ts", "http://localhost/a.js") => "C:/shop/app.ts",
    a_prebuilt_packages_source_is_in_that_package:
        ("../../zustand/esm/react.mjs", "http://localhost/node_modules/.vite/deps/zustand.js") => "node_modules/zustand/esm/react.mjs",
}
