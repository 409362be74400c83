openapi: 3.1.0
info:
  title: Matrix
  version: '1'
  description: Arithmetic on small matrices, and three solvers of linear systems. A matrix is a list of rows.
paths:
  /add:
    post:
      operationId: add
      summary: The sum of two matrices of the same size
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: '#/components/schemas/Pair' }
      responses:
        '200': { $ref: '#/components/responses/MatrixResult' }
        '422': { $ref: '#/components/responses/Refusal' }
  /multiply:
    post:
      operationId: multiply
      summary: The product of two matrices
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: '#/components/schemas/Pair' }
      responses:
        '200': { $ref: '#/components/responses/MatrixResult' }
        '422': { $ref: '#/components/responses/Refusal' }
  /transpose:
    post:
      operationId: transpose
      summary: The matrix with rows and columns exchanged
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: '#/components/schemas/Single' }
      responses:
        '200': { $ref: '#/components/responses/MatrixResult' }
        '422': { $ref: '#/components/responses/Refusal' }
  /power:
    post:
      operationId: power
      summary: A square matrix multiplied by itself
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: '#/components/schemas/Power' }
      responses:
        '200': { $ref: '#/components/responses/MatrixResult' }
        '422': { $ref: '#/components/responses/Refusal' }
  /determinant:
    post:
      operationId: determinant
      summary: The determinant of a square matrix
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: '#/components/schemas/Single' }
      responses:
        '200': { $ref: '#/components/responses/NumberResult' }
        '422': { $ref: '#/components/responses/Refusal' }
  /rank:
    post:
      operationId: rank
      summary: The number of independent rows
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: '#/components/schemas/Single' }
      responses:
        '200': { $ref: '#/components/responses/RankResult' }
        '422': { $ref: '#/components/responses/Refusal' }
  /solve/substitution:
    post:
      operationId: solveBySubstitution
      summary: Solves a square system by LU decomposition, then forward and back substitution
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: '#/components/schemas/System' }
      responses:
        '200': { $ref: '#/components/responses/Solution' }
        '422': { $ref: '#/components/responses/Refusal' }
  /solve/cholesky:
    post:
      operationId: solveByCholesky
      summary: Solves a symmetric, positive definite system
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: '#/components/schemas/System' }
      responses:
        '200': { $ref: '#/components/responses/Solution' }
        '422': { $ref: '#/components/responses/Refusal' }
  /solve/least-squares:
    post:
      operationId: solveLeastSquares
      summary: The x that brings ax closest to b, for a with independent columns
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: '#/components/schemas/System' }
      responses:
        '200': { $ref: '#/components/responses/Solution' }
        '422': { $ref: '#/components/responses/Refusal' }
components:
  schemas:
    Single:
      type: object
      required: [a]
      properties:
        a: &matrix
          type: array
          minItems: 1
          maxItems: 6
          items: &row
            type: array
            minItems: 1
            maxItems: 6
            items: { type: number, minimum: -10000, maximum: 10000 }
    Pair:
      type: object
      required: [a, b]
      properties: { a: *matrix, b: *matrix }
    Power:
      type: object
      required: [a, exponent]
      properties:
        a: *matrix
        exponent: { type: integer, minimum: 0, maximum: 8 }
    System:
      type: object
      required: [a, b]
      properties: { a: *matrix, b: *row }
  responses:
    MatrixResult:
      description: A matrix
      content:
        application/json:
          schema:
            type: object
            required: [result]
            additionalProperties: false
            properties:
              result:
                type: array
                minItems: 1
                maxItems: 6
                items: &numbers { type: array, minItems: 1, maxItems: 6, items: { type: number } }
    NumberResult:
      description: A number
      content:
        application/json:
          schema:
            type: object
            required: [result]
            additionalProperties: false
            properties:
              result: { type: number }
    RankResult:
      description: A rank
      content:
        application/json:
          schema:
            type: object
            required: [result]
            additionalProperties: false
            properties:
              result: { type: integer, minimum: 0, maximum: 6 }
    Solution:
      description: The unknowns
      content:
        application/json:
          schema:
            type: object
            required: [result]
            additionalProperties: false
            properties:
              result: *numbers
    Refusal:
      description: The operation is not defined for these operands
      content:
        application/json:
          schema:
            type: object
            required: [reason]
            additionalProperties: false
            properties:
              reason:
                enum:
                  [
                    ragged,
                    sizes-differ,
                    not-square,
                    singular,
                    not-symmetric,
                    not-positive-definite,
                    underdetermined,
                  ]
