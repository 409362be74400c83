openapi: 3.1.0
info:
  title: Account view
  version: '1'
  description: Follows the events of accounts and transfers, so it is eventually consistent.
paths:
  /accounts/{id}:
    get:
      operationId: getAccount
      parameters:
        - { name: id, in: path, required: true, schema: { type: string } }
      responses:
        '200':
          description: The account
          content:
            application/json:
              schema:
                type: object
                required: [accountId, title, balance]
                properties:
                  accountId: { type: string }
                  title: { type: string }
                  balance: { type: number }
        '404': { $ref: '../../common/problem.yaml' }
  /accounts/{id}/history:
    get:
      operationId: getHistory
      parameters:
        - { name: id, in: path, required: true, schema: { type: string } }
      responses:
        '200':
          description: The transfers from and to the account, oldest first
          content:
            application/json:
              schema:
                type: array
                items:
                  type: object
                  required: [transferId, fromAccountId, toAccountId, amount, state]
                  properties:
                    transferId: { type: string }
                    fromAccountId: { type: string }
                    toAccountId: { type: string }
                    amount: { type: number }
                    state: { enum: [CREATED, DEBITED, COMPLETED, FAILED, REFUNDED] }
        '404': { $ref: '../../common/problem.yaml' }
