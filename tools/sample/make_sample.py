"""Writes the sample in content/: 27 July to 5 November 2026 at Kestrel Quay Energy, a fictional trader.

usage: python -m tools.sample.make_sample [DIR]

Deliveries
- Dealspan's DEALSPAN_POWER is short, and misses its 09:30 cutoff, every report day since 29 Oct: "Belgian power
  peak" fails for want of a mapping, and "Italian power baseload" has no data. So Dealspan misses its 99.5% target.
- DEALSPAN_GAS misses its 08:30 cutoff on 20 Oct. "Continental gas" is sent later that morning.
- Ledgerwick has no report on its holiday, 26 Oct, and a note says why. No system reports on 31 Aug.
- Riskmere has not confirmed four gas volatilities on 3, 4 and 5 Nov. A note says why, and has a ticket.
- Riskmere has no report on Wednesday 14 Oct, and nothing says why.
- Riskmere's "French hourly power shape" is held back on 12 Aug, the only fault before October.

Corrections
- Five of KQ.GAS.TTF:MA (ondates 26 to 30 Oct, group DEALSPAN_EU_GAS) have waited for approval since 2 Nov.
- One of KQ.CARBON.EUA:FUT (ondate 21 Oct, group DEALSPAN_CARBON) fails on 22 Oct and is sent on 27 Oct.

Flow events
- From 2 Nov, "Post journal" in "Deals to Ledgerwick" fails with COST_CENTRE_CLOSED. Deal KQ-26110203 passes through
  five steps of two flows and then meets that error.
- "Gas nominations" has always met one 429 each Monday, Wednesday and Friday.

Executions
- "Nightly valuation" Zs7LwQ5eTi2CvH9xUb4nFA has been in progress since 3 Nov.
- "Meter readings" fails on 26 Oct (Hq4nVd0sTzK8mBw2LxYe7A, Complete with Error, its log saved separately) and
  27 Oct (p9RcJ3uWQf6ZtN1aGk5vXg, System Error, then Not Execute). It times out on 30 Oct (Tm2yE8bKRo7DhS4jVc0qLw)
  and 4 Nov (c6XfA1gPSu9WnZ3rMd8kBQ).
- "Rebuild forward curves" Ry3kD6tMQa8JpE1oWg7hNw (30 Oct) is stored as an asynchronous reply, and again finished.
- dbt's "positions build" fails on 21 Oct in the model `pnl_by_book`, and a test warns each Monday. Its model
  `positions_daily` has been slower since 7 Oct. Its runs since 2 Nov are also stored as OpenLineage events.
- Airflow's `load_market_prices` needs a second try of `fetch_prices` on every ninth day. `settle_invoices` fails on
  28 Oct, with the end of its log. `archive_ticks` is paused.
- The Spark job `value_at_risk` is known from OpenLineage alone, and "Back up position store" from a table.
"""

import random
import sys
from pathlib import Path

from tools.sample import corrections, deliveries, executions, flow_events, jobs, prose

SEED = "tests.sample."
"""Any text would do, but another would change every figure of the sample."""


def sample_files():
    """Bytes by path. Each part has a seed of its own, so that a change to one leaves the others as they are."""
    parts = (prose, deliveries, corrections, flow_events, executions, jobs)
    seeds = {part: SEED + part.__name__.rpartition(".")[2] for part in parts}
    return {path: data for part, seed in seeds.items() for path, data in part.files(random.Random(seed))}


def main(folder="content"):
    for name, data in sample_files().items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


if __name__ == "__main__":
    main(*sys.argv[1:])
