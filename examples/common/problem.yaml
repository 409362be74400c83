description: The request breaks the contract (400), or names something unknown (404).
content:
  application/json:
    schema:
      type: object
      required: [message]
      properties:
        message: { type: string }
