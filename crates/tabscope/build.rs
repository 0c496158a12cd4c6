//! Has the linker put the code that start-up runs in one place.
//!
//! Linux maps a program in blocks of 64 kB, so that scattered, this code takes over twice the memory. The list in
//! `startup.ld` may age without harm: a function that it lacks stays where it was.

use std::env::var;

fn main() {
    println!("cargo::rerun-if-changed=startup.ld");
    let setting = |name| var(name).unwrap_or_default();
    // mold and gold do not take such a script.
    let has_own_linker = var("RUSTC_LINKER").is_ok() || setting("CARGO_ENCODED_RUSTFLAGS").contains("link");
    if setting("PROFILE") == "release" && setting("TARGET").ends_with("-linux-gnu") && !has_own_linker {
        println!("cargo::rustc-link-arg-bins=-T{}/startup.ld", setting("CARGO_MANIFEST_DIR"));
    }
}
