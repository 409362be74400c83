# yaml-language-server: $schema=../../schemas/choreography.schema.json
version: 1
name: Library
compose: compose.yaml

roles:
  desk:
  catalogue: { address: 'catalogue:8080' }
  loans: { address: 'loans:8080' }
  # No service plays it, so it is always mocked.
  mail: { address: 'https://mail.example' }

# Each command runs in its container's place, with that container's environment. So the tests need no engine.
services:
  desk:
    container: desk
    port: 8080
    command: node desk/desk.mjs
  catalogue:
    container: catalogue
    port: 8080
    command: ${env.PYTHON:-/usr/bin/python3} catalogue/catalogue.py
  loans:
    container: loans
    port: 8080
    command: java -cp ${env.JDBC_DRIVER:-/usr/share/java/postgresql.jar} loans/Loans.java

dependencies:
  db:
    container: db
    address: db:5432
    command: sh db/serve.sh ${folder}
    env: { PGHOST: '${host}', PGPORT: '${port}', PGUSER: library, PGDATABASE: library }
    ready: { command: pg_isready }
    init: psql --set ON_ERROR_STOP=1 --file db/schema.sql
    reset: psql --command 'truncate loans'
