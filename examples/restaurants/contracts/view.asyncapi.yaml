asyncapi: 2.6.0
info:
  title: Events of view
  version: '1'
  description: Follows the changes to restaurants.
defaultContentType: application/json

# In AsyncAPI 2, "publish" marks what others publish for the service.
channels:
  RestaurantCreated:
    publish:
      operationId: RestaurantCreated
      message: { $ref: 'events.yaml#/messages/RestaurantCreated' }
  RestaurantUpdated:
    publish:
      operationId: RestaurantUpdated
      message: { $ref: 'events.yaml#/messages/RestaurantUpdated' }
  RestaurantDeleted:
    publish:
      operationId: RestaurantDeleted
      message: { $ref: 'events.yaml#/messages/RestaurantDeleted' }
