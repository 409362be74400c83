openapi: 3.1.0
info: { title: Bank, version: '1' }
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
              required: [amount]
              properties:
                amount: { type: number }
      responses:
        '201':
          description: The money was taken
          content:
            application/json:
              schema:
                type: object
                required: [receipt]
                properties:
                  receipt: { type: integer }
        '402':
          description: The payment was declined
  /transfers:
    post:
      operationId: transfer
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [amount, callbackUrl]
              properties:
                amount: { type: number }
                callbackUrl: { type: string, format: uri }
      responses:
        '202':
          description: The bank will post to the callback URL when the money has come
