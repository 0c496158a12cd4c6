import os

from flask import Flask

from shop.invoices import build_invoice
from shop.reports import export_report

app = Flask(__name__, static_url_path="")


@app.get("/")
def home():
    return app.send_static_file("index.html")


@app.get("/api/invoices/<int:order_id>")
def invoice(order_id):
    return build_invoice(order_id)


@app.post("/api/reports")
def report():
    return export_report("monthly")


if __name__ == "__main__":
    app.run(host="127.0.0.1", port=int(os.environ.get("PORT", "5000")))
