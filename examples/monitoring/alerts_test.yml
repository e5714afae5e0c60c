# Run with: promtool test rules *_test.yml
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: A win pays 500 stars and not 5, from minute 120 on. Two nodes count it, and one restarts.
    interval: 1m
    input_series:
      - series: 'starledger_currency_created_total{instance="a",realm="main",currency="stars",kind="duel_reward"}'
        values: 0+50x120 11000+5000x9
      - series: 'starledger_currency_payouts_total{instance="a",realm="main",currency="stars",kind="duel_reward"}'
        values: 0+10x130
      - series: 'starledger_currency_created_total{instance="b",realm="main",currency="stars",kind="duel_reward"}'
        values: 0+50x59 0+50x60 8000+5000x9
      - series: 'starledger_currency_payouts_total{instance="b",realm="main",currency="stars",kind="duel_reward"}'
        values: 0+10x59 0+10x70
    alert_rule_test:
      - {alertname: StarledgerPayoutJumped, eval_time: 62m}
      - {alertname: StarledgerPayoutJumped, eval_time: 120m}
      - alertname: StarledgerPayoutJumped
        eval_time: 130m
        exp_alerts:
          - exp_labels: {severity: critical, realm: main, currency: stars, kind: duel_reward}
            exp_annotations: {summary: "In main, each duel_reward pays 100 times the stars that it did in the day before."}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertstate="firing"})', eval_time: 121m, exp_samples: [{labels: "{}", value: 1}]}

  - name: Fifty times the players on a weekend of double rewards, a few large exchanges, and a season's prizes
    interval: 1m
    input_series:
      - series: 'starledger_currency_created_total{realm="main",currency="stars",kind="duel_reward"}'
        values: 0+50x120 11000+5000x9
      - series: 'starledger_currency_payouts_total{realm="main",currency="stars",kind="duel_reward"}'
        values: 0+10x120 1700+500x9
      - series: 'starledger_currency_created_total{realm="main",currency="gems",kind="exchange",exchange="store"}'
        values: 0+5x120 1600+1000x9
      - series: 'starledger_currency_payouts_total{realm="main",currency="gems",kind="exchange",exchange="store"}'
        values: 0+1x130
      - series: 'starledger_currency_created_total{realm="main",currency="stars",kind="prize"}'
        values: 0+50x120 11000+5000x9
      - series: 'starledger_currency_payouts_total{realm="main",currency="stars",kind="prize"}'
        values: 0+10x130
    promql_expr_test:
      - {expr: "count_over_time(ALERTS[3h])", eval_time: 130m, exp_samples: []}

  - name: Budgets, refusals and players
    interval: 1m
    input_series:
      - {series: 'starledger_budget_used{realm="main",exchange="quest",currency="gold"}', values: 0+5x20}
      - {series: 'starledger_budget_limit{realm="main",exchange="quest",currency="gold"}', values: 100x20}
      - {series: 'starledger_commands_total{realm="main",outcome="accepted"}', values: 0+600x20}
      - {series: 'starledger_commands_total{realm="main",outcome="refused"}', values: 0+900x20}
      - {series: 'starledger_refusals_total{realm="main",code="unknown_exchange"}', values: 0+750x20}
      - {series: 'starledger_refusals_total{realm="main",code="player_busy"}', values: 0+150x20}
      - {series: 'starledger_players_active{realm="main",window="5m"}', values: 80x10 0x10}
      - {series: 'starledger_players_active{realm="quiet",window="5m"}', values: 3x10 0x10}
    alert_rule_test:
      - {alertname: StarledgerBudgetNearlySpent, eval_time: 18m}
      - alertname: StarledgerBudgetNearlySpent
        eval_time: 19m
        exp_alerts:
          - exp_labels: {severity: warning, realm: main, exchange: quest, currency: gold}
            exp_annotations: {summary: "In main, quest has given 95% of its gold."}
      - alertname: StarledgerManyRefusals
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, realm: main, code: unknown_exchange}
            exp_annotations: {summary: "In main, 50% of all commands are refused with unknown_exchange."}
      - alertname: StarledgerPlayStopped
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, realm: main}
            exp_annotations: {summary: "Nobody plays in main, which was busy until now."}

  - name: Webhooks
    interval: 1m
    input_series:
      - {series: 'starledger_webhook_failures{realm="main",webhook="dead"}', values: 4x10}
      - {series: 'starledger_webhook_delay_seconds{realm="main",webhook="dead"}', values: 1200x10}
      - {series: 'starledger_webhook_failures{realm="main",webhook="slow"}', values: 0x10}
      - {series: 'starledger_webhook_delay_seconds{realm="main",webhook="slow"}', values: 1200x10}
      - {series: 'starledger_webhook_failures{realm="main",webhook="resting"}', values: 9x10}
      - {series: 'starledger_webhook_paused{realm="main",webhook="resting",cause="admin"}', values: 1x10}
      - {series: 'starledger_webhook_paused{realm="main",webhook="copied",cause="restore"}', values: 1x10}
    alert_rule_test:
      - alertname: StarledgerWebhookFailing
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, realm: main, webhook: dead}
            exp_annotations: {summary: "In main, dead has failed 4 times in a row."}
      - alertname: StarledgerWebhookBehind
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, realm: main, webhook: slow}
            exp_annotations: {summary: "In main, slow is 20m 0s behind."}
      - alertname: StarledgerWebhookPaused
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, realm: main, webhook: copied, cause: restore}
            exp_annotations: {summary: "In main, copied sends nothing until it is resumed (restore)."}

  - name: A sound node, on which everything goes wrong after ten minutes
    interval: 1m
    input_series:
      - {series: 'up{job="starledger-main",instance="a"}', values: 1x10 0x10}
      - {series: 'starledger_realm_available{realm="main",instance="a"}', values: 1x10 0x10}
      - {series: 'starledger_node_conflict{realm="main",instance="a"}', values: 0x10 1x10}
      - {series: 'starledger_log_retention_set{realm="main",instance="a"}', values: 0x10 1x10}
      - {series: 'starledger_clock_ahead_seconds{realm="main",instance="a"}', values: 0x10 90x10}
      - {series: 'starledger_view_lag_commits{realm="main",instance="a"}', values: 900x10 49152x10}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 10m, exp_samples: []}
    alert_rule_test:
      - alertname: StarledgerScrapeFailing
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, job: starledger-main, instance: a}
            exp_annotations: {summary: The job starledger-main gets no metrics from a.}
      - alertname: StarledgerRealmUnavailable
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, realm: main, instance: a}
            exp_annotations: {summary: The realm main answers 503 on a.}
      - alertname: StarledgerNodeConflict
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, realm: main, instance: a}
            exp_annotations: {summary: The writer of main cannot be used from a.}
      - alertname: StarledgerHistoryAtRisk
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, realm: main}
            exp_annotations: {summary: A setting of the store will hide the history of main.}
      - alertname: StarledgerClockAhead
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, realm: main}
            exp_annotations: {summary: The time of main is 1m 30s ahead.}
      - alertname: StarledgerViewsBehind
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, realm: main, instance: a}
            exp_annotations: {summary: The views of main on a are so far behind that commands may wait.}
