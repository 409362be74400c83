openapi: 3.1.0
info: { title: Shop, version: '1' }
paths:
  /orders:
    post:
      operationId: buy
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [amount]
              properties:
                amount: { type: number, minimum: 0 }
                byTransfer: { type: boolean }
      responses:
        '201': { $ref: '#/components/responses/Order' }
  /orders/{id}:
    parameters:
      - { name: id, in: path, required: true, schema: { type: integer } }
    get:
      operationId: getOrder
      responses:
        '200': { $ref: '#/components/responses/Order' }
  /orders/{id}/confirmation:
    parameters:
      - { name: id, in: path, required: true, schema: { type: integer } }
    post:
      operationId: confirm
      responses:
        '200': { $ref: '#/components/responses/Order' }
components:
  responses:
    Order:
      description: The order
      content:
        application/json:
          schema:
            type: object
            required: [id, state]
            properties:
              id: { type: integer }
              state: { type: string, enum: [waiting, paid, declined] }
