# yaml-language-server: $schema=../../schemas/choreography.schema.json
version: 1
name: Customers and orders

roles:
  customers: { contract: [contracts/customers.yaml, contracts/customers.asyncapi.yaml] }
  orders: { contract: [contracts/orders.yaml, contracts/orders.asyncapi.yaml] }

services:
  customers:
    module: dist/customers.js
    env: { BROKER_URL: '${events.url}', RETRY_AFTER: '200' }
  orders:
    module: dist/orders.js
    env: { BROKER_URL: '${events.url}' }

brokers:
  events:
    # An mqtt:// or amqp:// URL. Without one, the embedded broker.
    url: ${env.REHEARSAL_TEST_BROKER:-}
