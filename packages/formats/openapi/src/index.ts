export { compareRest, routeOf } from './compatibility/compare-rest';
export { loadOpenApi } from './load-openapi';
export { plainHttpContract } from './plain-http/plain-http-contract';
export { RestOperation } from './rest-operation';
