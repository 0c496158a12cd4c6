//! Texts and maps beside what is to be read from them. In a text, `¦` marks the position that is asked about.
#![allow(clippy::unwrap_used)]

/// A test for each row, which gives its input to a function and compares the result.
macro_rules! cases {
    ($function:expr; $($name:ident: $input:expr => $expected:expr,)+) => {
        $(#[test] fn $name() { assert_eq!($function($input), $expected); })+
    };
}

mod breakpoints;
mod built;
mod hooks;
mod limits;
mod locations;
mod maps;
mod owners;
mod rewriting;
mod support;
mod syntax;
mod texts;
mod variables;
