# Add ODSL_EMAIL, ODSL_API_KEY, CELIGO_TOKEN, TALLYBOOK_SMTP_PASSWORD and OPERATIONS_WEBHOOK_URL
# as masked CI/CD variables, and make a pipeline schedule.
reports:
  tags: [reports]
  resource_group: reports
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule" || $CI_PIPELINE_SOURCE == "web"
  variables:
    REPORTS_HOME: /srv/reports
    REPORTS_TARGET: sftp://reports@intranet.example.com/var/www/reports
    REPORTS_URL: https://intranet.example.com/reports
    REPORTS_SEAL_KEY: /srv/reports/seal-key
  script:
    - PATH="$REPORTS_HOME/venv/bin:$PATH" sh nightly.sh
