# From the top of the repository: docker compose -f deploy/compose.yaml up --build --detach
name: drawodds

services:
  bot:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    env_file: ../.env
    # These win over .env, so that a file written for a run outside Docker cannot move the data off
    # the volume or switch off the endpoint that the health check asks.
    environment:
      DRAWODDS_DATA_DIR: /data
      DRAWODDS_HEALTH_PORT: "8080"
    volumes:
      - data:/data
    entrypoint: ["run-with-pause.sh"]
    # Seconds to wait after a crash. Keep it above 90 for each shard of the bot.
    command: ["120"]
    restart: unless-stopped
    init: true
    stop_grace_period: 45s
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request as web; web.build_opener(web.ProxyHandler({})).open('http://127.0.0.1:8080/health', timeout=5)
      interval: 30s
      timeout: 10s
      start_period: 2m
      retries: 3
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
    logging:
      driver: local

volumes:
  data:
