"""Whole tasks, done as a model that knows each server well would do them. Counts calls and reply tokens."""

from __future__ import annotations

import re
from collections.abc import Callable

from client import Client, count_tokens


def uid(text: str, line: str) -> str:
    return re.search(rf"uid=(\S+) {line}", text)[1]


def step(tool: str, **arguments: object) -> dict[str, object]:
    return {"tool": tool, "arguments": arguments}


def swagger_ours(client: Client, origin: str) -> str:
    client.call("new_page", url=f"{origin}/swagger")
    operation = uid(client.call("take_snapshot", query="List pets"), 'button "GET')
    clicks = [operation, 'button "Try it out"', 'button "Execute"']
    return client.call("run_steps", steps=[step("click", uid=each) for each in clicks])


def swagger_theirs(client: Client, origin: str) -> str:
    client.call("new_page", url=f"{origin}/swagger")
    page = client.call("wait_for", pageId=2, text=["List pets"])
    page = client.call("click", pageId=2, uid=uid(page, 'button "GET.*List pets'), includeSnapshot=True)
    page = client.call("click", pageId=2, uid=uid(page, 'button "Try it out"'), includeSnapshot=True)
    client.call("click", pageId=2, uid=uid(page, 'button "Execute"'))
    # The cheapest way to read the answer: another snapshot would cost a hundred times as much.
    return client.call("evaluate_script", pageId=2, function="() => document.querySelector('.live-responses-table').innerText")


def fault_ours(client: Client, origin: str) -> str:
    page = client.call("run_steps", steps=[step("new_page", url=f"{origin}/login"), step("take_snapshot")])
    fields = [{"uid": uid(page, f'textbox "{name}'), "value": "ada"} for name in ("Email", "Password")]
    return client.call("run_steps", steps=[step("fill_form", elements=fields), step("click", uid=uid(page, "button"))])


def fault_theirs(client: Client, origin: str) -> str:
    client.call("new_page", url=f"{origin}/login")
    page = client.call("take_snapshot", pageId=2)
    fields = [{"uid": uid(page, f'textbox "{name}'), "value": "ada"} for name in ("Email", "Password")]
    client.call("fill_form", pageId=2, elements=fields)
    client.call("click", pageId=2, uid=uid(page, "button"))
    errors = client.call("list_console_messages", pageId=2, types=["error"], includeStackTraces=True)
    return errors + client.call("list_network_requests", pageId=2, resourceTypes=["fetch"])


Way = Callable[[Client, str], str]
# The task, what its last replies must hold, and each server's way.
TASKS: list[tuple[str, list[str], Way, Way]] = [
    ("Swagger UI: execute an operation, read the response", ["Biscuit"], swagger_ours, swagger_theirs),
    ("Sign in; find the failed request and the line that threw", ["login.js:4", "session [404]"], fault_ours, fault_theirs),
]


def count(command: list[str], way: Way, origin: str, needed: list[str]) -> tuple[int, int]:
    client = Client(command)
    try:
        learnt = way(client, origin)
    finally:
        client.close()
    if not all(text in learnt for text in needed):
        raise RuntimeError(f"{way.__name__} did not learn {needed}: {learnt}")
    return len(client.transcript), count_tokens("\n".join(client.transcript))
