//! The writer, without a browser. In expected texts, `*` stands for the mask.
#![allow(clippy::unwrap_used)]

mod by_name;
mod by_shape;
mod by_value;
mod console;
mod ordinary;
mod paging;
mod properties;
mod text;
mod writing;

use tabscope_model::{Reveal, Role};
use tabscope_reply::{MASK, Masker, Untrusted};

fn with_role(text: &str, role: Role) -> Untrusted {
    Untrusted::with_role(text, role)
}

/// A masker that has seen this typed into a password field.
fn after_typing(password: &str) -> Masker {
    let masker = Masker::default();
    masker.learn(&with_role(password, Role::Password));
    masker
}

/// Each row has a masker of its own, and all that differ are reported together.
#[track_caller]
fn check_with<T: Into<Untrusted> + Clone>(masker: impl Fn() -> Masker, rows: &[(T, &str)]) {
    let differences = rows.iter().filter_map(|(text, wanted)| {
        let (shown, wanted) = (masker().show(&text.clone().into()), wanted.replace('*', MASK));
        (shown != wanted).then(|| format!("   got {shown}\nwanted {wanted}\n"))
    });
    let differences: String = differences.collect();
    assert!(differences.is_empty(), "\n{differences}");
}

#[track_caller]
fn check<T: Into<Untrusted> + Clone>(rows: &[(T, &str)]) {
    check_with(Masker::default, rows);
}
