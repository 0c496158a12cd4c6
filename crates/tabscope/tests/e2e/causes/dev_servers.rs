//! Hot updates and build errors under the development servers other than Vite's usual one.

use super::*;

fn assert_update_is_told(server: &str) {
    let app = App::served_by("dev-servers", server);
    app.ok("wait_for", json!({"text": ["First"]}));
    assert_has!(app.edit("label.js", "First", "Second", "Hot update"), "Hot update: src/label.js");
    assert_has!(app.snapshot(), "Second");
}

fn assert_error_is_told(server: &str) {
    let app = App::served_by("dev-servers", server);
    app.ok("wait_for", json!({"text": ["First"]}));
    assert_has!(app.edit("label.js", "= label", "= = label", "Build error"), "src/label.js:2");
}

#[test]
fn an_update_of_vites_bundled_mode_is_told() {
    assert_update_is_told("vite");
}

#[test]
fn a_build_error_of_vites_bundled_mode_is_told() {
    assert_error_is_told("vite");
}

#[test]
fn an_update_of_rspack_is_told() {
    assert_update_is_told("rspack");
}

#[test]
fn a_build_error_of_rspack_is_told() {
    assert_error_is_told("rspack");
}

#[test]
fn an_update_of_rsbuild_is_told() {
    assert_update_is_told("rsbuild");
}

#[test]
fn a_build_error_of_rsbuild_is_told() {
    assert_error_is_told("rsbuild");
}

#[test]
fn an_update_of_parcel_is_told() {
    assert_update_is_told("parcel");
}

#[test]
fn a_build_error_of_parcel_is_told() {
    assert_error_is_told("parcel");
}
