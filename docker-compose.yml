# `docker compose up` runs one process. `docker compose --profile team up` runs the team in its place.
# docs/deployment.md names the variables.

x-saychain: &saychain
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 45s # A call in flight may take 30 s to settle.
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]

x-replica: &replica
  <<: *saychain
  profiles: [team]
  environment:
    SAYCHAIN_TOKEN: &token ${SAYCHAIN_TOKEN:?Set SAYCHAIN_TOKEN to a long random text}
    SAYCHAIN_ALLOWED_HOSTS: '["${PUBLIC_NAME:-localhost}", "replica-1", "replica-2"]'
    SAYCHAIN_LOG_FORMAT: json
    SAYCHAIN_DATABASE_URL: postgresql://saychain:${POSTGRES_PASSWORD:-}@postgres/saychain
    SAYCHAIN_TEAM__REDIS_URL: redis://redis
    SAYCHAIN_WORKSPACE_SERVER__URL: http://workspace-server:8766
    SAYCHAIN_WORKSPACE_SERVER__TOKEN: ${WORKSPACE_TOKEN:-}
    FORWARDED_ALLOW_IPS: "*"
  volumes: [team-home:/data, models:/cache]
  networks: [default, stores, tools]
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}
    workspace-server: {condition: service_healthy}

services:
  saychain:
    <<: *saychain
    profiles: [""] # Only when no profile is chosen.
    environment:
      SAYCHAIN_TOKEN: *token
      SAYCHAIN_ALLOWED_HOSTS: '["${PUBLIC_NAME:-localhost}"]'
    volumes: [home:/data, models:/cache, "${WORKSPACE:-workspace}:/workspace"]
    ports: ["${LISTEN:-127.0.0.1:8765}:8765"]

  nginx:
    image: nginx:1.28-alpine
    profiles: [team]
    restart: unless-stopped
    volumes: [./deploy/nginx.conf:/etc/nginx/conf.d/default.conf:ro]
    ports: ["${LISTEN:-127.0.0.1:8765}:8765"]
    depends_on: # It looks their addresses up once, at its start.
      replica-1: {condition: service_healthy, restart: true}
      replica-2: {condition: service_healthy, restart: true}

  replica-1: *replica
  replica-2: *replica

  # The programs that people confirm run here, so it has no way to the stores, nor to the replicas' home.
  workspace-server:
    <<: *saychain
    profiles: [team]
    command: [workspace-server, --http]
    environment:
      SAYCHAIN_TOKEN: ${WORKSPACE_TOKEN:-}
      SAYCHAIN_ALLOWED_HOSTS: '["workspace-server"]'
    volumes: [trash:/data, "${WORKSPACE:-workspace}:/workspace"]
    networks: [tools]
    healthcheck:
      test: [CMD, python, -c, "import socket; socket.create_connection(('127.0.0.1', 8766), 5)"]
      interval: 5s

  postgres:
    image: postgres:15-alpine
    profiles: [team]
    restart: unless-stopped
    environment:
      POSTGRES_USER: saychain
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes: [postgres:/var/lib/postgresql/data]
    networks: [stores]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, saychain]
      interval: 5s

  redis:
    image: redis:7-alpine
    profiles: [team]
    restart: unless-stopped
    command: [redis-server, --save, ""]
    networks: [stores]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

networks:
  stores: {internal: true}
  tools: {}

volumes:
  home:
  team-home:
  trash:
  models:
  postgres:
  workspace:
