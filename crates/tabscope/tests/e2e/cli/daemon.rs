#![cfg(unix)]

use std::process::Stdio;

use crate::support::*;

#[test]
fn twenty_first_commands_start_one_daemon() {
    let site = Site::start();
    let shell = Shell::new();
    let open = |n| {
        let url = site.page(&format!("/page{n}/"), "");
        shell.command(BINARY).args(["new_page", &url]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    };
    for command in (0..20).map(open).collect::<Vec<_>>() {
        Run::from(command.wait_with_output().unwrap()).ok();
    }
    let pages = shell.run(&["list_pages"]).ok();
    for n in 0..20 {
        assert_has!(pages, format!("/page{n}/"));
    }
    assert_has!(shell.run(&["status"]).ok(), "daemon is running.\npid=", r#""--headless","--isolated"]"#);
}

#[test]
fn an_idle_daemon_exits_unless_a_page_is_open() {
    let site = Site::start();
    let shell = Shell::with_daemon(&["--idleTimeout=5"]);
    shell.run(&["new_page", &site.page("/kept", "")]).ok();
    // The second daemon is the clock: when it has gone, the first has been idle for longer.
    shell.run(&["start", "--instance=other", "--idleTimeout=6"]).ok();
    eventually("the daemon without pages to exit", || shell.daemon_pid("other").is_none());
    assert_has!(shell.run(&["list_pages"]).ok(), "/kept");
    shell.run(&["close_page", "2"]).ok();
    eventually("the daemon to exit once its page is closed", || shell.daemon_pid("default").is_none());
}

#[test]
fn commands_reach_an_mcp_server_under_its_own_rules() {
    let site = Site::start();
    let shell = Shell::new();
    let server = Server::builder().home(&shell).start();
    server.open(site.page("/theirs", "<p>Theirs"));
    let instance = format!("--instance=mcp-{}", server.pid());
    assert_has!(shell.run(&["list_pages", &instance]).ok(), "/theirs");
    assert_has!(shell.run(&["click_at", "1", "1", &instance]).fails(1), "experimentalVision");
    let in_cwd = shell.work().join("page.txt");
    shell.run(&["take_snapshot", "--filePath", in_cwd.to_str().unwrap(), &instance]).fails(1);
    let mut elsewhere = shell.command(BINARY);
    elsewhere.current_dir(shell.temp()).args(["take_snapshot", "--filePath=page.txt", &instance]);
    Run::from(elsewhere.output().unwrap()).ok();
    assert!(shell.temp().join("page.txt").exists() && !in_cwd.exists());
    assert_has!(shell.run(&["stop", &instance]).fails(1), "not a daemon");
    server.close();
    assert_has!(shell.run(&["list_pages", &instance]).fails(1), "tabscope status");
}
