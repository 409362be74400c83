export { ASYNCAPI } from './asyncapi-format';
export { schemasContract } from './schemas-contract';
