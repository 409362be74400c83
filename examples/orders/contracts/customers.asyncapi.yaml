asyncapi: 3.0.0
info:
  title: Events of customers
  version: '1'
  description: Grants or refuses credit.
defaultContentType: application/json

channels:
  CreditReserved:
    address: CreditReserved
    messages: { CreditReserved: { $ref: 'events.yaml#/messages/CreditReserved' } }
  CreditReservationFailed:
    address: CreditReservationFailed
    messages: { CreditReservationFailed: { $ref: 'events.yaml#/messages/CreditReservationFailed' } }
  ReserveCredit:
    address: ReserveCredit
    messages: { ReserveCredit: { $ref: 'events.yaml#/messages/ReserveCredit' } }

operations:
  CreditReserved: { action: send, channel: { $ref: '#/channels/CreditReserved' } }
  CreditReservationFailed: { action: send, channel: { $ref: '#/channels/CreditReservationFailed' } }
  ReserveCredit: { action: receive, channel: { $ref: '#/channels/ReserveCredit' } }
