"""What Kestrel Quay Energy sends, to which system, and when."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Group:
    id: str
    name: str
    starts: str
    items: dict[str, str]
    """Names by id."""
    corrections: str = ""


@dataclass(frozen=True)
class Feed:
    system: str
    key: str
    groups: tuple[Group, ...]
    cutoff: str = ""


def curves(commodity, markets, products):
    return {
        f"KQ.{commodity}.{market}:{product}": f"{market_name} {product_name}"
        for market, market_name in markets.items()
        for product, product_name in products.items()
    }


def fx(product, name, *pairs):
    return curves("FX", {pair.replace("/", ""): pair for pair in pairs}, {product: name})


GAS_PRODUCTS = {"FWD": "forward curve", "DA": "day-ahead index", "MA": "month-ahead index"}
LOADS = {"BASE": "power baseload", "PEAK": "power peak"}
HUBS = {"NBP": "NBP", "TTF": "TTF", "THE": "THE", "PEG": "PEG"}
ALLOWANCES = {"EUA": "EU allowance", "UKA": "UK allowance"}

UK_GAS = Group(
    "DEALSPAN_UK_GAS", "UK gas", "06:40",
    curves("GAS", {"NBP": "NBP"}, GAS_PRODUCTS | {"WD": "within-day index", "SAP": "system average price"}),
)  # fmt: skip
EUROPEAN_GAS = Group(
    "DEALSPAN_EU_GAS", "Continental gas", "07:25",
    curves("GAS", {"TTF": "TTF", "THE": "THE", "PEG": "PEG"}, GAS_PRODUCTS)
    | curves("LNG", {"NWE": "North-west Europe"}, {"WEEKLY": "LNG weekly assessment"}),
    corrections="approve",
)  # fmt: skip
GB_POWER = Group(
    "DEALSPAN_GB_POWER", "GB power", "07:10",
    curves("POWER", {"GB": "GB"}, LOADS | {"OFFPEAK": "power off-peak", "SPARK": "clean spark spread"}),
)  # fmt: skip
EUROPEAN_POWER = Group(
    "DEALSPAN_EU_POWER", "Continental power", "08:05",
    curves("POWER", {"DE": "German", "FR": "French", "NL": "Dutch", "BE": "Belgian", "IT": "Italian"}, LOADS),
)  # fmt: skip
CARBON = Group(
    "DEALSPAN_CARBON", "Carbon", "07:45",
    curves("CARBON", ALLOWANCES, {"SPOT": "spot", "FUT": "futures"}),
    corrections="send",
)  # fmt: skip
VOLATILITIES = Group(
    "RISKMERE_VOLS", "Volatilities", "09:15",
    curves("GAS", HUBS, {"VOL": "implied volatility"})
    | curves("POWER", {"GB": "GB", "DE": "German"}, {"VOL": "power implied volatility"}),
)  # fmt: skip
RISK_CURVES = Group(
    "RISKMERE_CURVES", "Risk curves", "08:30",
    curves("GAS", HUBS, {"FWD": "forward curve"})
    | curves("POWER", {"GB": "GB", "DE": "German", "FR": "French"}, {"SHAPE": "hourly power shape"}),
)  # fmt: skip
FX_FORWARDS = Group(
    "RISKMERE_FX", "FX forwards", "06:15", fx("FWD", "forward points", "EUR/GBP", "GBP/USD", "EUR/USD", "EUR/NOK")
)
FX_RATES = Group(
    "Closing FX rates", "Closing FX rates", "05:50",
    fx("CLOSE", "close", "EUR/GBP", "GBP/USD", "EUR/USD", "EUR/NOK", "EUR/CHF", "EUR/PLN"),
)  # fmt: skip
SETTLEMENTS = Group(
    "Settlement prices", "Settlement prices", "09:05",
    curves("GAS", HUBS, {"SETTLE": "settlement"}) | curves("CARBON", ALLOWANCES, {"SETTLE": "settlement"}),
)  # fmt: skip

GAS = Feed("Dealspan", "DEALSPAN_GAS", (UK_GAS, EUROPEAN_GAS), cutoff="08:30")
POWER = Feed("Dealspan", "DEALSPAN_POWER", (GB_POWER, EUROPEAN_POWER, CARBON), cutoff="09:30")
RISK = Feed("Riskmere", "RISKMERE", (FX_FORWARDS, RISK_CURVES, VOLATILITIES))
LEDGER = Feed("Ledgerwick", "LEDGERWICK", (FX_RATES, SETTLEMENTS), cutoff="10:30")
PLATFORM_FEEDS = (GAS, POWER, RISK)
"""Ledgerwick is fed by another platform, so its records are tables and it is not in groups.json."""
