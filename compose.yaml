# Two nodes, with the log in EventStoreDB and the views in PostgreSQL.
# It is for trying the set-up on one machine: the stores have no TLS and no
# replicas, and only the nodes are reachable, on loopback.
#
#   docker compose up --build -d
#   docker compose exec node-1 starledger keys create lobby

x-node: &node
  build: .
  restart: unless-stopped
  stop_grace_period: 30s
  # A node waits for its stores by itself, so their order does not matter.
  depends_on: [eventstore, postgres]

x-settings: &settings
  STARLEDGER_LOG: esdb://eventstore:2113?tls=false
  STARLEDGER_VIEWS: postgres://starledger:${POSTGRES_PASSWORD:-starledger}@postgres:5432/starledger?sslmode=disable
  STARLEDGER_KEY_DIR: /keys
  STARLEDGER_KEY_FILE: /keys/root.key
  STARLEDGER_LOG_FORMAT: json

services:
  node-1:
    <<: *node
    environment:
      <<: *settings
      STARLEDGER_ADVERTISE: http://node-1:8080
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["node-1:/data", "keys:/keys"]

  node-2:
    <<: *node
    environment:
      <<: *settings
      STARLEDGER_ADVERTISE: http://node-2:8080
    ports: ["127.0.0.1:8081:8080"]
    volumes: ["node-2:/data", "keys:/keys"]

  eventstore:
    image: eventstore/eventstore:24.10
    restart: unless-stopped
    environment:
      EVENTSTORE_CLUSTER_SIZE: "1"
      EVENTSTORE_INSECURE: "true"
      EVENTSTORE_RUN_PROJECTIONS: None
    volumes: ["eventstore:/var/lib/eventstore"]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: starledger
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-starledger}
    volumes: ["postgres:/var/lib/postgresql/data"]

volumes:
  node-1:
  node-2:
  keys:
  eventstore:
  postgres:
