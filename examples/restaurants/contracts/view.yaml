openapi: 3.1.0
info:
  title: Restaurant search
  version: '1'
  description: Follows the changes to restaurants, so it is eventually consistent.
paths:
  /restaurants:
    get:
      operationId: findRestaurants
      parameters:
        - { name: zip, in: query, schema: { type: string, pattern: '^[0-9]{5}$' } }
        - { name: day, in: query, schema: { type: integer, minimum: 1, maximum: 7 } }
        - { name: hour, in: query, schema: { type: integer, minimum: 0, maximum: 23 } }
      responses:
        '200':
          description: Those that fit every filter given, in no order
          content:
            application/json:
              schema:
                type: array
                items:
                  allOf:
                    - $ref: 'command.yaml#/components/schemas/Restaurant'
                    - { type: object, required: [id], properties: { id: { type: string } } }
        '400': { $ref: '../../common/problem.yaml' }
