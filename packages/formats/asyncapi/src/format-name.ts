export const ASYNCAPI_NAME = 'AsyncAPI';
