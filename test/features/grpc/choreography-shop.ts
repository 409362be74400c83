import { createRequire } from 'node:module';
import path from 'node:path';
import { Role, Service, type RoleOptions, type ServiceOptions } from 'choreo-rehearsal';

export const FOLDER = path.join(__dirname, 'fixtures/choreography');
export const DESCRIPTOR = path.join(FOLDER, 'shop.yaml');
export const PROTO = path.join(FOLDER, 'shop.proto');
export const IMPORT_PATHS = [path.join(FOLDER, 'include')];
export const COMMAND = [process.execPath, path.join(FOLDER, 'shop.cjs')];
export const TEA = { sku: 'tea', count: 2 };

/** The number of a ServingStatus, or a gRPC error. */
export type Health = (service: string) => number | { code: number };

export const { start } = createRequire(__filename)('./fixtures/choreography/shop.cjs') as {
  start: (env: Readonly<Record<string, string>>, health?: Health) => Promise<() => void>;
};

export function role(name: string, part = '', options: RoleOptions = {}): Role {
  return new Role(name, PROTO + part, { importPaths: IMPORT_PATHS, ...options });
}

/** A grpc-js server in this process. */
export function service(name: string, options: ServiceOptions = {}, health?: Health): Service {
  return new Service({ name, start: (env) => start(env, health), ...options });
}
