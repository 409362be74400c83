export const OPENAPI_NAME = 'OpenAPI';
export const PLAIN_HTTP_NAME = 'Plain HTTP';
