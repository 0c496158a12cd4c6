REGIONS = {
    "DE": {"name": "Germany", "rate": 0.19},
    "FR": {"name": "France", "rate": 0.2},
}


def tax_on(net, country):
    region = REGIONS.get(country)
    return round(net * region["rate"])
