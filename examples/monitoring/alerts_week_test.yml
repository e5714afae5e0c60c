# What needs a week of samples is evaluated by the hour, which is quicker.
rule_files: [alerts.yml]
evaluation_interval: 1h

tests:
  - name: An old currency's supply leaps, and a new one's grows as fast
    interval: 1h
    input_series:
      - {series: 'starledger_currency_supply{realm="main",currency="stars"}', values: 1000x169 1500}
      - {series: 'starledger_currency_supply{realm="main",currency="gold"}', values: 1000x169 1100}
      - {series: 'starledger_currency_supply{realm="main",currency="new"}', values: 0x168 10 50}
    alert_rule_test:
      - alertname: StarledgerSupplyJumped
        eval_time: 170h
        exp_alerts:
          - exp_labels: {severity: critical, realm: main, currency: stars}
            exp_annotations: {summary: "In main, the supply of stars grew by 50% in an hour."}
