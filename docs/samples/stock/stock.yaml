version: 1
roles:
  stock:
services:
  stock:
    command: node stock.mjs
    env: { DB_HOST: '${db.host}', DB_PORT: '${db.port}' }
dependencies:
  db:
    command: node db.mjs ${port}
    reset: node db.mjs ${port} truncate
