"""Writes crates/tabscope/startup.ld from the functions that run up to the first tools/list. Needs valgrind.

usage: order.py BINARY_WITH_SYMBOLS
"""

from __future__ import annotations

import re
import subprocess
import sys
import tempfile
from pathlib import Path

import client

SCRIPT = Path(__file__).resolve().parent.parent / "crates/tabscope/startup.ld"


def functions_run(binary: str) -> set[str]:
    with tempfile.NamedTemporaryFile("r") as profile:
        flags = ["--tool=callgrind", "--demangle=no", "--compress-strings=no", f"--callgrind-out-file={profile.name}"]
        server = client.Client(["valgrind", *flags, *client.tabscope(binary)])
        server.request("tools/list", {})[1].result(60)
        server.close()
        return set(re.findall(r"^fn=([^'\n]+)", Path(profile.name).read_text(), re.M))


def pattern(symbol: str) -> str:
    """Without the hash, which differs from build to build. Only the standard library's names begin with _R."""
    return "_R*" if symbol.startswith("_R") else "*" + re.sub(r"17h[0-9a-f]{16}E.*", "17h*", symbol)


def main(binary: str) -> None:
    own = set(subprocess.check_output(["nm", "--defined-only", "--just-symbols", binary], text=True).split())
    patterns = sorted({pattern(symbol) for symbol in functions_run(binary) & own})
    if not patterns:
        sys.exit("The binary has no symbols. Set CARGO_PROFILE_RELEASE_STRIP=false.")
    lines = "".join(f"  .text.{each}\n" for each in patterns)
    SCRIPT.write_text(
        "/* Written by `bench/run order`. See build.rs. */\n"
        f"SECTIONS {{ .text.first : {{ *(\n{lines}) }} }} INSERT BEFORE .text;\n"
    )


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 2 else __doc__)
