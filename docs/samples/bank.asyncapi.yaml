asyncapi: 3.0.0
info: { title: Bank, version: '1' }
defaultContentType: application/json
channels:
  placed:
    address: orders/{id}/placed
    parameters: { id: {} }
    messages:
      OrderPlaced:
        payload:
          type: object
          required: [total]
          properties: { total: { type: number, minimum: 0 } }
  paid:
    address: orders/{id}/paid
    parameters: { id: {} }
    messages:
      OrderPaid:
        payload:
          type: object
          required: [receipt]
          properties: { receipt: { type: string } }
  questions:
    address: limits/questions
    messages:
      Question:
        correlationId: { location: $message.payload#/ref }
        payload:
          type: object
          required: [ref, account]
          properties: { ref: { type: string }, account: { type: string } }
  answers:
    address: limits/answers
    messages:
      Answer:
        correlationId: { location: $message.payload#/ref }
        payload:
          type: object
          required: [ref, limit, currency]
          properties:
            ref: { type: string }
            limit: { type: integer }
            currency: { enum: [EUR, BRL] }
operations:
  orderPlaced: { action: receive, channel: { $ref: '#/channels/placed' } }
  orderPaid: { action: send, channel: { $ref: '#/channels/paid' } }
  getLimit:
    action: receive
    channel: { $ref: '#/channels/questions' }
    reply: { channel: { $ref: '#/channels/answers' } }
