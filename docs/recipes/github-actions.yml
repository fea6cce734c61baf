name: Reports
on:
  schedule:
    - cron: "30 5 * * *"
  workflow_dispatch:
concurrency: reports
permissions:
  contents: read
jobs:
  nightly:
    runs-on: [self-hosted, reports]
    steps:
      - uses: actions/checkout@v4
      - name: Build, publish, notify and mail
        run: PATH="$REPORTS_HOME/venv/bin:$PATH" sh nightly.sh
        env:
          REPORTS_HOME: /srv/reports
          REPORTS_TARGET: sftp://reports@intranet.example.com/var/www/reports
          REPORTS_URL: https://intranet.example.com/reports
          REPORTS_SEAL_KEY: /srv/reports/seal-key
          ODSL_EMAIL: ${{ secrets.ODSL_EMAIL }}
          ODSL_API_KEY: ${{ secrets.ODSL_API_KEY }}
          CELIGO_TOKEN: ${{ secrets.CELIGO_TOKEN }}
          TALLYBOOK_SMTP_PASSWORD: ${{ secrets.TALLYBOOK_SMTP_PASSWORD }}
          OPERATIONS_WEBHOOK_URL: ${{ secrets.OPERATIONS_WEBHOOK_URL }}
