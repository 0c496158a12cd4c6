//! Following a request into a server that `tabscope run` has started.

mod databases;
mod harmless;
mod lifecycle;
mod logpoints;
mod other_languages;
mod recorded;
mod requests;
mod secrets;
mod shops;

use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::*;

/// One of the full-stack apps under a runner, with its home page open.
struct Shop {
    /// First, since it reads its log from the server's home as it goes.
    _runner: Runner,
    server: Server,
    app: App,
}

impl Shop {
    fn open(stack: Stack) -> Self {
        Self::open_with(stack, &[], json!({}))
    }

    /// `arguments` are those of the navigation.
    fn open_with(stack: Stack, runner_flags: &[&str], mut arguments: Value) -> Self {
        let (app, home) = (App::new(stack), Home::new());
        let mut runner = Runner::start(&home, runner_flags, &app.words(), |command| _ = app.prepare(command));
        runner.wait_for_port(app.port());
        let server = Server::builder().home(&home).start();
        (arguments["url"], arguments["timeout"]) = (app.url("/").into(), 100_000.into());
        server.ok("navigate_page", arguments);
        let shop = Self { server, _runner: runner, app };
        shop.await_hydration(stack);
        shop
    }

    fn await_hydration(&self, stack: Stack) {
        if matches!(stack, Stack::Next | Stack::NextOnWebpack) {
            let is_hydrated =
                "() => Object.keys(document.querySelector('button')).some(key => key.startsWith('__reactProps'))";
            eventually("hydration", || self.server.eval(1, is_hydrated) == true);
        }
    }

    /// Clicks a bug's button, and gives the replies until one has `sign`. A route that is compiled at its first use
    /// may take longer than a click waits.
    #[track_caller]
    fn show(&self, bug: Bug, sign: &str) -> String {
        let uid = format!("button \"{}\"", self.app.control(bug));
        until_told(&self.server, self.server.ok("click", json!({"uid": uid})), sign)
    }
}

/// Adds the page's later effects to `told`, until they have `sign`.
#[track_caller]
fn until_told(server: &Server, mut told: String, sign: &str) -> String {
    let deadline = std::time::Instant::now() + TIMEOUT / 2;
    while !told.contains(sign) {
        assert!(std::time::Instant::now() < deadline, "expected {sign:?} in:\n{told}");
        let reply =
            server.ok("evaluate_script", json!({"function": "() => new Promise(done => setTimeout(done, 100))"}));
        told.extend(reply.find("## E").map(|at| &reply[at..]));
    }
    told
}

/// Its `routes` are in `routes.js`. A button of the page fetches each path that `#paths` holds.
const NODE_SERVER: &str = r#"const routes = require('./routes.js');
const page = `<!doctype html><link rel=icon href="data:,"><input id=paths aria-label=Paths><button>Go</button><p id=out></p><script>
document.querySelector('button').onclick = async () => {
  const read = path => fetch(path).then(it => it.text(), () => 'failed');
  out.textContent = (await Promise.all(paths.value.split(' ').map(read))).join(' ');
}</script>`;
require('node:http').createServer(async (request, response) => {
  const url = new URL(request.url, 'http://x');
  const route = routes[url.pathname.slice(1)];
  if (!route) return response.setHeader('content-type', 'text/html').end(page);
  try {
    response.end(String(await route(Object.fromEntries(url.searchParams), request, response)));
  } catch {
    response.statusCode = 500;
    response.end('error');
  }
}).listen(process.env.PORT, '127.0.0.1');
"#;

/// How a small server is run.
#[derive(Default)]
struct Setup<'a> {
    /// By default `node server.js`.
    words: Vec<String>,
    variables: &'a [(&'a str, &'a str)],
    flags: &'a [&'a str],
    runner_flags: &'a [&'a str],
    /// It can require the clients of databases.
    has_packages: bool,
}

/// A small server under a runner, with its page open.
struct Served {
    server: Server,
    runner: Runner,
    home: Home,
    port: u16,
}

impl std::ops::Deref for Served {
    type Target = Server;

    fn deref(&self) -> &Server {
        &self.server
    }
}

impl Served {
    fn node(routes: &str) -> Self {
        Self::node_with(routes, Setup::default())
    }

