# `docker compose up` starts it all. Settings go in a file named .env; see docs/scaling.md.
name: eigengrade

x-unprivileged: &unprivileged
  init: true
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  logging:
    options: {max-size: 20m, max-file: "5"}

x-eigengrade: &eigengrade
  <<: *unprivileged
  build: .
  user: "10001:10001"
  tmpfs: [/tmp]
  volumes: ["data:/data", "secrets:/secrets:ro"]
  stop_grace_period: 40s
  env_file: [{path: .env, required: false}] # Every setting there reaches the site.
  environment:
    EIGENGRADE_DATA_DIR: /data
    EIGENGRADE_SECRETS_DIR: /secrets
    DATABASE_URL: ${DATABASE_URL:-postgres://eigengrade@postgres:5432/eigengrade}
    REDIS_URL: ${REDIS_URL:-redis://redis:6379/0}
    EIGENGRADE_LOG_LEVEL: ${EIGENGRADE_LOG_LEVEL:-INFO}
    EIGENGRADE_WORKER_THREADS: ${EIGENGRADE_WORKER_THREADS:-4}

x-often: &often
  interval: 5s
  timeout: 5s
  retries: 6
  start_period: 5m

services:
  secrets:
    <<: *unprivileged
    build: .
    user: "10001:10001"
    restart: "no"
    network_mode: none
    volumes: ["secrets:/secrets"]
    command:
      - sh
      - -ec
      - |
        cd /secrets
        for name in postgres redis metrics; do
          test -s $$name || python -c 'import secrets; print(secrets.token_hex(32))' > $$name
        done

  postgres:
    <<: *unprivileged
    image: postgres:17
    user: postgres
    # By default it would log a failed statement and its row, which may hold a student's work.
    command: [postgres, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse]
    environment:
      POSTGRES_USER: eigengrade
      POSTGRES_PASSWORD_FILE: /secrets/postgres
    tmpfs: [/tmp, /var/run/postgresql]
    shm_size: 256m
    volumes: ["postgres:/var/lib/postgresql/data", "secrets:/secrets:ro"]
    stop_grace_period: 60s
    depends_on:
      secrets: {condition: service_completed_successfully}
    healthcheck:
      <<: *often
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, eigengrade]

  redis: # It only wakes workers, so it keeps nothing on disk.
    <<: *unprivileged
    image: redis:7
    user: redis
    command:
      - sh
      - -ec
      - exec redis-server --bind 0.0.0.0 --port 6379 --save "" --requirepass "$$(cat /secrets/redis)"
    tmpfs: [/data] # Or its image makes a nameless volume, and each `down` leaves one behind.
    volumes: ["secrets:/secrets:ro"]
    depends_on:
      secrets: {condition: service_completed_successfully}
    healthcheck:
      <<: *often
      test: [CMD-SHELL, 'REDISCLI_AUTH="$$(cat /secrets/redis)" redis-cli -p 6379 ping | grep -q PONG']

  sandbox: # On a host that cannot grade, the site does not start, and so takes no work.
    <<: *eigengrade
    command: [eigengrade, worker, --check]
    restart: "no"
    depends_on:
      secrets: {condition: service_completed_successfully}

  web:
    <<: *eigengrade
    command: [eigengrade, serve, --web-only, --host, 0.0.0.0, --port, "8000", --processes, "${WEB_PROCESSES:-1}"]
    ports: ["${WEB_ADDRESS:-127.0.0.1:8000}:8000"]
    depends_on:
      sandbox: {condition: service_completed_successfully}
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}
    healthcheck:
      <<: *often
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz?only=web')"]

  worker:
    <<: *eigengrade
    command: [eigengrade, worker, --touch, /tmp/alive]
    scale: ${WORKERS:-2}
    depends_on: &after-web
      web: {condition: service_healthy}
    healthcheck: &touched
      <<: *often
      test: [CMD-SHELL, "find /tmp/alive -mmin -1 | grep -q ."]

  sweep:
    <<: *eigengrade
    command: [eigengrade, sweep, --touch, /tmp/alive]
    depends_on: *after-web
    healthcheck: *touched

volumes:
  data:
  postgres:
  secrets:
