openapi: 3.1.0
info: { title: Shop, version: '1' }
paths:
  /quotes:
    post:
      operationId: quote
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [quantity, price]
              additionalProperties: false
              properties:
                quantity: { type: integer, minimum: 1, maximum: 100 }
                price: { type: integer, minimum: 1, maximum: 500 }
      responses:
        '200':
          description: The goods and their postage
          content:
            application/json:
              schema:
                type: object
                properties:
                  total: { type: number }
                  currency: { type: string }
