# yaml-language-server: $schema=../../schemas/choreography.schema.json
version: 1
name: Money transfer

roles:
  accounts: { contract: [contracts/accounts.yaml, contracts/accounts.asyncapi.yaml] }
  transfers: { contract: [contracts/transfers.yaml, contracts/transfers.asyncapi.yaml] }
  view: { contract: [contracts/view.yaml, contracts/view.asyncapi.yaml] }

services:
  accounts:
    module: dist/accounts.js
    env: { BROKER_URL: '${events.url}' }
  transfers:
    module: dist/transfers.js
    env: { BROKER_URL: '${events.url}' }
  view:
    module: dist/view.js
    env: { BROKER_URL: '${events.url}' }

brokers:
  events:
    # An mqtt://, amqp:// or kafka:// URL. Without one, the embedded broker, which speaks mqtt or kafka.
    url: ${env.REHEARSAL_TEST_BROKER:-}
    protocol: ${env.REHEARSAL_TEST_PROTOCOL:-}
