asyncapi: 2.6.0
info:
  title: Events of command
  version: '1'
  description: Announces each change to a restaurant.
defaultContentType: application/json

# In AsyncAPI 2, "subscribe" marks what the service publishes for others.
channels:
  RestaurantCreated:
    subscribe:
      operationId: RestaurantCreated
      message: { $ref: 'events.yaml#/messages/RestaurantCreated' }
  RestaurantUpdated:
    subscribe:
      operationId: RestaurantUpdated
      message: { $ref: 'events.yaml#/messages/RestaurantUpdated' }
  RestaurantDeleted:
    subscribe:
      operationId: RestaurantDeleted
      message: { $ref: 'events.yaml#/messages/RestaurantDeleted' }
