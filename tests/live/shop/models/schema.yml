sources:
  - name: till
    schema: main
    config:
      freshness:
        error_after: { count: 1, period: day }
    tables:
      - name: fresh
        identifier: orders
        config:
          loaded_at_field: current_timestamp
      - name: stale
        identifier: orders
        config:
          loaded_at_field: current_timestamp - interval 3 day

models:
  - name: orders
    columns:
      - name: id
        data_tests: [unique]
      - name: region
        data_tests:
          - not_null:
              config: { severity: warn }
