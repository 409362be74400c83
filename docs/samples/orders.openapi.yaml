openapi: 3.0.3
info: { title: Orders API, version: '1' }
paths:
  /orders:
    post:
      operationId: placeOrder
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: '#/components/schemas/Order' }
      responses:
        '201':
          description: Placed
          content:
            application/json:
              schema: { $ref: '#/components/schemas/Order' }
    get:
      operationId: listOrders
      parameters:
        - { name: limit, in: query, schema: { type: integer, format: int32, minimum: 1 } }
      responses:
        '200':
          description: The newest first
          content:
            application/json:
              schema: { type: array, items: { $ref: '#/components/schemas/Order' } }
  /orders/{id}:
    get:
      operationId: getOrder
      summary: Finds one order.
      parameters:
        - { name: id, in: path, required: true, schema: { type: integer, format: int32 } }
      responses:
        '200':
          description: Found
          content:
            application/json:
              schema: { $ref: '#/components/schemas/Order' }
              example: { id: 7, sku: TEA-1, status: open }
        '404':
          description: There is no such order
          content:
            application/json:
              schema: { type: object, required: [reason], properties: { reason: { type: string } } }
components:
  schemas:
    Order:
      type: object
      required: [id, sku]
      properties:
        id: { type: integer, format: int32, readOnly: true }
        sku: { type: string }
        status: { type: string, enum: [open, shipped] }
        note: { type: string, nullable: true }
