//! A server that is not Node's, of which only the output and the ports are known.

use super::*;

const PYTHON_SERVER: &str = r#"import http.server, logging, os
def rate(region):
    return region["rate"]
class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        status = 200
        if self.path == "/a":
            try: rate({})
            except KeyError: logging.exception("no invoice"); status = 500
        if self.path == "/low": logging.warning("stock is low")
        if self.path == "/key": logging.warning("using " + open(".env").read().split("=")[1].strip())
        self.send_response(status)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(b"""<link rel=icon href="data:,"><input id=paths aria-label=Paths>
<button onclick="paths.value.split(' ').forEach(path => fetch(path).then(it => it.text()))">Go</button>""")
http.server.ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
"#;

fn python() -> Served {
    let home = Home::new();
    home.write("app.py", PYTHON_SERVER);
    home.write(".env", "\u{feff}MAIL_TOKEN=Zq9xFile4Hd8K7vB\r\n");
    let words = vec![python_with_mcp().display().to_string(), "app.py".into()];
    Served::start(home, Setup { words, ..Setup::default() })
}

#[test]
fn a_traceback_goes_to_the_request_that_failed() {
    let served = python();
    let reply = served.fetch("/a /fine");
    let told = effect_with(&reply, "/a [500]");
    assert_has!(told, "KeyError: 'rate' at app.py:3 (matched by time)");
    assert_lacks!(effect_with(&reply, "/fine"), "Server");
    assert_has!(served.details(&told), "at rate (app.py:3)\n    > return region[\"rate\"]");
}

#[test]
fn a_warning_is_told_with_the_request_that_was_open() {
    assert_has!(
        effect_with(&python().fetch("/low"), "/low"),
        "Server log: [warn] WARNING:root:stock is low (matched by time)"
    );
}

#[test]
fn behind_a_proxy_the_access_log_ties_the_server_to_the_request() {
    let served = python();
    let proxy = proxy_to(served.port);
    served.ok("navigate_page", json!({"url": proxy.url("/")}));
    assert_has!(effect_with(&served.fetch("/a"), "/a [500]"), "KeyError: 'rate' at app.py:3");
}

#[test]
fn a_page_of_another_server_is_told_nothing() {
    let (served, site) = (python(), Site::start());
    let port = served.port;
    let other = site.route("/other", move |_| Response::html(get(port, "/a").len().to_string()));
    assert_lacks!(served.ok("new_page", json!({"url": other})), "Server", "KeyError");
}

#[test]
fn a_secret_of_an_environment_file_is_masked() {
    assert_has!(python().fetch("/key"), "using <redacted>");
}
