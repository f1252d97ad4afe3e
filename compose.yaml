# LINKSPIDER_TOKEN=secret docker compose up --scale worker=4
services:
  redis:
    image: redis:7-alpine
    command: [redis-server, --save, ""]  # it is transport only
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s

  dashboard:
    build: .
    command: [serve, --host, 0.0.0.0]
    init: true
    restart: unless-stopped
    environment:
      LINKSPIDER_TOKEN: ${LINKSPIDER_TOKEN:?set LINKSPIDER_TOKEN to a secret}
      LINKSPIDER_REDIS: redis://redis:6379
      LINKSPIDER_WORKERS: "0"
    ports: ["127.0.0.1:8765:8765"]
    volumes: ["stores:/data"]
    depends_on:
      redis: {condition: service_healthy}

  worker:
    build: .
    command: [worker, --redis, "redis://redis:6379", --metrics, "0.0.0.0:9410"]
    init: true
    restart: unless-stopped
    stop_grace_period: 30s
    deploy:
      replicas: 2
    depends_on:
      redis: {condition: service_healthy}

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    volumes: ["./deploy/prometheus.yml:/etc/prometheus/prometheus.yml:ro"]
    secrets: [token]

secrets:
  token:
    environment: LINKSPIDER_TOKEN

volumes:
  stores:
