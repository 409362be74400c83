openapi: 3.1.0
info:
  title: Orders
  version: '1'
  description: An order is pending until its credit is reserved or refused. Totals are rounded to cents.
paths:
  /orders:
    post:
      operationId: createOrder
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [customerId, total]
              properties:
                customerId: { type: string }
                total: { type: number, minimum: 0, maximum: 1000000000 }
      responses:
        '202':
          description: Pending
          content:
            application/json:
              schema:
                type: object
                required: [orderId]
                properties:
                  orderId: { type: string }
        '400': { $ref: '../../common/problem.yaml' }
  /orders/{id}:
    get:
      operationId: getOrder
      parameters:
        - { name: id, in: path, required: true, schema: { type: string } }
      responses:
        '200':
          description: The order
          content:
            application/json:
              schema:
                type: object
                required: [orderId, customerId, total, status]
                properties:
                  orderId: { type: string }
                  customerId: { type: string }
                  total: { type: number }
                  status: { enum: [PENDING, APPROVED, REJECTED] }
        '404': { $ref: '../../common/problem.yaml' }
