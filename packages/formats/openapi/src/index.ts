export { plainHttpContract } from './plain-http-contract';
export { OPENAPI, PLAIN_HTTP } from './rest-formats';
