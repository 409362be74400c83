asyncapi: 3.0.0
info:
  title: Events of the desk
  version: '1'
defaultContentType: application/json

channels:
  ParcelBooked:
    address: ParcelBooked
    messages: { ParcelBooked: { $ref: 'events.yaml#/messages/ParcelBooked' } }

operations:
  ParcelBooked: { action: send, channel: { $ref: '#/channels/ParcelBooked' } }
