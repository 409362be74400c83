# yaml-language-server: $schema=../../schemas/choreography.schema.json
version: 1
name: Restaurants

roles:
  command: { contract: [contracts/command.yaml, contracts/command.asyncapi.yaml] }
  view: { contract: [contracts/view.yaml, contracts/view.asyncapi.yaml] }

services:
  command:
    module: dist/command.js
    env: { BROKER_URL: '${events.url}' }
  view:
    module: dist/view.js
    env: { BROKER_URL: '${events.url}' }

brokers:
  events:
    # An mqtt:// or amqp:// URL. Without one, the embedded broker.
    url: ${env.REHEARSAL_TEST_BROKER:-}
