asyncapi: 3.0.0
info:
  title: Events of orders
  version: '1'
  description: Asks for each order's credit, and follows the answer.
defaultContentType: application/json

channels:
  ReserveCredit:
    address: ReserveCredit
    messages: { ReserveCredit: { $ref: 'events.yaml#/messages/ReserveCredit' } }
  CreditReserved:
    address: CreditReserved
    messages: { CreditReserved: { $ref: 'events.yaml#/messages/CreditReserved' } }
  CreditReservationFailed:
    address: CreditReservationFailed
    messages: { CreditReservationFailed: { $ref: 'events.yaml#/messages/CreditReservationFailed' } }

operations:
  ReserveCredit: { action: send, channel: { $ref: '#/channels/ReserveCredit' } }
  CreditReserved: { action: receive, channel: { $ref: '#/channels/CreditReserved' } }
  CreditReservationFailed: { action: receive, channel: { $ref: '#/channels/CreditReservationFailed' } }
