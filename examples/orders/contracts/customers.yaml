openapi: 3.1.0
info:
  title: Customers
  version: '1'
  description: Reserves credit for orders, up to a limit for each customer.
paths:
  /customers:
    post:
      operationId: createCustomer
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name, creditLimit]
              properties:
                name: { type: string, minLength: 1 }
                creditLimit: { type: number, minimum: 0, maximum: 1000000000 }
      responses:
        '201':
          description: Created
          content:
            application/json:
              schema:
                type: object
                required: [customerId]
                properties:
                  customerId: { type: string }
        '400': { $ref: '../../common/problem.yaml' }
