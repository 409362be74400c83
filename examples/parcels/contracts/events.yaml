# The message that the roles' AsyncAPI documents share.
messages:
  ParcelBooked:
    name: ParcelBooked
    summary: The correlation id is the parcel's id.
    payload:
      allOf:
        - $ref: '../../common/envelope.schema.json'
        - properties:
            type: { const: ParcelBooked }
