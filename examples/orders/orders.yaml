# yaml-language-server: $schema=../../schemas/choreography.schema.json
version: 1
name: Customers and orders

roles:
  customers: { contract: contracts/customers.yaml }
  orders: { contract: contracts/orders.yaml }

services:
  customers:
    module: dist/customers.js
    env: { BROKER_URL: '${events.url}' }
  orders:
    module: dist/orders.js
    env: { BROKER_URL: '${events.url}' }

brokers:
  events:
    # An mqtt:// or amqp:// URL. Without one, the embedded broker.
    url: ${env.REHEARSAL_TEST_BROKER:-}
    schemas:
      '#': ../common/envelope.schema.json
      ReserveCredit:
        required: [data]
        properties:
          data:
            type: object
            required: [customerId, total]
            properties:
              customerId: { type: string }
              total: { type: number, minimum: 0, maximum: 1000000000 }
