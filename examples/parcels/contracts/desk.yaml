openapi: 3.1.0
info:
  title: Desk
  version: '1'
  description: Books a parcel at the carrier's price.
paths:
  /parcels:
    post:
      operationId: book
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [postcode, grams]
              properties:
                postcode: { type: string }
                grams: { type: integer, minimum: 1, maximum: 1000000 }
      responses:
        '201':
          description: Booked
          content:
            application/json:
              schema:
                type: object
                required: [id, cents]
                properties:
                  id: { type: string }
                  cents: { type: integer }
        '400': { $ref: '../../common/problem.yaml' }
        '422': { $ref: '../../common/problem.yaml' }
        '503': { $ref: '../../common/problem.yaml' }
