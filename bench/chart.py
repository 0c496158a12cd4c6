"""A bar chart as SVG. Each operation has its own scale."""

from __future__ import annotations

from html import escape

ROW, LEFT, BARS = 17, 150, 420


def draw(times: dict[str, dict[str, float]]) -> str:
    """`times` is milliseconds by tool and then by operation."""
    parts, y = [], 8
    for operation in next(iter(times.values())):
        y += ROW + 6
        parts.append(f'<text x="12" y="{y}" font-weight="bold">{escape(operation)}</text>')
        longest = max(figures[operation] for figures in times.values())
        for tool, figures in times.items():
            y += ROW
            width = max(1, BARS * figures[operation] / longest)
            colour = "#2563eb" if tool == "tabscope" else "#b6bdc9"
            parts.append(f'<text x="{LEFT - 8}" y="{y}" text-anchor="end">{escape(tool)}</text>')
            parts.append(f'<rect x="{LEFT}" y="{y - 11}" width="{width:.0f}" height="13" fill="{colour}"/>')
            parts.append(f'<text x="{LEFT + width + 6:.0f}" y="{y}">{figures[operation]:,.0f} ms</text>')
    size = f'width="{LEFT + BARS + 80}" height="{y + 16}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12" fill="#1f2937">'
    return "\n".join([head, f'<rect {size} fill="#fff"/>', *parts, "</svg>\n"])
