"""The pages that the benchmarks work on, served on loopback."""

from __future__ import annotations

import json
import mimetypes
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from client import PACKAGES


def _operation(tag: str, summary: str) -> dict[str, object]:
    schema = {"type": "object", "properties": {"id": {"type": "integer"}, "name": {"type": "string"}}}
    responses = {"200": {"description": "Found", "content": {"application/json": {"schema": schema}}}}
    return {"tags": [tag], "summary": summary, "responses": responses}


API = {
    "openapi": "3.0.3",
    "info": {"title": "Shop API", "version": "1.0"},
    "paths": {
        path: {method: _operation(f"{thing}s", f"{verb} {thing}{plural}") for method, verb, plural in operations}
        for thing in ("pet", "order", "user", "invoice")
        for path, operations in (
            (f"/api/{thing}s", [("get", "List", "s"), ("post", "Add", "")]),
            (f"/api/{thing}s/latest", [("get", "Read", ""), ("put", "Change", ""), ("delete", "Remove", "")]),
        )
    },
}

LARGE_API = API | {
    "paths": {
        f"/api/thing{n}": {method: _operation(f"group{n // 5}", f"{verb} thing {n}") for method, verb in (("get", "Read"), ("put", "Change"))}
        for n in range(45)
    }
}

FIELDS = "".join(f"<p><label>Field {n} <input></label>" for n in range(10))


def orders(count: int) -> str:
    """A table whose buttons change one line above it."""
    rows = "".join(f"<tr><td>Order {n}<td><a href=/{n}>Details {n}</a><td><button>Ship {n}</button>" for n in range(count))
    ship = "out.textContent = `Parcel ${window.n = (window.n ?? 0) + 1} left`"
    return f"<title>Table</title><p id=out>Idle</p><table onclick='{ship}'><tr><th>Order<th>Link<th>Action{rows}</table>"


# The rows of a usual stock list, and of one ten times its size.
STOCK_SIZES = {"small": 200, "large": 2000}
STOCK_SCRIPT = """class Item { constructor(n) { this.label = 'item ' + n % 500; this.history = [n, {n}] } }
const size = stock.rows.length, kept = [];
function reserve(button) {
  kept.push(new Item(kept.length));
  out.textContent = `${button.textContent}: ${kept.length} reserved`;
}
window.items = Array.from({length: size * 25}, (_, n) => new Item(n));
stock.onclick = event => event.target.matches('button') && reserve(event.target);
for (let n = 0; n < size / 4; n++) console[n % 10 ? 'log' : 'warn']('counted', n, items[n]);
for (let n = 0; n < size / 10; n++) localStorage['draft' + n] = JSON.stringify(items[n]);
const tool = {name: 'labels', description: 'The labels', inputSchema: {type: 'object'},
  execute: () => items.slice(0, size).map(item => item.label)};
addEventListener('devtoolstooldiscovery', event => event.respondWith({name: 'Stock', description: 'The stock', tools: [tool]}));
document.modelContext?.registerTool(tool);
Promise.all(Array.from({length: size / 10}, (_, n) => fetch('/api/pets?shelf=' + n).then(answer => answer.json())))
  .then(() => out.textContent = 'All shelves counted');
"""


def stock(count: int) -> str:
    """An app whose CSS rules, messages, requests, storage and heap all grow with its rows."""
    rules = "".join(f".part{n} td {{color: #{n % 7}23}} .part{n}:hover button {{outline: 1px solid}}\n" for n in range(count))
    cells = "<td>Part {0}<td><a href=/part/{0}>About part {0}</a><td><input aria-label='Amount {0}'><td><button>Reserve {0}</button>"
    rows = "".join(f"<tr class=part{n}>{cells.format(n)}" for n in range(count))
    return (
        f"<html lang=en><title>Stock</title><link rel=manifest href=/stock.webmanifest><style>{rules}</style><h1>Stock</h1>"
        "<label>Search <input></label><label>Invoice <input type=file></label><button onclick=\"confirm('Sure?')\">Clear</button>"
        f"<p id=out>Counting</p><table id=stock>{rows}</table><script src=/stock.js></script>"
    )


def swagger(spec: str) -> str:
    return (
        "<title>API</title><link rel=stylesheet href=/dist/swagger-ui.css><div id=ui></div>"
        f"<script src=/dist/swagger-ui-bundle.js></script><script>SwaggerUIBundle({{url: '{spec}', dom_id: '#ui'}})</script>"
    )


PAGES = {
    "/form": f"<title>Form</title><button onclick='out.textContent = ++clicks'>Count</button><output id=out></output>"
    f"{FIELDS}<script>clicks = 0</script>",
    "/table": orders(2000),
    **{f"/rows/{count}": orders(count) for count in (10, 300, 2000, 20000)},
    **{f"/stock/{count}": stock(count) for count in STOCK_SIZES.values()},
    "/logs": "<title>Logs</title><script>for (let n = 0; n < 1000; n++) console.log('entry', n, {n})</script>",
    "/heap": "<title>Heap</title><script>class Row { constructor(n, up) { this.label = 'row ' + n; this.cells = [n, {n}];"
    "this.up = up } } rows = []; for (let n = 0; n < 300000; n++) rows.push(new Row(n, rows[n >> 1]))</script>",
    "/busy": "<title>Busy</title><h1>Busy</h1><div id=box></div><script>async function work() {"
    "for (let n = 0; n < 15000; n++) { if (n % 100 == 0) await new Promise(done => setTimeout(done));"
    "performance.mark('m' + n % 100); box.style.width = n % 250 + 'px'; box.offsetWidth } }</script>",
    "/swagger": swagger("/api.json"),
    "/swagger/large": swagger("/large-api.json"),
    "/login": "<title>Sign in</title><h1>Sign in</h1><form onsubmit='pay(); return false'><label>Email <input></label>"
    "<label>Password <input type=password></label><button>Sign in</button></form><script src=/login.js></script>",
    "/soak": "<title>Soak</title><label>Name <input></label><button onclick=\"console.log({n: ++n}); fetch('/api/pets')\">"
    "Count</button><button onclick=\"confirm('Sure?')\">Ask</button><script>n = 0</script>",
}
FILES = {
    "/api.json": json.dumps(API),
    "/large-api.json": json.dumps(LARGE_API),
    "/api/pets": json.dumps([{"id": 7, "name": "Biscuit"}]),
    "/stock.js": STOCK_SCRIPT,
    "/stock.svg": '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"><rect width="1" height="1"/></svg>',
    "/stock.webmanifest": json.dumps(
        {"name": "Stock", "id": "/stock", "start_url": "/form", "display": "standalone", "icons": [{"src": "/stock.svg", "sizes": "any"}]}
    ),
    "/login.js": "async function pay() {\n  const answer = await fetch('/api/session', {method: 'POST'});\n"
    "  const session = answer.ok ? await answer.json() : undefined;\n  document.title = session.user;\n}\n",
}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        path = self.path.partition("?")[0]
        status, kind = 200, mimetypes.guess_type(path)[0] or "application/json"
        if path in PAGES:
            kind, body = "text/html; charset=utf-8", f'<!doctype html><link rel=icon href="data:,">{PAGES[path]}'.encode()
        elif path in FILES:
            body = FILES[path].encode()
        elif path in ("/dist/swagger-ui.css", "/dist/swagger-ui-bundle.js"):
            kind, body = f"{kind}; charset=utf-8", (PACKAGES / "swagger-ui-dist" / path.removeprefix("/dist/")).read_bytes()
        else:
            status, body = 404, b"{}"
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *_: object) -> None:
        pass


def serve() -> str:
    """Gives the origin."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.handle_error = lambda *_: None
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"
