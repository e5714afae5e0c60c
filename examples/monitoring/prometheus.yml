# A Prometheus that watches two nodes and their realm main. docs/monitoring.md explains it.
global:
  scrape_interval: 30s
  evaluation_interval: 30s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: starledger
    static_configs: &nodes
      - targets: ["127.0.0.1:8080", "127.0.0.1:8081"]

  # Each realm has a job of its own, with a key of that realm.
  - job_name: starledger-main
    metrics_path: /v1/realms/main/metrics
    authorization: {credentials_file: main.key}
    static_configs: *nodes
