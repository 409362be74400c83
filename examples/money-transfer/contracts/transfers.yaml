openapi: 3.1.0
info:
  title: Transfers
  version: '1'
  description: Leads each transfer through its debit and its credit. Amounts are rounded to cents.
paths:
  /transfers:
    post:
      operationId: createTransfer
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [fromAccountId, toAccountId, amount]
              properties:
                fromAccountId: { type: string }
                toAccountId: { type: string }
                amount: { type: number, minimum: 0.01, maximum: 1000000000 }
      responses:
        '202':
          description: Begun; the view tells how it ends
          content:
            application/json:
              schema:
                type: object
                required: [transferId]
                properties:
                  transferId: { type: string }
        '400': { $ref: '../../common/problem.yaml' }
