export const STARTER_FILE = 'greeter.yaml';

/** For a folder that has no contract yet. */
export const STARTER_CONTRACT = `openapi: 3.0.3
info: { title: Greeter, version: '1' }
paths:
  /greetings/{name}:
    get:
      operationId: greet
      parameters:
        - { name: name, in: path, required: true, schema: { type: string } }
      responses:
        '200':
          description: A greeting
          content:
            application/json:
              schema:
                type: object
                required: [message]
                properties:
                  message: { type: string }
`;
