"""Small DAGs that succeed, fail, retry and skip. Airflow reads this file, and the tests do not import it."""

import os
from datetime import timedelta
from pathlib import Path

import pendulum
from airflow.sdk import dag, task
from airflow.sdk.exceptions import AirflowSkipException

FIRST_DAY = pendulum.parse(os.environ["LIVE_FIRST_DAY"], tz="Asia/Tokyo")
ONE_RETRY = {"retries": 1, "retry_delay": timedelta(seconds=1)}


@dag(schedule=os.environ["LIVE_SCHEDULE"], start_date=FIRST_DAY, catchup=True, default_args={"owner": "sales"})
def orders_daily():
    @task
    def load(region):
        print(f"Loaded the orders of {region}")

    @task
    def month_end():
        raise AirflowSkipException("It is not the end of the month")

    load.expand(region=["north", "south"]) >> month_end()


@dag(default_args={"owner": "market-data"})
def prices():
    @task(**ONE_RETRY)
    def fetch(ti):
        if ti.try_number == 1:
            raise TimeoutError("The exchange did not answer")

    fetch()


@dag(default_args={"owner": "finance"})
def invoices():
    @task(**ONE_RETRY)
    def post():
        raise ValueError("Ledger 4010 is closed")

    @task
    def notify():
        print("Posted")

    post() >> notify()


@dag
def stock():
    @task
    def count():
        if not Path(os.environ["AIRFLOW_HOME"], "stock.csv").exists():
            raise FileNotFoundError("stock.csv has not arrived")

    count()


@dag(schedule=timedelta(hours=6), start_date=FIRST_DAY, is_paused_upon_creation=True)
def archive():
    @task
    def pack():
        print("Packed")

    pack()


for define in (orders_daily, prices, invoices, stock, archive):
    define()
