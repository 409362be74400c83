export * from './model';
export * from './actors';
