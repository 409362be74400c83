openapi: 3.1.0
info:
  title: Accounts
  version: '1'
  description: Keeps the balances. Amounts are rounded to cents.
paths:
  /accounts:
    post:
      operationId: openAccount
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [title, initialBalance]
              properties:
                title: { type: string, minLength: 1 }
                initialBalance: { type: number, minimum: 0, maximum: 1000000000 }
      responses:
        '201':
          description: Opened
          content:
            application/json:
              schema:
                type: object
                required: [accountId]
                properties:
                  accountId: { type: string }
        '400': { $ref: '../../common/problem.yaml' }
  /accounts/{id}:
    delete:
      operationId: deleteAccount
      parameters:
        - { name: id, in: path, required: true, schema: { type: string } }
      responses:
        '204':
          description: Deleted
        '404': { $ref: '../../common/problem.yaml' }
