asyncapi: 3.0.0
info:
  title: Events of tracking
  version: '1'
defaultContentType: application/json

channels:
  ParcelBooked:
    address: ParcelBooked
    messages: { ParcelBooked: { $ref: 'events.yaml#/messages/ParcelBooked' } }

operations:
  ParcelBooked: { action: receive, channel: { $ref: '#/channels/ParcelBooked' } }
