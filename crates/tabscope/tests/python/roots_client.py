"""Saves a screenshot through the official client. usage: roots_client.py MODE ANSWER PAGE_URL ROOT FILE COMMAND..."""

import asyncio
import os
import sys
from pathlib import Path

from mcp import Client, StdioServerParameters, types


async def main(mode, answer, url, root, file, command, *arguments):
    questions = []

    async def list_roots(_context):
        return types.ListRootsResult(roots=[types.Root(uri=Path(root).as_uri())])

    async def elicit(_context, question):
        questions.append(question)
        return types.ElicitResult(action=answer, content={} if answer == "accept" else None)

    server = StdioServerParameters(command=command, args=list(arguments), env={"TMPDIR": os.environ["TMPDIR"]})
    async with Client(server, mode=mode, list_roots_callback=list_roots, elicitation_callback=elicit) as client:

        async def call(tool, **given):
            return (await client.call_tool(tool, given)).content[0].text

        await call("new_page", url=url)
        assert "Sent" in await call("click", uid='button "Send"')
        print(await call("take_screenshot", filePath=file))
        print(f"spoke {client.protocol_version}, asked {len(questions)} times")


asyncio.run(main(*sys.argv[1:]))
