"""Real bugs that do not throw, each with a page that shows it and the two questions to ask about it.

The questions follow from the symptom by one rule. Take the first two of these that apply:
1. `value`, if the user sees a wrong value that was computed; else `uid`, if the user can point at something that is drawn wrongly
2. `against`, if the user knows a run that works
3. the tree of the first step, if the user blames that step
4. as the first question, `function` with the API that the page calls; as the second, `FOLLOW`

A bug's lines are those that its fix changes and the first line of their statement. Where the fix adds something, the
line that goes wrong without it counts too.
"""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

Late = Enum("Late", "WORKING FIRST_STEP FOLLOW")
# The action that ends the working run, and that of the first step.
WORKING, FIRST_STEP = Late.WORKING, Late.FIRST_STEP
# The first function of the package that the first reply names, other than one just asked about. Without any, the tree.
FOLLOW = Late.FOLLOW

Step = tuple[str, dict[str, object]]
Question = dict[str, object]


class Page(NamedTuple):
    html: str
    # A module, which runs after the scripts in `html`.
    script: str
    # An expression for what the user sees.
    result: str = "document.querySelector('output').textContent"


class Bug(NamedTuple):
    name: str
    package: str
    faulty: str
    fixed: str
    symptom: str
    page: Page
    steps: list[Step]
    wrong: str
    right: str
    file: str
    lines: list[int]
    # Regular expressions, which must all match.
    proof: list[str]
    questions: tuple[Question, Question]
    # These run before `steps`, and show `works` in both versions.
    working: Sequence[Step] = ()
    works: str = ""


def click(uid: str, **arguments: object) -> Step:
    return "click", {"uid": uid, **arguments}


def press(key: str) -> Step:
    return "press_key", {"key": key}


def enter(text: str) -> list[Step]:
    return [("fill", {"uid": 'textbox "Input"', "value": text}), click('button "Run"')]


def classic(path: str) -> str:
    return f'<script src="/src/{path}"></script>'


def form(head: str, expression: str, setup: str = "") -> Page:
    """A field, whose `text` a button turns into the output."""
    html = f'{head}<textarea aria-label="Input"></textarea> <button>Run</button> <output></output>'
    script = f"""{setup}
document.querySelector("button").addEventListener("click", function run() {{
  const text = document.querySelector("textarea").value;
  document.querySelector("output").textContent = {expression};
}});"""
    return Page(html, script)


def red_near(x: int, y: int, reach: int) -> str:
    """An expression for whether the canvas has anything red around that point."""
    return f"""document.querySelector("canvas").getContext("2d").getImageData({x - reach}, {y - reach}, {2 * reach}, {2 * reach})
      .data.some((red, i, all) => i % 4 === 0 && red > 200 && all[i + 1] < 120 && all[i + 3] > 120) ? "red" : "no red" """


CHART = """<script type="importmap">{"imports": {"@kurkle/color": "/src/@kurkle/color/dist/color.esm.js"}}</script>
<canvas role="img" aria-label="Chart" width="400" height="400"></canvas>"""
IMPORT_CHART = """import { Chart, registerables } from "/src/chart.js/dist/chart.js";
Chart.register(...registerables);
const still = { responsive: false, animation: false };"""
IMPORT_DAYJS = 'import dayjs from "/src/dayjs/esm/index.js";'
# Its only unminified file is CommonJS.
CURRENCY = "<script>var module = {};</script>" + classic("currency.js/dist/currency.js")

