"""A model's API on loopback, which makes a fixed list of tool calls. It speaks as Anthropic's and as OpenAI's."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]
PAGE = b"<!doctype html><title>Order</title><button onclick=\"this.textContent = 'Paid'\">Pay</button>"


class Model(ThreadingHTTPServer):
    """It also serves the page to work on, and refuses as a proxy whatever a client would send elsewhere."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.calls: list[tuple[str, Json]] = []
        self.results: list[Any] = []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def next_call(self, results: list[Any]) -> tuple[str, Json] | None:
        self.results = results
        return self.calls[len(results)] if len(results) < len(self.calls) else None

    def as_anthropic(self, request: Json) -> list[Json]:
        blocks = [block for message in request["messages"] for block in message["content"] if isinstance(block, dict)]
        results = [block["content"] for block in blocks if block["type"] == "tool_result"]
        call = self.next_call(results) if request.get("tools") else None
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
        if call:
            block = {"type": "tool_use", "id": f"toolu_{len(results)}", "name": f"mcp__tabscope__{call[0]}", "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": f"msg_{len(results)}", "type": "message", "role": "assistant", "model": request["model"]}
        return [
            {"type": "message_start", "message": {**message, "content": [], "usage": usage}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage},
            {"type": "message_stop"},
        ]

    def as_openai(self, request: Json) -> list[Json]:
        results = [item["output"] for item in request["input"] if item.get("type") == "function_call_output"]
        item: Json = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]}
        if call := self.next_call(results):
            item = {"type": "function_call", "call_id": f"call_{len(results)}", "arguments": json.dumps(call[1])}
            item |= {"namespace": "mcp__tabscope", "name": call[0]}
        return [
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": f"response_{len(results)}"}},
        ]


class Handler(BaseHTTPRequestHandler):
    server: Model

    def do_GET(self) -> None:
        self.answer("text/html", PAGE) if self.path == "/page" else self.send_error(404)

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        dialects = {"/v1/messages": self.server.as_anthropic, "/v1/responses": self.server.as_openai}
        if not (dialect := dialects.get(self.path.split("?")[0])):
            return self.send_error(404)
        events = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in dialect(request))
        self.answer("text/event-stream", events.encode())

    def answer(self, content_type: str, body: bytes) -> None:
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: Any) -> None:
        pass