    fn node_with(routes: &str, setup: Setup) -> Self {
        let home = Home::new();
        home.write("routes.js", routes);
        Self::start(home, setup)
    }

    fn start(home: Home, setup: Setup) -> Self {
        let [port] = free_ports();
        let runner = run_server(&home, port, &setup);
        let server = Server::builder().home(&home).flags(setup.flags).start();
        let served = Self { server, runner, home, port };
        served.ok("navigate_page", json!({"url": served.url("/")}));
        served
    }

    fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }

    /// Has the page fetch these paths at once, and gives the click's reply.
    #[track_caller]
    fn fetch(&self, paths: &str) -> String {
        self.fetch_in(1, paths).wait().text
    }

    #[track_caller]
    fn fetch_in(&self, page: u64, paths: &str) -> Pending {
        self.ok("fill", json!({"pageId": page, "uid": "textbox \"Paths\"", "value": paths}));
        self.begin("click", json!({"pageId": page, "uid": "button \"Go\""}))
    }

    /// The details of the first request that a reply names.
    #[track_caller]
    fn details(&self, reply: &str) -> String {
        self.ok("get_network_request", json!({"reqid": first_reqid(reply)}))
    }

    #[track_caller]
    fn output(&self) -> String {
        self.ok("list_console_messages", json!({"server": true}))
    }
}

fn run_server(home: &Home, port: u16, setup: &Setup) -> Runner {
    home.write("server.js", NODE_SERVER);
    let words = if setup.words.is_empty() { words_of("node server.js") } else { setup.words.clone() };
    let packages: Option<PathBuf> = setup.has_packages.then(|| server_packages().join("node_modules"));
    let prepare = |command: &mut Command| {
        command
            .env("PORT", port.to_string())
            .envs(setup.variables.iter().copied())
            .envs(packages.map(|it| ("NODE_PATH", it)));
    };
    let mut runner = Runner::start(home, setup.runner_flags, &words, prepare);
    runner.wait_for_port(port);
    runner
}

fn words_of(command: &str) -> Vec<String> {
    command.split(' ').map(String::from).collect()
}

#[track_caller]
fn first_reqid(reply: &str) -> u64 {
    let rest = reply.split_once("reqid=").unwrap_or_else(|| panic!("no reqid in:\n{reply}")).1;
    rest.split(' ').next().unwrap().parse().unwrap()
}

/// The lines of an effect: the first that has `sign`, and those below it.
#[track_caller]
fn effect_with(reply: &str, sign: &str) -> String {
    let effects = reply.split("\n- ");
    effects
        .into_iter()
        .find(|it| it.lines().next().is_some_and(|line| line.contains(sign)))
        .unwrap_or_else(|| panic!("no effect with {sign:?} in:\n{reply}"))
        .into()
}

/// The whole answer to a request that is no browser's.
fn get(port: u16, path: &str) -> String {
    exchange(port, &format!("GET {path} HTTP/1.0\r\n\r\n"))
}

fn exchange(port: u16, request: &str) -> String {
    use std::io::{Read, Write};
    let (mut stream, mut answer) = (std::net::TcpStream::connect(("127.0.0.1", port)).unwrap(), String::new());
    stream.write_all(request.as_bytes()).unwrap();
    stream.read_to_string(&mut answer).unwrap();
    answer
}

/// Passes `/` and `/a` on, as a development server's proxy does.
fn proxy_to(port: u16) -> Site {
    let proxy = Site::start();
    for path in ["/", "/a"] {
        proxy.route(path, move |request| passed_on(port, path, request.header("sec-fetch-dest").unwrap_or_default()));
    }
    proxy
}

/// The server's answer to a browser's request, with its status and its own headers.
fn passed_on(port: u16, path: &str, destination: &str) -> Response {
    let answer = exchange(port, &format!("GET {path} HTTP/1.0\r\nsec-fetch-dest: {destination}\r\n\r\n"));
    let (head, body) = answer.split_once("\r\n\r\n").unwrap();
    let status = head.split(' ').nth(1).unwrap().parse().unwrap();
    let own = head.lines().filter_map(|line| line.split_once(": ")).filter(|(name, _)| name.starts_with("x-"));
    own.fold(Response::html(body).status(status), |response, (name, value)| response.header(name, value))
}
