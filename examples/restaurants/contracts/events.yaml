# The messages that the roles' AsyncAPI documents share.
# The correlation id of each is the restaurant's id.
messages:
  RestaurantCreated:
    name: RestaurantCreated
    summary: A restaurant has opened.
    payload:
      allOf:
        - $ref: '../../common/envelope.schema.json'
        - required: [data]
          properties:
            type: { const: RestaurantCreated }
            data: { $ref: '#/schemas/Restaurant' }
  RestaurantUpdated:
    name: RestaurantUpdated
    summary: Replaces all that is known of a restaurant.
    payload:
      allOf:
        - $ref: '../../common/envelope.schema.json'
        - required: [data]
          properties:
            type: { const: RestaurantUpdated }
            data: { $ref: '#/schemas/Restaurant' }
  RestaurantDeleted:
    name: RestaurantDeleted
    summary: A restaurant has closed.
    payload:
      allOf:
        - $ref: '../../common/envelope.schema.json'
        - properties:
            type: { const: RestaurantDeleted }

schemas:
  Restaurant:
    type: object
    required: [name, zipCodes, openingHours]
    properties:
      name: { type: string }
      zipCodes: { type: array, items: { type: string } }
      openingHours:
        type: array
        items:
          type: object
          required: [day, open, close]
          properties:
            day: { type: integer }
            open: { type: integer }
            close: { type: integer }
