openapi: 3.1.0
info:
  title: Lift dispatcher
  version: '1'
  description: Simulates the lifts of a building with ten floors as they serve a list of calls. Times are in seconds.
paths:
  /simulations:
    post:
      operationId: simulate
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [lifts, calls]
              additionalProperties: false
              properties:
                lifts:
                  description: The floor on which each starts
                  type: array
                  minItems: 1
                  maxItems: 5
                  items: { type: integer, minimum: 0, maximum: 9 }
                calls:
                  type: array
                  minItems: 1
                  maxItems: 12
                  items:
                    type: object
                    required: [floor, destination, time]
                    additionalProperties: false
                    properties:
                      floor: { type: integer, minimum: 0, maximum: 9 }
                      destination: { type: integer, minimum: 0, maximum: 9 }
                      time: { type: integer, minimum: 0, maximum: 60 }
      responses:
        '200':
          description: How the lifts did
          content:
            application/json:
              schema:
                type: object
                required: [averageWait, distance, movements]
                properties:
                  averageWait: { type: number, description: From a call until a lift is there }
                  distance: { type: integer, description: The floors that all lifts travelled }
                  movements: { type: integer, description: How often a lift set off }
        '400': { $ref: '../../common/problem.yaml' }
