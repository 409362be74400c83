asyncapi: 3.0.0
info: { title: Shop, version: 1.0.0 }
defaultContentType: application/json
channels:
  orders:
    address: orders/{region}/placed
    parameters:
      region: { enum: [eu, us] }
    messages:
      order:
        payload:
          type: object
          required: [id, total]
          properties:
            id: { type: integer }
            total: { type: number, minimum: 0 }
  payments:
    address: payments
    messages:
      payment:
        contentType: application/avro
        payload:
          schemaFormat: application/vnd.apache.avro;version=1.9.0
          schema:
            type: record
            name: Payment
            fields:
              - { name: orderId, type: long }
              - { name: note, type: ['null', string], default: null }
operations:
  orderPlaced:
    action: send
    channel: { $ref: '#/channels/orders' }
  paymentMade:
    action: receive
    channel: { $ref: '#/channels/payments' }
