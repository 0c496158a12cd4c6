import logging
import os

LAYOUTS = {
    "daily": ["order", "customer"],
    "weekly": ["day", "orders", "revenue"],
}


def header_of(period):
    return ",".join(LAYOUTS[period])


def export_report(period):
    try:
        return {"name": f"{period}.csv", "header": header_of(period)}
    except Exception:
        # A half-written export must not be served, so the supervisor starts the app anew.
        logging.exception("The export failed")
        os._exit(1)