BUGS = [
    Bug(
        name="currency-add",
        package="currency.js",
        faulty="2.0.0",
        fixed="2.0.1",
        symptom="1250 cents plus 399 cents of shipping come to $0.16.",
        page=form(CURRENCY, "currency(Number(text), { fromCents: true }).add(399).format()"),
        steps=enter("1250"),
        wrong="$0.16",
        right="$16.49",
        file="dist/currency.js",
        lines=[140],
        proof=[r"\b(1250|1649|16\.49)\b", r"\b(100|16\.49)\b"],
        questions=({"value": "0.16"}, {"function": FOLLOW}),
    ),
    Bug(
        name="currency-tax",
        package="currency.js",
        faulty="2.0.2",
        fixed="2.0.3",
        symptom="The tax of 7.5% on 1999 cents is a cent short: $1.49.",
        page=form(CURRENCY, "currency(Number(text) * 0.075, { fromCents: true }).format()"),
        steps=enter("1999"),
        wrong="$1.49",
        right="$1.50",
        file="dist/currency.js",
        lines=[103, 104],
        proof=[r"\b149\.92"],
        questions=({"value": "1.49"}, {"function": FOLLOW}),
    ),
    Bug(
        name="dayjs-duration",
        package="dayjs",
        faulty="1.10.6",
        fixed="1.10.7",
        symptom="A video of PT1H30M is said to last 01:30:NaN. One of PT1H30M15S is fine.",
        page=form(
            "",
            'dayjs.duration(text).format("HH:mm:ss")',
            f'{IMPORT_DAYJS}\nimport duration from "/src/dayjs/esm/plugin/duration/index.js";\ndayjs.extend(duration);',
        ),
        working=enter("PT1H30M15S"),
        works="01:30:15",
        steps=enter("PT1H30M"),
        wrong="01:30:NaN",
        right="01:30:00",
        file="esm/plugin/duration/index.js",
        lines=[101, 102],
        proof=[r"\bundefined\b"],
        questions=({"value": "NaN"}, {"against": WORKING}),
    ),
    Bug(
        name="dayjs-year",
        package="dayjs",
        faulty="1.11.7",
        fixed="1.11.8",
        symptom="A date in the year 987 is exported as 987-06-05, without its leading zero.",
        page=form("", 'dayjs(text).format("YYYY-MM-DD")', IMPORT_DAYJS),
        steps=enter("0987-06-05"),
        wrong="987-06-05",
        right="0987-06-05",
        file="esm/index.js",
        lines=[319, 321],
        proof=[r"\b987\b(?!-)"],
        questions=({"value": "987-06-05"}, {"function": FOLLOW}),
    ),
    Bug(
        name="luxon-quarters",
        package="luxon",
        faulty="3.0.3",
        fixed="3.0.4",
        symptom="From 15 November 2021 to 25 May 2022 is said to be -2 quarters and 375 days.",
        page=form(
            "",
            'describe(DateTime.fromISO(text).diff(start, ["quarters", "days"]))',
            """import { DateTime } from "/src/luxon/src/luxon.js";
const start = DateTime.fromISO("2021-11-15");
const describe = (span) => `${span.quarters} quarters, ${span.days} days`;""",
        ),
        steps=enter("2022-05-25"),
        wrong="-2 quarters, 375 days",
        right="2 quarters, 10 days",
        file="src/impl/diff.js",
        lines=[12],
        proof=[r"-2\b|quarter\W{1,4}4\b"],
        questions=({"value": "-2"}, {"function": FOLLOW}),
    ),
    Bug(
        name="qs-comma",
        package="qs",
        faulty="6.9.2",
        fixed="6.9.3",
        symptom="A filter for the author Smith,Jo becomes two filters, although its comma is encoded.",
        page=form(classic("qs/dist/qs.js"), '[Qs.parse(text, { comma: true }).author].flat().join(" or ")'),
        steps=enter("author=Smith%2CJo"),
        wrong="Smith or Jo",
        right="Smith,Jo",
        file="dist/qs.js",
        lines=[130, 137],
        proof=["Smith,Jo"],
        questions=({"value": "Smith or Jo"}, {"function": FOLLOW}),
    ),
    Bug(
        name="qs-dates",
        package="qs",
        faulty="6.9.3",
        fixed="6.9.4",
        symptom="A link to a list of days has Fri Mar 01 2024 in it, and not the format that the app asks for.",
        page=form(
            classic("qs/dist/qs.js"),
            'Qs.stringify({ days: text.split(" ").map((day) => new Date(day)) }, options)',
            'const options = { arrayFormat: "comma", encode: false, serializeDate: (date) => date.toISOString().slice(0, 10) };',
        ),
        steps=enter("2024-03-01"),
        wrong="days=Fri Mar 01 2024 00:00:00 GMT+0000 (Coordinated Universal Time)",
        right="days=2024-03-01",
        file="dist/qs.js",
        lines=[390],
        proof=["Mar 01 2024|2024-03-01"],
        questions=({"value": "Fri Mar 01 2024"}, {"function": FOLLOW}),
    ),
    Bug(
        name="papaparse-exponent",
        package="papaparse",
        faulty="5.3.0",
        fixed="5.3.1",
        symptom="The sum of the row 20,1.5E3 is 201.5E3. With 1.5e3 it is right.",
        page=form(classic("papaparse/papaparse.js"), 'Papa.parse(text, { delimiter: ",", dynamicTyping: true }).data[0].reduce((a, b) => a + b)'),
        working=enter("20,1.5e3"),
        works="1520",
        steps=enter("20,1.5E3"),
        wrong="201.5E3",
        right="1520",
        file="papaparse.js",
        lines=[1019, 1152],
        proof=[r"\b1\.5E3"],
        questions=({"value": "201.5E3"}, {"against": WORKING}),
    ),
    Bug(
        name="papaparse-delimiter",
        package="papaparse",
        faulty="5.3.1",
        fixed="5.3.2",
        symptom="With || between the fields, a row whose first field is quoted is not split.",
        page=form(classic("papaparse/papaparse.js"), 'Papa.parse(text, { delimiter: "||" }).data[0].join(" / ")'),
        working=enter('Oslo||"Norway"'),
        works="Oslo / Norway",
        steps=enter('"Oslo"||Norway'),
        wrong='Oslo"||Norway',
        right="Oslo / Norway",
        file="papaparse.js",
        lines=[1558],
        proof=[r"""["']\|["']""", r"""["']\|\|["']"""],
        questions=({"value": 'Oslo"||Norway'}, {"against": WORKING}),
    ),
    Bug(
        name="marked-quote",
        package="marked",
        faulty="12.0.1",
        fixed="12.0.2",
        symptom="A quotation turns into a heading when a row of equals signs follows it.",
        page=Page(
            classic("marked/lib/marked.umd.js") + '<textarea aria-label="Input"></textarea> <button>Run</button> <section aria-label="Preview"></section>',
            """document.querySelector("button").addEventListener("click", function preview() {
  document.querySelector("section").innerHTML = marked.parse(document.querySelector("textarea").value);
});""",
            "document.querySelector('blockquote > *').localName",
        ),
        steps=enter("> Well said\n==="),
        wrong="h1",
        right="p",
        file="lib/marked.umd.js",
        lines=[331],
        proof=[r"Well said.{1,3}==="],
        questions=({"uid": 'region "Preview"'}, {"function": FOLLOW}),
    ),
    Bug(
        name="validator-port",
        package="validator",
        faulty="13.11.0",
        fixed="13.12.0",
        symptom="The form accepts 0080 as a port.",
        page=form(classic("validator/validator.js"), 'validator.isPort(text) ? "Saved" : "Not a port"'),
        steps=enter("0080"),
        wrong="Saved",
        right="Not a port",
        file="validator.js",
        lines=[1472, 1482],
        proof=[r"\b0080\b|\bfalse\b"],
        questions=({"function": "isPort"}, {"function": FOLLOW}),
    ),
    Bug(
        name="d3-displayable",
        package="d3-color",
        faulty="1.2.6",
        fixed="1.2.7",
        symptom="The palette editor warns that a screen cannot show yellow. Orange is fine.",
        page=form(classic("d3-color/dist/d3-color.js"), 'd3.hcl(text).displayable() ? "Fine" : "Out of gamut"'),
        working=enter("orange"),
        works="Fine",
        steps=enter("yellow"),
        wrong="Out of gamut",
        right="Fine",
        file="dist/d3-color.js",
        lines=[255, 256, 257],
        proof=[r"\b255\.0000"],
        questions=({"against": WORKING}, {"function": FOLLOW}),
    ),
    Bug(
        name="chroma-domain",
        package="chroma-js",
        faulty="2.0.4",
        fixed="2.0.6",
        symptom="On a scale from white to red with stops at 0, 20 and 500, the middle stop is almost white: #fff5f5.",
        page=form(classic("chroma-js/chroma.js"), 'chroma.scale(["white", "red"]).domain([0, 20, 500])(Number(text)).hex()'),
        steps=enter("20"),
        wrong="#fff5f5",
        right="#ff8080",
        file="chroma.js",
        lines=[2292, 2301],
        proof=[r"\b0\.04\b|\b20\b[\s\S]*\b500\b"],
        questions=({"value": "#fff5f5"}, {"function": FOLLOW}),
    ),
    Bug(
        name="hotkeys-checkbox",
        package="hotkeys-js",
        faulty="3.13.5",
        fixed="3.13.6",
        symptom="The key E archives a mail, but does nothing once a checkbox was ticked.",
        page=Page(
            classic("hotkeys-js/dist/hotkeys.js") + '<label><input type="checkbox"> Invoice</label> <output>0 archived</output>',
            """let archived = 0;
hotkeys("e", function archive() {
  document.querySelector("output").textContent = `${++archived} archived`;
});""",
        ),
        working=[press("e")],
        works="1 archived",
        steps=[click('checkbox "Invoice"'), press("e")],
        wrong="1 archived",
        right="2 archived",
        file="dist/hotkeys.js",
        lines=[222],
        proof=[r"""(?<!=== )["']INPUT["']|checkbox"""],
        questions=({"against": WORKING}, {"function": FOLLOW}),
    ),
    Bug(
        name="hotkeys-unbind",
        package="hotkeys-js",
        faulty="3.9.3",
        fixed="3.9.4",
        symptom="After I assign a shortcut of my own, the key J no longer goes to the next page.",
        page=Page(
            classic("hotkeys-js/dist/hotkeys.js") + "<button>Assign P</button> <output>Page 1</output>",
            """let page = 1;
let custom = "";
function turn(by) {
  page += by;
  document.querySelector("output").textContent = `Page ${page}`;
}
hotkeys("j", () => turn(1));
document.querySelector("button").addEventListener("click", function assign() {
  hotkeys.unbind(custom);
  custom = "p";
  hotkeys(custom, () => turn(-1));
});""",
        ),
        working=[press("j")],
        works="Page 2",
        steps=[click('button "Assign P"'), press("j")],
        wrong="Page 2",
        right="Page 3",
        file="dist/hotkeys.js",
        lines=[263],
        proof=["\"\"|''"],
        questions=({"against": WORKING}, {"action": FIRST_STEP}),
    ),
    Bug(
        name="flatpickr-weeks",
        package="flatpickr",
        faulty="4.6.11",
        fixed="4.6.13",
        symptom="The first row of January 2023 is numbered as week 52.",
        page=Page(
            classic("flatpickr/dist/flatpickr.js")
            + '<link rel="stylesheet" href="/src/flatpickr/dist/flatpickr.css"><button>January 2023</button> <input aria-label="Day">',
            """const picker = flatpickr("input", { inline: true, weekNumbers: true, defaultDate: "2023-06-15" });
document.querySelector("button").addEventListener("click", function jump() {
  picker.jumpToDate("2023-01-15");
});""",
            "[...document.querySelectorAll('.flatpickr-weeks span')].map((week) => week.textContent).join(' ')",
        ),
        steps=[click('button "January 2023"')],
        wrong="52 1 2 3 4 5",
        right="1 2 3 4 5 6",
        file="dist/flatpickr.js",
        lines=[1078, 1081],
        proof=[r"dayNumber[ =:]{1,3}1\b|\b(8|15|22|29|36)\b"],
        questions=({"value": "52"}, {"function": FOLLOW}),
    ),
    Bug(
        name="tabulator-import",
        package="tabulator-tables",
        faulty="5.5.1",
        fixed="5.5.2",
        symptom="The export of an imported table has the key net_unit price, with a space left in it.",
        page=Page(
            classic("tabulator-tables/dist/js/tabulator.js")
            + """<link rel="stylesheet" href="/src/tabulator-tables/dist/css/tabulator.css"><button>Import</button> <output></output>
<table><thead><tr><th>Item name</th><th>Net unit price</th></tr></thead><tbody><tr><td>Tea</td><td>4</td></tr></tbody></table>""",
            """document.querySelector("button").addEventListener("click", function importTable() {
  const table = new Tabulator("table");
  table.on("tableBuilt", function showKeys() {
    document.querySelector("output").textContent = table.getColumns().map((column) => column.getField()).join(", ");
  });
});""",
        ),
        steps=[click('button "Import"')],
        wrong="item_name, net_unit price",
        right="item_name, net_unit_price",
        file="dist/js/tabulator.js",
        lines=[19046],
        proof=["[Nn]et[ _]unit price"],
        questions=({"value": "net_unit price"}, {"function": FOLLOW}),
    ),
    Bug(
        name="chart-radar",
        package="chart.js",
        faulty="4.4.1",
        fixed="4.4.2",
        symptom="A radar chart that starts at -20 has no label at its centre.",
        page=Page(
            CHART + "<button>Draw</button>",
            IMPORT_CHART
            + """
document.querySelector("button").addEventListener("click", function draw() {
  new Chart(document.querySelector("canvas"), {
    type: "radar",
    data: { labels: ["N", "E", "S", "W"], datasets: [{ data: [12, -5, 18, 7], fill: false }] },
    options: { ...still, plugins: { legend: false }, scales: { r: { min: -20, max: 20, ticks: { color: "red", font: { size: 24 }, stepSize: 10 } } } },
  });
});""",
            red_near(200, 200, 12),
        ),
        steps=[click('button "Draw"')],
        wrong="no red",
        right="red",
        file="dist/chart.js",
        lines=[10881],
        proof=[r"-20\b|\bfalse\b|index[ =:]{1,3}0\b"],
        questions=({"uid": 'image "Chart"', "x": 200, "y": 200}, {"function": FOLLOW}),
    ),
    Bug(
        name="chart-hidden",
        package="chart.js",
        faulty="4.4.2",
        fixed="4.4.3",
        symptom="The bar for February stays when I hide it.",
        page=Page(
            CHART + "<button>Hide February</button>",
            IMPORT_CHART
            + """
const chart = new Chart(document.querySelector("canvas"), {
  type: "bar",
  data: { labels: ["January", "February", "March"], datasets: [{ data: [23, 37, 29], backgroundColor: "red" }] },
  options: { ...still, plugins: { legend: false } },
});
document.querySelector("button").addEventListener("click", function hide() {
  chart.hide(0, 1);
});""",
            red_near(210, 250, 4),
        ),
        steps=[click('button "Hide February"')],
        wrong="red",
        right="no red",
        file="dist/chart.js",
        lines=[1626, 1627],
        proof=[r"\b37\b|hidden\W{1,4}true"],
        questions=({"uid": 'image "Chart"', "x": 210, "y": 250}, {"function": FOLLOW}),
    ),
    Bug(
        name="signature-colour",
        package="signature_pad",
        faulty="4.0.8",
        fixed="4.0.9",
        symptom="After I load the reviewer's red marks, my blue pen draws in red.",
        page=Page(
            classic("signature_pad/dist/signature_pad.umd.js")
            + '<canvas role="img" aria-label="Pad" width="400" height="200"></canvas> <button>Load marks</button>',
            """const pad = new SignaturePad(document.querySelector("canvas"), { penColor: "blue", dotSize: 6 });
const points = [20, 40, 60, 80].map((x) => ({ x, y: 20 + x / 2, pressure: 0.5, time: x }));
document.querySelector("button").addEventListener("click", function loadMarks() {
  pad.fromData([{ penColor: "red", dotSize: 0, minWidth: 0.5, maxWidth: 2.5, points }]);
});""",
            red_near(300, 100, 4),
        ),
        steps=[click('button "Load marks"'), click('image "Pad"', x=300, y=100)],
        wrong="red",
        right="no red",
        file="dist/signature_pad.umd.js",
        lines=[490],
        proof=[r"\bred\b"],
        questions=({"uid": 'image "Pad"', "x": 300, "y": 100}, {"action": FIRST_STEP}),
    ),
]
