openapi: 3.1.0
info:
  title: Shelter
  version: 1.0.0
servers:
  - url: https://shelter.example/v1
paths:
  /pets:
    get:
      operationId: listPets
      parameters:
        - name: tag
          in: query
          schema: { type: array, items: { type: string } }
        - name: limit
          in: query
          schema: { type: integer, minimum: 1, maximum: 100 }
      responses:
        '200':
          description: The pets
          content:
            application/json:
              schema: { type: array, items: { $ref: '#/components/schemas/Pet' } }
    post:
      operationId: addPet
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: '#/components/schemas/Pet' }
      responses:
        '201':
          description: The pet, with its id
          content:
            application/json:
              schema: { $ref: '#/components/schemas/Pet' }
  /pets/{id}:
    parameters:
      - name: id
        in: path
        required: true
        schema: { type: integer, format: int64, minimum: 1 }
    get:
      operationId: getPet
      responses:
        '200':
          description: The pet
          content:
            application/json:
              schema: { $ref: '#/components/schemas/Pet' }
              examples:
                cat: { value: { id: 1, name: Tom, kind: cat } }
                dog: { value: { id: 2, name: Rex, kind: dog } }
        '404':
          description: There is no such pet
          content:
            application/json:
              schema:
                type: object
                required: [message]
                properties:
                  message: { type: string, examples: [No such pet] }
    delete:
      operationId: removePet
      responses:
        '204':
          description: It is gone
  /pets/{id}/photo:
    put:
      operationId: setPhoto
      parameters:
        - name: id
          in: path
          required: true
          schema: { type: integer, format: int64, minimum: 1 }
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [photo]
              properties:
                caption: { type: string }
                photo: { type: string, format: binary }
      responses:
        '204':
          description: It is kept
components:
  schemas:
    Pet:
      type: object
      required: [id, name, kind]
      properties:
        id: { type: integer, format: int64, minimum: 1, readOnly: true }
        name: { type: string, minLength: 1 }
        kind: { type: string, enum: [cat, dog] }
        tags: { type: array, items: { type: string } }
