//! The stack traces of the JVM.

use super::common::{self, Fit, Link, Place, Traceback, exception_in};
use crate::pattern::Pattern;

pub static FRAME: Pattern = Pattern::new(
    r"^\s+at (?:[\w.@$-]*/){0,2}(?<function>[^\s(]+)\((?:(?<file>[^:()]+):(?<line>\d+)|[^:()]*)\)(?: ~?\[.*\])?$",
);
static OMITTED: Pattern = Pattern::new(r"^\s+\.\.\. \d+ (?:more|common frames omitted)$");
static THROWABLE: Pattern = Pattern::new(
    r#"^(?:Exception in thread ".*?" )?((?:[a-z]\w*\.)+[A-Z][\w$]*(?::.*)?)$|^Exception in thread ".*?" (.*)"#,
);
static LIBRARY: Pattern = Pattern::new(
    r"(?x)^(?:javax?|jakarta|jdk|sun|kotlinx?|scala|groovy|clojure|akka|reactor|okhttp3|okio|retrofit2|feign|graphql|play
      |ch\.qos|net\.bytebuddy|redis\.clients|software\.amazon
      |com\.(?:sun|fasterxml|google|zaxxer|mysql|mongodb|microsoft|amazonaws|squareup|oracle)
      |io\.(?:netty|micrometer|micronaut|quarkus|vertx|undertow|ktor|javalin|grpc|smallrye|reactivex|lettuce|r2dbc)
      |org\.(?:springframework|apache|hibernate|eclipse|jboss|glassfish|junit|postgresql|h2|sqlite|mariadb|slf4j|aspectj
        |thymeleaf|jooq|mybatis|flywaydb|gradle|codehaus|xnio))\.
    | \$\$(?:SpringCGLIB|EnhancerBy|FastClassBy)",
);

pub fn fit(line: &str, place: &Place) -> Fit {
    let is_link = |line: &str| ["Caused by: ", "Suppressed: "].iter().any(|start| line.trim_start().starts_with(start));
    if FRAME.matches(line) || OMITTED.matches(line) || is_link(line) {
        return Fit::Yes;
    }
    Fit::perhaps_if(is_link(place.last) && !place.is_new_message)
}

pub fn read(lines: &[&str]) -> Traceback {
    let before = || lines.iter().take_while(|line| !FRAME.matches(line));
    let summary = before().find_map(|line| THROWABLE.group(line)).or_else(|| before().find_map(|it| exception_in(it)));
    let (mut chain, mut link) = (Vec::new(), Link { summary: summary.map(String::from), frames: Vec::new() });
    let mut is_suppressed = false;
    for line in lines {
        if let Some(cause) = line.strip_prefix("Caused by: ") {
            chain.push(std::mem::replace(&mut link, Link { summary: Some(cause.into()), frames: Vec::new() }));
            is_suppressed = false;
        } else if line.trim_start().starts_with("Suppressed: ") {
            is_suppressed = true;
        } else if !is_suppressed && let Some(found) = FRAME.captures(line) {
            link.frames.extend(common::frame(&found, |function, _| LIBRARY.matches(function)));
        }
    }
    chain.push(link);
    Traceback::of(chain.into_iter().rev())
}
