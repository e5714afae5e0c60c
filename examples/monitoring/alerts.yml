# Alert rules for Prometheus. docs/monitoring.md says what to do about each.
# Every node counts all of a realm's commits, so nodes are combined with max and not with sum.
groups:
  - name: starledger-economy
    rules:
      # The size of a payout does not grow with the crowd, as the total does.
      - record: starledger:payout_size:10m
        expr: |
          sum by (realm, currency, kind, exchange) (rate(starledger_currency_created_total{kind=~"duel_reward|exchange"}[10m]))
          / sum by (realm, currency, kind, exchange) (rate(starledger_currency_payouts_total[10m]))
          and max by (realm, currency, kind, exchange) (increase(starledger_currency_payouts_total[10m])) >= 20

      - record: starledger:payout_size:1d
        expr: |
          sum by (realm, currency, kind, exchange) (rate(starledger_currency_created_total{kind=~"duel_reward|exchange"}[1d] offset 15m))
          / sum by (realm, currency, kind, exchange) (rate(starledger_currency_payouts_total[1d] offset 15m))
          and max by (realm, currency, kind, exchange) (increase(starledger_currency_payouts_total[1d] offset 15m)) >= 100

      - alert: StarledgerPayoutJumped
        expr: starledger:payout_size:10m / starledger:payout_size:1d > 5
        labels: {severity: critical}
        annotations:
          summary: >-
            In {{ $labels.realm }}, each {{ or $labels.exchange $labels.kind }} pays {{ printf "%.0f" $value }} times
            the {{ $labels.currency }} that it did in the day before.

      # A new realm or currency grows fast by nature, so this waits for a week of it.
      - alert: StarledgerSupplyJumped
        expr: |
          max by (realm, currency) (starledger_currency_supply)
          / max by (realm, currency) (starledger_currency_supply offset 1h > 0) - 1 > 0.2
          and max by (realm, currency) (starledger_currency_supply offset 1w) > 0
        labels: {severity: critical}
        annotations:
          summary: In {{ $labels.realm }}, the supply of {{ $labels.currency }} grew by {{ humanizePercentage $value }} in an hour.

      - alert: StarledgerBudgetNearlySpent
        expr: max by (realm, exchange, currency) (starledger_budget_used / starledger_budget_limit) > 0.9
        labels: {severity: warning}
        annotations:
          summary: In {{ $labels.realm }}, {{ $labels.exchange }} has given {{ humanizePercentage $value }} of its {{ $labels.currency }}.

      - alert: StarledgerManyRefusals
        expr: |
          max by (realm, code) (rate(starledger_refusals_total[5m]) > 1)
          / on (realm) group_left sum by (realm) (rate(starledger_commands_total[5m])) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: In {{ $labels.realm }}, {{ humanizePercentage $value }} of all commands are refused with {{ $labels.code }}.

      - alert: StarledgerPlayStopped
        expr: |
          max by (realm) (starledger_players_active{window="5m"}) == 0
          and max by (realm) (max_over_time(starledger_players_active{window="5m"}[30m])) >= 50
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: Nobody plays in {{ $labels.realm }}, which was busy until now.

  - name: starledger-webhooks
    rules:
      - alert: StarledgerWebhookFailing
        expr: max by (realm, webhook) (starledger_webhook_failures) >= 4 unless on (realm, webhook) starledger_webhook_paused
        labels: {severity: warning}
        annotations:
          summary: In {{ $labels.realm }}, {{ $labels.webhook }} has failed {{ $value }} times in a row.

      - alert: StarledgerWebhookBehind
        expr: max by (realm, webhook) (starledger_webhook_delay_seconds) > 900 unless on (realm, webhook) starledger_webhook_failures > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: In {{ $labels.realm }}, {{ $labels.webhook }} is {{ humanizeDuration $value }} behind.

      - alert: StarledgerWebhookPaused
        expr: max by (realm, webhook, cause) (starledger_webhook_paused{cause!="admin"})
        labels: {severity: warning}
        annotations:
          summary: In {{ $labels.realm }}, {{ $labels.webhook }} sends nothing until it is resumed ({{ $labels.cause }}).

  - name: starledger-nodes
    rules:
      - alert: StarledgerScrapeFailing
        expr: up{job=~"starledger.*"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: The job {{ $labels.job }} gets no metrics from {{ $labels.instance }}.

      - alert: StarledgerRealmUnavailable
        expr: starledger_realm_available == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: The realm {{ $labels.realm }} answers 503 on {{ $labels.instance }}.

      - alert: StarledgerNodeConflict
        expr: starledger_node_conflict == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: The writer of {{ $labels.realm }} cannot be used from {{ $labels.instance }}.

      - alert: StarledgerHistoryAtRisk
        expr: max by (realm) (starledger_log_retention_set) == 1
        labels: {severity: critical}
        annotations:
          summary: A setting of the store will hide the history of {{ $labels.realm }}.

      - alert: StarledgerClockAhead
        expr: max by (realm) (starledger_clock_ahead_seconds) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The time of {{ $labels.realm }} is {{ humanizeDuration $value }} ahead.

      - alert: StarledgerViewsBehind
        expr: starledger_view_lag_commits > 40000
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The views of {{ $labels.realm }} on {{ $labels.instance }} are so far behind that commands may wait.
