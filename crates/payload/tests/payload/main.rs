//! Bodies beside the data that they carry.
//!
//! The samples of Next.js and React Router are answers of those frameworks. The other two are devalue's own output, put
//! together as Nuxt and SvelteKit do.
#![allow(clippy::unwrap_used)]

mod bounds;
mod flat_lists;
mod react;

use std::path::Path;

use tabscope_payload::Format::{self, *};

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples").join(name)).unwrap()
}

#[track_caller]
fn decoded(format: Format, body: impl AsRef<[u8]>) -> String {
    format.decode(body.as_ref()).unwrap()
}

#[track_caller]
fn assert_has(text: &str, needle: &str) {
    assert!(text.contains(needle), "expected {needle:?} in:\n{text}");
}

#[test]
fn a_format_is_told_by_the_type_the_path_or_the_request() {
    let of = |url, mime_type, header: &str| Format::of_response(url, mime_type, |name| name == header);
    assert_eq!(of("/cart?_rsc=1", "text/x-component", ""), Some(ServerComponents));
    assert_eq!(of("/cart.txt", "text/plain", "rsc"), Some(ServerComponents));
    assert_eq!(of("/cart.data?_routes=root", "application/octet-stream", ""), Some(TurboStream));
    assert_eq!(of("/cart/__data.json?x=1", "application/json", ""), Some(SvelteKit));
    assert_eq!(of("/cart/_payload.json?abc", "application/json", ""), Some(Devalue));
    assert_eq!(of("/api/cart?then=/_payload.json", "application/json", ""), None);
}
