"""Official clients at work together, each looking for traces of the others.

usage: http_clients.py SERVER_URL TOKEN SITE_URL CLIENTS SECONDS
"""

import asyncio
import re
import sys
import time

from mcp import Client
from mcp.client.oauth import BearerAuth


async def work(name, server, token, site, seconds, all_open):
    calls = 0
    async with Client(server, auth=BearerAuth(token)) as client:

        async def call(tool, **given):
            nonlocal calls
            calls += 1
            result = await client.call_tool(tool, given)
            text = result.content[0].text
            assert not result.is_error, f"{name} {tool}: {text}"
            assert set(re.findall(r"agent\d\d", text)) <= {name}, f"{name} saw another client in {tool}: {text}"
            return text

        await call("new_page", url=f"{site}?{name}")
        await all_open.wait()
        end, clicks = time.monotonic() + seconds, 0
        while clicks == 0 or time.monotonic() < end:
            clicks += 1
            await call("click", uid='button "Work"')
            state = await call("evaluate_script", function="() => [document.cookie, Object.keys(localStorage), clicks]")
            assert f'["{name}=1",["{name}"],{clicks}]' in state, state
            for tool in "list_pages", "list_console_messages", "list_network_requests", "take_snapshot":
                assert name in await call(tool), tool
    return calls


async def main(server, token, site, clients, seconds):
    all_open = asyncio.Barrier(int(clients))
    names = [f"agent{number:02}" for number in range(int(clients))]
    calls = await asyncio.gather(*(work(name, server, token, site, float(seconds), all_open) for name in names))
    print(len(calls), "clients made", sum(calls), "calls")


asyncio.run(main(*sys.argv[1:]))
