# yaml-language-server: $schema=../../schemas/choreography.schema.json
version: 1
name: Parcels

roles:
  desk: { contract: [contracts/desk.yaml, contracts/desk.asyncapi.yaml] }
  # Of the file's two services, each role has the one that is named like it.
  tracking: { contract: [contracts/parcels.proto, contracts/tracking.asyncapi.yaml] }
  # The carrier runs it, so here it is mocked.
  rates: { contract: contracts/parcels.proto }

services:
  desk:
    module: dist/desk.js
    env: { BROKER_URL: '${events.url}', RATES_ADDR: '${rates.host}:${rates.port}' }
  tracking:
    module: dist/tracking.js
    env: { BROKER_URL: '${events.url}' }

brokers:
  events:
    # An mqtt:// or amqp:// URL. Without one, the embedded broker.
    url: ${env.REHEARSAL_TEST_BROKER:-}
