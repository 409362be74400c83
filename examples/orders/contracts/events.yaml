# The messages that the roles' AsyncAPI documents share.
messages:
  ReserveCredit:
    name: ReserveCredit
    summary: Asks for an order's total. The correlation id is the order's id.
    payload:
      allOf:
        - $ref: '../../common/envelope.schema.json'
        - required: [data]
          properties:
            type: { const: ReserveCredit }
            data: { $ref: '#/schemas/Reservation' }
  CreditReserved:
    name: CreditReserved
    summary: The customer's credit covers the order.
    payload:
      allOf:
        - $ref: '../../common/envelope.schema.json'
        - properties:
            type: { const: CreditReserved }
  CreditReservationFailed:
    name: CreditReservationFailed
    summary: The customer is unknown, or has too little credit left.
    payload:
      allOf:
        - $ref: '../../common/envelope.schema.json'
        - properties:
            type: { const: CreditReservationFailed }

schemas:
  Reservation:
    type: object
    required: [customerId, total]
    properties:
      customerId: { type: string }
      total: { type: number, minimum: 0, maximum: 1000000000 }
