import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type IncomingHttpHeaders, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { loadContract, type Contract } from 'choreo-rehearsal';

export const SHELTER = path.join(__dirname, '../../../docs/samples/shelter.yaml');

const scratch = mkdtempSync(path.join(tmpdir(), 'rehearsal-rest-'));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

/** Writes files into a new folder, objects as JSON, and gives the path of the first. */
export function saved(files: Record<string, string | object>): string {
  const folder = mkdtempSync(path.join(scratch, 'case-'));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    const isRaw = typeof content === 'string' || Buffer.isBuffer(content);
    writeFileSync(path.join(folder, name), isRaw ? content : JSON.stringify(content, null, 1));
  }
  return path.join(folder, Object.keys(files)[0] ?? '');
}

export function contractOf(paths: object, rest: object = {}): Promise<Contract> {
  const version = 'swagger' in rest ? {} : { openapi: '3.1.0' };
  return loadContract(
    saved({ 'api.json': { ...version, info: { title: 'Test', version: '1' }, paths, ...rest } }),
  );
}

/** One operation, `echo`, whose request and reply have the same content. */
export function echoContract(content: object, rest: object = {}): Promise<Contract> {
  const post = {
    operationId: 'echo',
    requestBody: { required: true, content },
    responses: { 200: { content } },
  };
  return contractOf({ '/echo': { post } }, rest);
}

export const json = (schema: object): object => ({ 'application/json': { schema } });
export const ref = (name: string): object => ({ $ref: `#/components/schemas/${name}` });

export interface Served extends AsyncDisposable {
  readonly url: string;
}

export async function serve(listener: RequestListener): Promise<Served> {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async [Symbol.asyncDispose]() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}

export interface Seen {
  readonly method: string | undefined;
  readonly url: string | undefined;
  readonly headers: IncomingHttpHeaders;
  readonly body: Buffer;
}

/** A server that notes each request as it came, and always gives the same reply. */
export async function recorder(
  status = 200,
  type?: string,
  reply: string | Buffer = '',
): Promise<Served & { seen: Seen[] }> {
  const seen: Seen[] = [];
  const served = await serve((request, response) => {
    void buffer(request).then((body) => {
      seen.push({ method: request.method, url: request.url, headers: request.headers, body });
      response.writeHead(status, type ? { 'content-type': type } : {}).end(reply);
    });
  });
  return { ...served, seen };
}
