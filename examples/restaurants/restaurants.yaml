# yaml-language-server: $schema=../../schemas/choreography.schema.json
version: 1
name: Restaurants

roles:
  command: { contract: contracts/command.yaml }
  view: { contract: contracts/view.yaml }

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
    schemas:
      '#': ../common/envelope.schema.json
      RestaurantCreated: &restaurant
        required: [data]
        properties:
          data:
            type: object
            required: [name, zipCodes, openingHours]
            properties:
              name: { type: string }
              zipCodes: { type: array }
              openingHours: { type: array }
      RestaurantUpdated: *restaurant
