openapi: 3.1.0
info:
  title: Bank
  version: '1'
  description: An outside partner, which the tests always mock.
servers:
  - url: https://bank.example.com
paths:
  /payments:
    post:
      operationId: pay
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [orderId, account, amount]
              additionalProperties: false
              properties:
                orderId: { type: string }
                account: { type: string }
                amount: { type: number, minimum: 0 }
      responses:
        '201':
          description: Accepted
          content:
            application/json:
              schema:
                type: object
                required: [paymentId]
                properties:
                  paymentId: { type: string }
              example: { paymentId: payment-1 }
        '402':
          description: Declined
          content:
            application/json:
              schema:
                type: object
                required: [reason]
                properties:
                  reason: { type: string }
              example: { reason: insufficient funds }
