# docker compose -f deploy/compose.yaml up
name: rallylog

services:
  rallylog:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    environment:
      RALLYLOG_STORE: redis://redis:6379
      RALLYLOG_WORKERS: "2"
      RALLYLOG_METRICS: 0.0.0.0:9411
      # The ports are published on loopback only. Before you change that, add compose.tls.yaml.
      RALLYLOG_INSECURE: "1"
    ports:
      - 127.0.0.1:7411:7411
      - 127.0.0.1:7412:7412
      - 127.0.0.1:9411:9411
    depends_on:
      redis:
        condition: service_healthy
    restart: unless-stopped

  redis:
    image: redis:7.4.2-alpine
    # It publishes no port, so only the other service can reach it.
    command: [redis-server, /etc/redis.conf, --protected-mode, "no"]
    volumes:
      - ./redis.conf:/etc/redis.conf:ro
      - matches:/data
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 2s
      retries: 150
    restart: unless-stopped

volumes:
  matches:
