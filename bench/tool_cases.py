"""The calls that `every_tool` times, on the stock list of `pages`."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from tasks import step

LEFT_OUT = dict.fromkeys(("pick_element", "record_steps"), "Left out, as they wait for a person")


class Found(NamedTuple):
    """An argument that an earlier reply gave, in the group of this name."""

    name: str


class Call(NamedTuple):
    tool: str
    # A regular expression that the reply must match.
    expected: str
    arguments: dict[str, Any]
    # Tells a tool's cases apart. None: the call only prepares another, and is not timed.
    variant: str | None = ""


class Scene(NamedTuple):
    """Calls that need each other. The quick ones are repeated in turn, so that each meets what the others changed."""

    before: Sequence[Call] = ()
    quick: Sequence[Call] = ()
    after: Sequence[Call] = ()
    # Why HTTP is left out, if it is.
    not_over_http: str = ""

    def tools(self) -> set[str]:
        return {call.tool for call in (*self.before, *self.quick, *self.after) if call.variant is not None}


def case(name: str, expected: str = "", /, **arguments: Any) -> Call:
    """`name` is a tool's, or `TOOL, VARIANT`."""
    tool, _, variant = name.partition(", ")
    return Call(tool, expected, arguments, variant)


def prepare(tool: str, expected: str = "", /, **arguments: Any) -> Call:
    return Call(tool, expected, arguments, None)


def opening(url: str) -> list[Call]:
    return [prepare("navigate_page", url=url), prepare("wait_for", text=["All shelves counted"], timeout=60_000)]


def reading(rows: int, folder: Path) -> Iterator[Scene]:
    button, picture = f'button "Reserve {rows - 1}"', str(folder / "base.png")
    yield Scene(
        quick=[
            case("list_console_messages", r"msgid=(?P<message>\d+).*counted"),
            case("get_console_message", "counted", msgid=Found("message")),
            case("list_network_requests", r"reqid=(?P<request>\d+).*shelf="),
            case("get_network_request", "Biscuit", reqid=Found("request")),
            case("list_network_requests, as HAR", filePath=str(folder / "all.har"), overwrite=True),
            case("manage_storage, list", "draft1", action="list", kind="local"),
            case("manage_storage, save", "Saved", action="save", filePath=str(folder / "state.json"), overwrite=True),
        ]
    )
    yield Scene(
        quick=[
            case("evaluate_script", "Changed", function="() => out.textContent = 'Changed at ' + performance.now()"),
            case("take_snapshot", "Changed at"),
            case("take_snapshot, query", button, query=f"Reserve {rows - 1}"),
            case("wait_for", text=[f"About part {rows - 1}"]),
            case("get_css_styles", "display|padding", uid=button),
            case("inspect_element", "stock.js", uid=button),
        ]
    )
    yield Scene(
        quick=[
            case("take_screenshot", filePath=picture, overwrite=True),
            case("take_screenshot, compared", "No difference", baseFilePath=picture),
            case("take_screenshot, labels", labels=True),
            case("check_layout", "No layout faults"),
        ]
    )


def acting(rows: int, folder: Path) -> Iterator[Scene]:
    middle, upload = rows // 2, folder / "invoice.txt"
    button = f'button "Reserve {middle}"'
    steps = [step("fill", uid=f'textbox "Amount {middle}"', value="2"), step("click", uid=button)]
    upload.write_text("Ten parts")
    yield Scene(
        quick=[
            case("hover", uid=f'link "About part {middle}"'),
            case("click", "reserved", uid=button),
            case("fill_form", elements=[{"uid": f'textbox "Amount {middle + n}"', "value": "7"} for n in range(5)]),
            case("fill", uid='textbox "Search"', value="bolt"),
            case("type_text", text="s and nuts"),
            case("press_key", key="Backspace"),
            case("click_at", x=5, y=5),
            case("upload_file", uid='button "Invoice"', filePaths=[str(upload)]),
            case("drag", from_uid='button "Reserve 1"', to_uid='button "Reserve 3"'),
            case("scroll", deltaY=600),
            case("run_steps", "reserved", steps=steps),
        ]
    )
    yield Scene(quick=[prepare("click", "Sure", uid='button "Clear"'), case("handle_dialog", action="accept")])
    yield Scene(quick=[case("set_logpoints", logpoints=["stock.js:4 kept.length"]), prepare("set_logpoints", logpoints=[])])
    yield Scene([case("explain_steps", "reserve", steps=steps)])
    yield Scene(
        before=[prepare("navigate_page", type="reload", recordCalls=True), prepare("click", uid=button)],
        quick=[case("inspect_calls", "reserve"), case("inspect_calls, a function", "reserve", function="reserve")],
        after=[prepare("navigate_page", type="reload", recordCalls=False)],
    )
    highlight = case("highlight", "Highlighted", uid=button, tip="Reserve this part")
    yield Scene(
        # A wait is told of what came before it, so the click stands in for the person.
        quick=[highlight, prepare("click", uid=button), case("wait_for_action", '"done":true', timeout=5000)]
    )
    yield Scene(quick=[case("monitor_action", '"done":true', untilSelector="#out", timeout=5000)])
    yield Scene(quick=[call for tool in ("clear_highlight", "cancel_guide") for call in (highlight._replace(variant=None), case(tool))])


def configuring(folder: Path) -> Iterator[Scene]:
    yield Scene(quick=[case("mock_network", route="*://*:*/api/orders", bodyText="[]"), case("remove_network_mock")])
    yield Scene(quick=[case("emulate", device="Pixel 8", colorScheme="dark"), prepare("emulate")])
    yield Scene(quick=[case("resize_page", width=900, height=600), prepare("resize_page", width=1280, height=720)])
    yield Scene(quick=[case("configure_webauthn", enabled=True), prepare("configure_webauthn", enabled=False)])
    yield Scene(quick=[case("list_webmcp_tools", "labels"), case("execute_webmcp_tool", "item 1", toolName="labels")])
    yield Scene(quick=[case("list_3p_developer_tools", "labels"), case("execute_3p_developer_tool", "item 1", toolName="labels")])
    yield Scene([case("screencast_start", filePath=str(folder / "video.mp4")), case("screencast_stop", "video.mp4")])


def profiling(folder: Path) -> Iterator[Scene]:
    trace, base, heap = (str(folder / name) for name in ("trace.json", "base.heapsnapshot", "later.heapsnapshot"))
    click = prepare("click", uid='button "Reserve 1"')
    yield Scene([case("performance_start_trace, by hand", reload=False, autoStop=False), click, case("performance_stop_trace", "INP")])
    yield Scene(
        [case("performance_start_trace, a load", "LCP", reload=True, filePath=trace)],
        [case("performance_analyze_insight", insightName="DOMSize"), case("performance_analyze_trace", "LCP", filePath=trace)],
    )
    of_node = ("object_details", "edges", "retainers", "dominators", "retaining_paths")
    yield Scene(
        [
            prepare("take_heapsnapshot", filePath=base),
            click,
            case("take_heapsnapshot", filePath=heap),
            # The first call on a file loads it.
            case("get_heapsnapshot_summary", filePath=heap),
            case("compare_heapsnapshots", baseFilePath=base, currentFilePath=heap),
        ],
        [
            case("get_heapsnapshot_details", r"(?m)^(?P<class>\d+)\W+Item\b", filePath=heap),
            case("get_heapsnapshot_class_nodes", "Item", filePath=heap, id=Found("class")),
            case("query_heapsnapshot_objects", r"(?m)^(?P<node>\d+)\W+Item\b", filePath=heap, className="^Item$"),
            *(case(f"get_heapsnapshot_{tool}", filePath=heap, nodeId=Found("node")) for tool in of_node),
            case("get_heapsnapshot_duplicate_strings", "item", filePath=heap),
            case("analyze_heapsnapshot_contexts", filePath=heap),
        ],
        [case("close_heapsnapshot", filePath=heap), prepare("close_heapsnapshot", filePath=base)],
    )
    yield Scene([case("find_memory_leaks", "Item", steps=[step("click", **click.arguments)], repeat=2)])
    yield Scene([case("lighthouse_audit", "Accessibility", mode="snapshot")])


def moving(origin: str, url: str, folder: Path) -> Iterator[Scene]:
    yield Scene(quick=[case("navigate_page", url=url), opening(url)[1]])
    page, extension, app = {"pageId": Found("page")}, {"id": Found("extension")}, {"manifestId": f"{origin}/stock"}
    yield Scene(
        quick=[
            case("new_page", url=f"{url}?again"),
            case("list_pages", r"(?m)^(?P<page>\d+):.*\?again"),
            case("select_page", **page),
            case("close_page", **page),
        ]
    )
    whole_browser = "Refused over HTTP, as they act on the whole browser"
    (folder / "extension").mkdir(exist_ok=True)
    (folder / "extension/manifest.json").write_text(json.dumps({"manifest_version": 3, "name": "Tally", "version": "1", "action": {}}))
    yield Scene(
        quick=[
            case("install_extension", r"Id: (?P<extension>\w+)", path=str(folder / "extension")),
            case("list_extensions", "Tally"),
            *(case(tool, **extension) for tool in ("reload_extension", "trigger_extension_action", "uninstall_extension")),
        ],
        not_over_http=whole_browser,
    )
    yield Scene(
        [case("install_pwa", installUrlOrBundleUrl=url, **app), case("launch_pwa", url=url, **app)],
        [case("get_os_app_state", **app)],
        [case("uninstall_pwa", **app)],
        whole_browser,
    )


def scenes(origin: str, rows: int, folder: Path) -> list[Scene]:
    """Each starts on the page of `opening`, and leaves it as the only one. Their files go in `folder`."""
    url = f"{origin}/stock/{rows}"
    return [*reading(rows, folder), *acting(rows, folder), *configuring(folder), *profiling(folder), *moving(origin, url, folder)]
