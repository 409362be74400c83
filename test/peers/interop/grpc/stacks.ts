import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { loadSync, type MethodDefinition, type PackageDefinition } from '@grpc/proto-loader';
import { issue } from '../../../features/transport/certificates';
import { inCorpus } from '../../corpus/manifest';
import { fixture, scratchFolder, serve, type RunningServer } from '../programs';

export function installed(name: string): string {
  const file = path.resolve('.rehearsal/grpc', name);
  if (!existsSync(file)) throw new Error(`${file} is missing. Run .ci/install-grpc.`);
  return file;
}

export const PROTOS = inCorpus('proto');
export const TEST_PROTO = path.join(PROTOS, 'grpc/testing/test.proto');
/** Google's definitions of a status and its details come with grpcio-status. */
export const IMPORT_PATHS = [PROTOS, installed(`lib/${readdirSync(installed('lib'))[0]}/site-packages`)];
export const PROTO_FILES = [
  'grpc/testing/test.proto',
  'grpc/health/v1/health.proto',
  'google/rpc/status.proto',
  'google/rpc/error_details.proto',
];

/** As grpc-js reads the files: with JSON's names, and bytes in base64. */
export const DEFINITIONS: PackageDefinition = loadSync(PROTO_FILES, {
  includeDirs: IMPORT_PATHS,
  bytes: String,
  enums: String,
});

export function definitionOf(method: string): MethodDefinition<object, object> {
  const [service, name] = method.split('/');
  return DEFINITIONS[service][name];
}

const authority = issue('authority');
export const TLS = { ca: authority.cert, identity: issue('server', authority) };

const folder = scratchFolder();
function saved(name: string, text: string): string {
  writeFileSync(path.join(folder, name), text);
  return path.join(folder, name);
}
export const AUTHORITY_FILE = saved('authority.pem', TLS.ca);
const TLS_FLAGS = ['-cert', saved('cert.pem', TLS.identity.cert), '-key', saved('key.pem', TLS.identity.key)];

const SERVERS = {
  'grpc-go': [installed('go/server')],
  grpcio: [installed('bin/python'), fixture('grpc/server.py'), PROTOS],
};

/** gRPC's test service on another stack. It starts when first asked for, and lasts until the test file ends. */
export function useServer(stack: keyof typeof SERVERS, hasTls = false): () => Promise<RunningServer> {
  const [command, ...args] = SERVERS[stack];
  let starting: Promise<RunningServer> | undefined;
  afterAll(async () => (await starting)?.stop());
  return async () => {
    const server = await (starting ??= serve(command, hasTls ? [...args, ...TLS_FLAGS] : args));
    return hasTls ? { ...server, url: server.url.replace('http', 'https') } : server;
  };
}

export async function printed(server: RunningServer, line: string): Promise<void> {
  for (let tries = 0; tries < 2000 && !server.output().includes(line); tries++) await setTimeout(10);
  expect(server.output()).toContain(line);
}
