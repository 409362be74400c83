# How the library is deployed. Nothing in it, or in the services, knows of Rehearsal.
x-login: &login
  DB_USER: library
  DB_PASSWORD: ${LIBRARY_DB_PASSWORD:-for-development}

services:
  desk:
    build: desk
    ports: ['127.0.0.1:8080:8080']
    environment:
      LOAN_DAYS: ${LOAN_DAYS:-21}
    depends_on: [catalogue, loans]
  catalogue:
    build: catalogue
    environment: *login
    depends_on:
      db: { condition: service_healthy }
  loans:
    build: loans
    environment: *login
    depends_on:
      db: { condition: service_healthy }
  db:
    image: postgres:15
    environment:
      POSTGRES_USER: library
      POSTGRES_PASSWORD: ${LIBRARY_DB_PASSWORD:-for-development}
    volumes: ['./db/schema.sql:/docker-entrypoint-initdb.d/schema.sql:ro']
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username library
      interval: 1s
      retries: 30
