//! Crashes and restarts.

use super::*;

#[test]
fn an_uncaught_exception_is_a_crash_with_its_line() {
    let mut served = Served::node("exports.a = () => new Promise(() => setTimeout(() => {\n null.rate }))");
    let reply = served.fetch("/a");
    assert_has!(
        effect_with(&reply, "crashed"),
        "(node server.js) crashed with exit code 1: TypeError",
        "at routes.js:2"
    );
    assert_lacks!(reply, "matched by time");
    assert_eq!(served.runner.wait_for_exit().code(), Some(1));
}

#[test]
fn a_rejection_that_nobody_handles_is_a_crash_with_its_line() {
    let served = Served::node(
        "const save = async () => { await 0;\n throw new Error('disk full') };\nexports.a = () => new Promise(() => save())",
    );
    assert_has!(served.fetch("/a"), "crashed with exit code 1: Error: disk full at routes.js:2");
}

#[test]
fn a_call_of_exit_is_named() {
    assert_has!(
        Served::node("exports.a = () => {\n process.exit(3) }").fetch("/a"),
        "crashed with exit code 3, by the call at routes.js:2"
    );
}

#[cfg(unix)]
#[test]
fn a_server_that_is_killed_has_the_signal_told() {
    assert_has!(
        Served::node("exports.a = () => process.kill(process.pid, 'SIGKILL')").fetch("/a"),
        "crashed with signal SIGKILL"
    );
}

#[cfg(unix)]
#[test]
fn a_server_that_its_person_ends_has_not_crashed() {
    let mut served = Served::node("");
    signal(served.runner.pid(), "TERM");
    served.runner.wait_for_exit();
    assert_has!(
        until_told(&served, String::new(), "The server"),
        "## Earlier\n- The server (node server.js) stopped with signal SIGTERM"
    );
}

#[test]
fn the_output_of_a_crashed_server_can_still_be_listed() {
    let served = Served::node("exports.a = () => new Promise(() => setTimeout(() => null.rate))");
    served.fetch("/a");
    assert_has!(served.output(), "which has ended", "[error] TypeError: Cannot read properties of null");
}

fn watched(routes: &str) -> Served {
    Served::node_with(routes, Setup { words: words_of("node --watch server.js"), ..Setup::default() })
}

/// The watcher learns of a file only a moment after the server has loaded it.
fn edit(served: &Served, routes: &str) {
    let mut last_write = std::time::Instant::now() - TIMEOUT;
    eventually("the restart", || {
        if last_write.elapsed().as_secs() >= 3 {
            served.home.write("routes.js", routes);
            last_write = std::time::Instant::now();
        }
        served.runner.output().contains("Restarting")
    });
}

#[test]
fn a_restart_is_waited_for_and_told() {
    let served = watched("exports.a = () => 'old'");
    edit(&served, "for (const end = Date.now() + 500; Date.now() < end;);\nexports.a = () => console.log('new code')");
    let replies = served.ok("fill", json!({"uid": "textbox \"Paths\"", "value": "/a"}))
        + &served.ok("click", json!({"uid": "button \"Go\""}));
    assert_has!(replies, "server.js) restarted", "Server log: new code at routes.js:2");
    assert_lacks!(replies, "crashed");
}

#[test]
fn an_edit_that_keeps_the_server_from_starting_is_told_with_its_line() {
    let served = watched("exports.a = () => 'old'");
    edit(&served, "\nexports.a = missing");
    assert_has!(until_told(&served, String::new(), "ReferenceError"), "missing is not defined at routes.js:2");
}

#[test]
fn a_server_that_is_started_again_by_hand_is_followed_again() {
    let served = Served::node("exports.a = () => process.exit(1);\nexports.b = () => console.log('back')");
    served.fetch("/a");
    let _again = run_server(&served.home, served.port, &Setup::default());
    let replies = served.ok("fill", json!({"uid": "textbox \"Paths\"", "value": "/b"}))
        + &served.ok("click", json!({"uid": "button \"Go\""}));
    assert_has!(replies, "restarted, and listens again", "Server log: back");
}

#[test]
fn a_refused_connection_is_explained_by_a_server_that_never_listened() {
    let (home, [port]) = (Home::new(), free_ports());
    home.write("server.js", "\nlisten()");
    let runner = Runner::start(&home, &[], &words_of("node --watch server.js"), |_| {});
    eventually("the failure", || runner.output().contains("Failed running"));
    let refusal =
        Server::builder().home(&home).start().err("navigate_page", json!({"url": format!("http://127.0.0.1:{port}/")}));
    assert_has!(refusal, "listens on no port. Its last error: ReferenceError: listen is not defined at server.js:2");
}

#[test]
fn a_crash_has_its_own_line_after_an_error_with_the_same_message() {
    let served =
        Served::node("exports.b = () => null.rate;\nexports.a = () => new Promise(() => setTimeout(() => null.rate))");
    served.fetch("/b");
    assert_has!(effect_with(&served.fetch("/a"), "crashed"), "at routes.js:2");
}

#[test]
fn the_crash_of_one_worker_of_a_cluster_leaves_the_server_answering() {
    let home = Home::new();
    home.write("cluster.js", "const cluster = require('node:cluster');\nif (cluster.isPrimary) cluster.fork().on('listening', () => cluster.fork().on('listening', () => console.log('both'))); else require('./server.js')");
    home.write("routes.js", "exports.a = () => void setTimeout(() => null.rate, 50)");
    let served = Served::start(home, Setup { words: words_of("node cluster.js"), ..Setup::default() });
    eventually("both workers", || served.runner.output().contains("both"));
    assert_has!(
        until_told(&served, served.fetch("/a"), "crashed"),
        "at routes.js:1. That was one of its processes, and another still answers"
    );
}

#[test]
fn the_end_of_a_helper_on_another_port_is_no_news() {
    let served = Served::node(
        r#"exports.a = () => require('node:child_process').execFileSync(process.execPath, ['-e', "http.createServer().listen(0, '127.0.0.1', () => setTimeout(process.exit, 100))"])"#,
    );
    assert_lacks!(until_told(&served, served.fetch("/a"), "/a [200]") + &served.fetch("/"), "The server");
}
