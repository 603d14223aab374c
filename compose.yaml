# The server does not start until a token exists. It is published on 127.0.0.1:8000, for a proxy that adds TLS.
# The policy is /data/probant.toml. The image has no Java, so it does not build on Spark.
#
#   export POSTGRES_PASSWORD=...
#   docker compose run --rm app token create admin --role admin
#   docker compose run --rm -v "$PWD/march.csv:/in/march.csv:ro" app load /in/march.csv --date 2026-03-31
#   docker compose run --rm app build
#   docker compose up -d
name: probant

services:
  app:
    build: .
    command: [serve, --host, 0.0.0.0, --workers, "2"]
    environment:
      DATABASE_URL: postgresql://probant@db/probant
      PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    ports: ["127.0.0.1:8000:8000"]
    volumes: [workspace:/data]
    depends_on:
      db: {condition: service_healthy}
    init: true
    restart: unless-stopped
    stop_grace_period: 20s

  db:
    image: pgvector/pgvector:pg17
    environment:
      POSTGRES_USER: probant
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, probant]
      interval: 5s
      retries: 12
    restart: unless-stopped

volumes:
  workspace:
  database:
