#!/usr/bin/env python3
"""Compares tabscope's heap tools with chrome-devtools-mcp's on fresh snapshots of three real apps.

usage: differential.py TABSCOPE_BINARY

Needs npm, Chrome, and Node 22 or later (or its path in NODE). Packages go into target/heap-differential.
Exits with 1 if any figure differs.
"""

import functools
import json
import os
import random
import subprocess
import sys
import tempfile
import threading
from collections import Counter
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[3] / "target/heap-differential"
PACKAGES = ["chrome-devtools-mcp@1.13.0", "swagger-ui-dist@5", "reveal.js@5", "ace-builds@1"]
# Each app's page, and a script that uses the app and returns true if that worked.
APPS = {
    "swagger": (
        """<link rel=stylesheet href=node_modules/swagger-ui-dist/swagger-ui.css><div id=ui></div>
        <script src=node_modules/swagger-ui-dist/swagger-ui-bundle.js></script><script>
        const paths = {};
        for (let n = 0; n < 20; n++) paths['/p' + n] = {get: {responses: {200: {description: 'ok'}}}};
        SwaggerUIBundle({dom_id: '#ui', validatorUrl: null, spec: {openapi: '3.0.0', info: {title: 'T'}, paths}});
        </script>""",
        """async () => {
          const find = async (selector) => {
            while (!document.querySelector(selector)) await new Promise((go) => setTimeout(go, 50));
            return document.querySelector(selector);
          };
          (await find('.opblock-summary-control')).click();
          return Boolean(await find('.responses-wrapper'));
        }""",
    ),
    "reveal": (
        "<link rel=stylesheet href=node_modules/reveal.js/dist/reveal.css><div class=reveal><div class=slides>"
        + "<section><h2>Slide</h2></section>" * 20
        + """</div></div><script type=module>import Reveal from './node_modules/reveal.js/dist/reveal.esm.js';
        window.ready = Reveal.initialize(); window.deck = Reveal;</script>""",
        "async () => { await ready; deck.next(); console.log(deck.getState()); return deck.getState().indexh == 1; }",
    ),
    "ace": (
        """<div id=box style="height: 400px">let a = 1;</div><script src=node_modules/ace-builds/src/ace.js></script>
        <script>const editor = ace.edit('box', {mode: 'ace/mode/javascript', useWorker: false});</script>""",
        "() => { editor.insert('let b = 2;\\n'.repeat(200)); return editor.session.getLength() > 200; }",
    ),
}
FILTERS = [
    "objectsRetainedByDetachedDomNodes",
    "objectsRetainedByConsole",
    "objectsRetainedByEventHandlers",
    "objectsRetainedByContexts",
    "sharedNativeContext",
    "noNativeContext",
]
FLAGS = [
    "--headless",
    "--isolated",
    "--memoryDebugging",
    "--experimentalStructuredContent",
    "--no-usage-statistics",
    "--no-redact-network-headers",
    "--chromeArg=--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    *([f"--executablePath={os.environ['CHROME_PATH']}"] if "CHROME_PATH" in os.environ else []),
    *(["--chromeArg=--no-sandbox"] if os.geteuid() == 0 else []),
]
WHOLE = {"pageSize": 10_000_000, "maxNameLength": 2000}


class Server:
    def __init__(self, command):
        quiet = {**os.environ, "CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS": "1"}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen([*command, *FLAGS], text=True, env=quiet, **pipes)
        client = {"name": "differential", "version": "1"}
        self.request("initialize", {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client})
        self.send({"method": "notifications/initialized"})

    def send(self, message):
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self.process.stdin, flush=True)

    def request(self, method, params):
        self.send({"id": 1, "method": method, "params": params})
        return next(message["result"] for message in map(json.loads, self.process.stdout) if "method" not in message)

    def call(self, tool, **arguments):
        result = self.request("tools/call", {"name": tool, "arguments": arguments})
        if result.get("isError"):
            sys.exit(f"{tool} failed: {result['content'][0]['text']}")
        return result.get("structuredContent", {})


def pick(row, path):
    value = functools.reduce(lambda value, key: value[key], path.split("."), row)
    # The two cut long strings at slightly different places, and write "no distance" differently.
    return value[:200] if isinstance(value, str) else -5 if value is None else value


def compare_app(servers, before, after):
    """Gives the number of rows compared, and of those that differ."""
    tally = Counter()

    def check(tool, key, columns, keep=lambda row: True, **arguments):
        arguments = arguments if "baseFilePath" in arguments else {"filePath": after, **arguments}
        answers = []
        for server in servers:
            rows = functools.reduce(lambda data, key: data.get(key, []), key.split("."), server.call(tool, **arguments))
            rows = rows if isinstance(rows, list) else [rows]
            answers.append(Counter(tuple(pick(row, path) for path in columns.split()) for row in rows if keep(row)))
        ours, theirs = answers
        tally.update(rows=theirs.total(), different=(ours - theirs).total() + (theirs - ours).total())
        if ours != theirs:
            print(f"  {tool} {arguments}\n    ours:   {list(ours - theirs)[:3]}\n    theirs: {list(theirs - ours)[:3]}")
        return sorted(ours)

    totals = "stats.total stats.native.total stats.native.typedArrays stats.v8heap.code stats.v8heap.jsArrays "
    totals += "stats.v8heap.strings staticData.nodeCount nativeContextSizes.sharedSize "
    totals += "retainedByContextSummary.contextCount retainedByContextSummary.retainedByContextSize"
    check("get_heapsnapshot_summary", "heapSnapshot", totals)
    realms = "heapSnapshot.nativeContextSizes.nativeContexts"
    realm = check("get_heapsnapshot_summary", realms, "attributedSize nodeId retainedSize")[-1][1]
    one_realm = {"filterName": "attributedToSpecificNativeContext", "objectId": realm}
    node = "id type name distance selfSize retainedSize detachedDOMTreeNode"
    nodes = check("query_heapsnapshot_objects", "heapSnapshotNodes", node, **WHOLE)
    # Where some plain objects are named Function, the other's row of that name counts only them, and no closure.
    namesakes = sum(row[1:3] == ("object", "Function") for row in nodes)
    if namesakes:
        print(f"  leaving out the class Function, which {namesakes} objects share with the closures")
    is_sound = lambda row: not namesakes or row["className"] != "Function"
    for chosen in [{}, one_realm, *({"filterName": name} for name in FILTERS)]:
        columns = "className count selfSize retainedSize"
        check("get_heapsnapshot_details", "heapSnapshotAggregates", columns, is_sound, **WHOLE, **chosen)
    for query in [{"propertyName": "^length$", "nodeType": "object"}, {"retainedSize": "2KB-20KB"}, {"isDetached": True}]:
        check("query_heapsnapshot_objects", "heapSnapshotNodes", "id", **WHOLE, **query)
    for node_id, *_ in random.Random(1).sample([row for row in nodes if row[1] in ("object", "closure", "native")], 40):
        edge = "name type node.id"
        check("get_heapsnapshot_edges", "heapSnapshotNodes", edge, nodeId=node_id, excludePrimitives=False, **WHOLE)
        check("get_heapsnapshot_retainers", "heapSnapshotNodes", edge, nodeId=node_id, **WHOLE)
        check("get_heapsnapshot_dominators", "heapSnapshotDominators", "nodeId retainedSize", nodeId=node_id)
        details = "detachedness edgeCount retainerCount"
        check("get_heapsnapshot_object_details", "heapSnapshotObjectDetails", details, nodeId=node_id)

    # The file does not hold the text of a sliced string, so tabscope takes no two of them for equal.
    is_known = lambda row: "(sliced string)" not in row["value"]
    copies = "value count totalSelfSize totalRetainedSize"
    check("get_heapsnapshot_duplicate_strings", "heapSnapshotDuplicateStrings", copies, is_known, **WHOLE)
    dead = "context.contextNodeId context.deadFieldsRetainedSizeSum scope.scopeInfoNodeId scope.scopeStart"
    check("analyze_heapsnapshot_contexts", "heapSnapshotContextAnalysis.contexts", dead, **WHOLE)
    changes = "className addedCount removedCount addedSize removedSize"
    both = {"baseFilePath": before, "currentFilePath": after}
    check("compare_heapsnapshots", "heapSnapshotClassDiffs", changes, is_sound, **both, **WHOLE)
    return tally


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def main():
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    FOLDER.mkdir(parents=True, exist_ok=True)
    subprocess.run(["npm", "install", "--silent", "--ignore-scripts", "--prefix", FOLDER, *PACKAGES], check=True)
    site = ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Quiet, directory=FOLDER))
    threading.Thread(target=site.serve_forever, daemon=True).start()
    ours = Server([sys.argv[1], "--maxReplyBytes=1000000000"])
    theirs = Server([os.environ.get("NODE", "node"), FOLDER / "node_modules/.bin/chrome-devtools-mcp"])
    different = 0
    with tempfile.TemporaryDirectory() as files:
        for name, (html, use) in APPS.items():
            (FOLDER / f"{name}.html").write_text(f"<!doctype html><meta charset=utf-8>{html}")
            pages = ours.call("new_page", url=f"http://127.0.0.1:{site.server_port}/{name}.html")["pages"]
            page = next(page["id"] for page in pages if page["selected"])
            before, after = (f"{files}/{name}-{moment}.heapsnapshot" for moment in ("before", "after"))
            ours.call("take_heapsnapshot", pageId=page, filePath=before)
            if "true" not in ours.call("evaluate_script", pageId=page, function=use)["message"]:
                sys.exit(f"{name} did not run")
            ours.call("take_heapsnapshot", pageId=page, filePath=after)
            tally = compare_app([ours, theirs], before, after)
            print(f"{name}: {tally['rows']} rows compared, {tally['different']} differ", flush=True)
            different += tally["different"]
    for server in (ours, theirs):
        server.process.communicate()
    return bool(different)


if __name__ == "__main__":
    sys.exit(main())
