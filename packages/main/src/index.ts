export * from './model';
export * from './actors';
export * from './brokers';
export * from './contracts';
export * from './rules';
export * from './scalability';
export * from './choreography';
export * from './conformance';
