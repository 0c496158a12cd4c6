"""The main job through the official client. usage: stdio_client.py MODE PAGE_URL COMMAND..."""

import asyncio
import os
import re
import sys

from mcp import Client, StdioServerParameters


async def main(mode, url, command, *arguments):
    server = StdioServerParameters(command=command, args=list(arguments), env={"TMPDIR": os.environ["TMPDIR"]})
    async with Client(server, mode=mode) as client:

        async def call(tool, fails=False, **given):
            result = await client.call_tool(tool, given)
            text = result.content[0].text
            assert bool(result.is_error) == fails, text
            return text

        async def until(tool, *needles):
            async with asyncio.timeout(60):
                while True:
                    text = await call(tool)
                    if all(needle in text for needle in needles):
                        return
                    await asyncio.sleep(0.1)

        assert "take_snapshot" in [tool.name for tool in (await client.list_tools()).tools]
        assert "Привет" in await call("new_page", url=url)
        assert "Successfully reloaded the page." in await call("navigate_page", type="reload")
        await until("list_console_messages", "загружено 東京")
        await until("list_network_requests", "/missing", "net::ERR_")

        uid = re.search(r'uid=(\S+) button "送信"', await call("take_snapshot"))[1]
        await call("click", uid=uid)
        assert "Отправлено" in await call("take_snapshot")

        refusal = await call("click", fails=True, uid="nope")
        assert 'Element uid "nope" not found on page 2.' in refusal and "take_snapshot" in refusal, refusal
        print("spoke", client.protocol_version)


asyncio.run(main(*sys.argv[1:]))
