import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { Client, compressionAlgorithms, credentials, Metadata, type StatusObject } from '@grpc/grpc-js';
import { ENVIRONMENT, fixture } from '../programs';
import type { Call, Caller, Outcome } from './calls';
import {
  AUTHORITY_FILE,
  definitionOf,
  DEFINITIONS,
  IMPORT_PATHS,
  installed,
  PROTO_FILES,
  PROTOS,
} from './stacks';

function destinationOf(url: string): { address: string; authority: string | undefined } {
  return { address: new URL(url).host, authority: url.startsWith('https') ? AUTHORITY_FILE : undefined };
}

/** A program that makes one call for each line that it reads. */
function useProgram(command: string, ...args: string[]): Caller {
  let child, lines: AsyncIterator<string>;
  let errors = '';
  beforeAll(() => {
    child = spawn(command, args, { env: ENVIRONMENT });
    child.stderr.on('data', (chunk) => (errors += chunk));
    lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  });
  afterAll(() => child.kill());
  return async (url, call) => {
    child.stdin.write(`${JSON.stringify({ metadata: {}, ...call, ...destinationOf(url) })}\n`);
    const { done, value } = await lines.next();
    if (done) throw new Error(`${command} has ended:\n${errors}`);
    return JSON.parse(value);
  };
}

function printable(metadata: Metadata): object {
  return Object.fromEntries(
    Object.entries(metadata.getMap()).map(([name, value]) => [name, value.toString('base64')]),
  );
}

function detailsIn(trailers: Metadata): object[] {
  const [bytes] = trailers.get('grpc-status-details-bin');
  if (!bytes) return [];
  return DEFINITIONS['google.rpc.Status'].deserialize(bytes).details.map(({ type_url, value }) => ({
    '@type': type_url,
    ...DEFINITIONS[type_url.split('/')[1]].deserialize(Buffer.from(value, 'base64')),
  }));
}

async function callByGrpcJs(url: string, call: Call): Promise<Outcome> {
  const { address, authority } = destinationOf(url);
  const security = authority ? credentials.createSsl(readFileSync(authority)) : credentials.createInsecure();
  const client = new Client(address, security, {
    'grpc.default_compression_algorithm': compressionAlgorithms[call.compresses ? 'gzip' : 'identity'],
    'grpc.enable_http_proxy': 0,
  });
  const metadata = new Metadata();
  for (const [name, text] of Object.entries(call.metadata ?? {}))
    metadata.set(name, name.endsWith('-bin') ? Buffer.from(text, 'base64') : text);

  const { path, requestSerialize, responseDeserialize, requestStream, responseStream } = definitionOf(
    call.method,
  );
  const [unsent, messages] = [[...call.messages], [] as object[]];
  const kind = [
    ['Unary', 'ServerStream'],
    ['ClientStream', 'BidiStream'],
  ][Number(requestStream)][Number(responseStream)];
  const open = client[`make${kind}Request`](
    path,
    requestSerialize,
    responseDeserialize,
    ...(requestStream ? [] : unsent.splice(0)),
    metadata,
    { deadline: Date.now() + (call.timeout ?? Infinity) },
    ...(responseStream ? [] : [(_error, reply) => reply && messages.push(reply)]),
  );
  const send = (count: number): void => {
    for (const message of unsent.splice(0, count)) open.write(message);
    if (requestStream && unsent.length === 0) open.end();
  };
  let headers = {};
  open.on('metadata', (received) => (headers = printable(received)));
  const ending = new Promise<StatusObject>((resolve) => open.on('status', resolve));
  const drained = responseStream && new Promise((resolve) => open.on('end', resolve).on('error', resolve));
  open.on('data', (reply) => {
    messages.push(reply);
    if (call.cancels) open.cancel();
    else send(1);
  });
  send(responseStream ? 1 : Infinity);

  const [{ code, details: message, metadata: trailers }] = await Promise.all([ending, drained]);
  client.close();
  return {
    headers,
    messages,
    status: { code, message, details: detailsIn(trailers) },
    trailers: printable(trailers),
  };
}

export function grpcurlFlags(url: string): string[] {
  const { address, authority } = destinationOf(url);
  return [...(authority ? ['-cacert', authority] : ['-plaintext']), address];
}

/** It cannot compress what it sends, and cancels a call only by ending. */
function grpcurlWith(flags: string[]): Caller {
  return async (url, call) => {
    const args = [
      ...['-v', '-format-error', '-d', '@', ...flags],
      ...Object.entries(call.metadata ?? {}).flatMap(([name, text]) => ['-rpc-header', `${name}: ${text}`]),
      ...(call.timeout ? ['-max-time', String(call.timeout / 1000)] : []),
      ...[...grpcurlFlags(url), call.method],
    ];
    const child = spawn(installed('bin/grpcurl'), args, { env: ENVIRONMENT });
    let [output, errors] = ['', ''];
    const messages = () =>
      [...output.matchAll(/^Response contents:\n(\{\}|[^]*?^\})/gm)].map(([, json]) => JSON.parse(json));
    child.stderr.on('data', (chunk) => (errors += chunk));
    child.stdout.on('data', (chunk) => {
      output += chunk;
      if (call.cancels && messages().length > 0) child.kill('SIGINT');
    });
    child.stdin.end(call.messages.map((message) => JSON.stringify(message)).join('\n'));
    const [, signal] = await once(child, 'close');

    if (/^[^{]/.test(errors)) throw new Error(`grpcurl failed: ${errors}`);
    const fieldsOf = (part: string): object => {
      const lines = new RegExp(`^Response ${part} received:\n((?:.+\n)*)`, 'm').exec(output)?.[1] ?? '';
      return Object.fromEntries([...lines.matchAll(/^(\S+): (.*)/gm)].map(([, name, text]) => [name, text]));
    };
    const status = { code: signal ? 1 : 0, message: '', details: [], ...JSON.parse(errors || '{}') };
    return { headers: fieldsOf('headers'), messages: messages(), status, trailers: fieldsOf('trailers') };
  };
}

/** The clients of other stacks, by name. */
export function useCallers(): [string, Caller][] {
  const files = [
    ...IMPORT_PATHS.flatMap((folder) => ['-import-path', folder]),
    ...PROTO_FILES.flatMap((file) => ['-proto', file]),
  ];
  return [
    ['grpc-js', callByGrpcJs],
    ['grpcio', useProgram(installed('bin/python'), fixture('grpc/caller.py'), PROTOS)],
    ['grpc-go', useProgram(installed('go/caller'))],
    ['grpcurl by reflection', grpcurlWith([])],
    ['grpcurl by the files', grpcurlWith(files)],
  ];
}
