//! The arguments that the commands of `tabscope guide` share.

use clap::{Arg, ArgMatches, value_parser};

pub fn tab_arg() -> Arg {
    Arg::new("tab").long("tab").alias("pageId").value_name("ID").value_parser(value_parser!(u64)).help("The page's id.")
}

pub fn milliseconds(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).value_name("MS").value_parser(value_parser!(u32).range(1..)).help(help)
}

pub fn duration(matches: &ArgMatches, name: &str) -> Option<std::time::Duration> {
    matches.get_one::<u32>(name).map(|&ms| std::time::Duration::from_millis(ms.into()))
}

pub fn text<'a>(matches: &'a ArgMatches, name: &str) -> Option<&'a str> {
    matches.get_one::<String>(name).map(String::as_str)
}
