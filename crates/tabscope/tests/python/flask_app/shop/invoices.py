from .tax import tax_on

ORDERS = {
    6: {"customer": "Customer 6", "country": "DE", "net": 650},
    7: {"customer": "Customer 7", "country": "CH", "net": 775},
}


def build_invoice(order_id):
    order = ORDERS[order_id]
    gross = order["net"] + tax_on(order["net"], order["country"])
    return {"id": order_id, "customer": order["customer"], "gross": f"{gross / 100:.2f} EUR"}
