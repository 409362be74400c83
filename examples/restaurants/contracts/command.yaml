openapi: 3.1.0
info:
  title: Restaurant commands
  version: '1'
  description: Changes restaurants, and publishes each change.
paths:
  /restaurants:
    post:
      operationId: createRestaurant
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Restaurant'
      responses:
        '201':
          description: Created
          content:
            application/json:
              schema:
                type: object
                required: [id]
                properties:
                  id: { type: string }
        '400': { $ref: '../../common/problem.yaml' }
  /restaurants/{id}:
    put:
      operationId: updateRestaurant
      parameters:
        - { name: id, in: path, required: true, schema: { type: string } }
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Restaurant'
      responses:
        '204':
          description: Replaced
        '400': { $ref: '../../common/problem.yaml' }
        '404': { $ref: '../../common/problem.yaml' }
    delete:
      operationId: deleteRestaurant
      parameters:
        - { name: id, in: path, required: true, schema: { type: string } }
      responses:
        '204':
          description: Deleted
        '404': { $ref: '../../common/problem.yaml' }
components:
  schemas:
    Restaurant:
      type: object
      required: [name, zipCodes, openingHours]
      properties:
        name: { type: string, minLength: 1 }
        zipCodes:
          type: array
          items: { type: string, pattern: '^[0-9]{5}$' }
        openingHours:
          type: array
          items:
            description: Open on a day (1 is Monday) from the hour `open` up to, but not including, `close`.
            type: object
            required: [day, open, close]
            properties:
              day: { type: integer, minimum: 1, maximum: 7 }
              open: { type: integer, minimum: 0, maximum: 23 }
              close: { type: integer, minimum: 1, maximum: 24 }
