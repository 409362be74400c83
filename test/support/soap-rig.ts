import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import http, { type IncomingHttpHeaders, type OutgoingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';

export const LIBRARY = path.resolve(__dirname, '../features/soap/fixtures/library.wsdl');
export const ENCODED = path.resolve(__dirname, '../features/soap/fixtures/encoded.wsdl');
export const SOAP_11 = 'http://schemas.xmlsoap.org/soap/envelope/';
export const SOAP_12 = 'http://www.w3.org/2003/05/soap-envelope';

export interface Seen {
  readonly url: string;
  readonly headers: IncomingHttpHeaders;
  readonly rawHeaders: readonly string[];
  readonly body: Buffer;
}

export interface Canned {
  readonly status?: number;
  readonly headers?: OutgoingHttpHeaders;
  readonly body?: string | Buffer;
}

export function envelope(body: string, { header = '', version = SOAP_11 } = {}): string {
  const blocks = header && `<e:Header>${header}</e:Header>`;
  return `<e:Envelope xmlns:e="${version}">${blocks}<e:Body>${body}</e:Body></e:Envelope>`;
}

/** A bare HTTP exchange, with nothing of Rehearsal's in it. Without a body it is a GET. */
export async function send(
  url: string,
  body?: string | Buffer,
  headers: OutgoingHttpHeaders = {},
  method = body === undefined ? 'GET' : 'POST',
): Promise<Omit<Seen, 'url' | 'rawHeaders'> & { status: number; text: string }> {
  const request = http.request(url, {
    method,
    agent: false,
    headers: { 'content-type': 'text/xml', ...headers },
  });
  const [response] = (await once(request.end(body), 'response')) as [http.IncomingMessage];
  const bytes = await buffer(response);
  return { status: response.statusCode ?? 0, headers: response.headers, body: bytes, text: bytes.toString() };
}

/** Makes files and servers for a test file's tests, and clears them away after each. */
export class SoapRig {
  #cleanUps: (() => unknown)[] = [];

  constructor() {
    afterEach(async () => {
      for (const cleanUp of this.#cleanUps.splice(0).reverse()) await cleanUp();
    });
  }

  /** Writes the files into a new folder, and gives the path of the first. */
  files(files: Readonly<Record<string, string | Buffer>>): string {
    const folder = mkdtempSync(path.join(tmpdir(), 'soap '));
    this.#cleanUps.push(() => rmSync(folder, { recursive: true }));
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
      writeFileSync(path.join(folder, name), content);
    }
    return path.join(folder, Object.keys(files)[0] ?? '');
  }

  stopping<Server extends { stop(): unknown }>(server: Server): Server {
    this.#cleanUps.push(() => server.stop());
    return server;
  }

  async listen(server: http.Server): Promise<string> {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    this.#cleanUps.push(() => {
      server.closeAllConnections();
      return once(server.close(), 'close');
    });
    return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  }

  /** A partner that answers with the bytes given, chunked, and keeps what it was sent. */
  async partner(answer: Canned | ((request: Seen) => Canned)): Promise<{ url: string; seen: Seen[] }> {
    const seen: Seen[] = [];
    const server = http.createServer((incoming, outgoing) => {
      void buffer(incoming).then((bytes) => {
        const request = {
          url: incoming.url ?? '',
          headers: incoming.headers,
          rawHeaders: incoming.rawHeaders,
          body: bytes,
        };
        seen.push(request);
        const { status = 200, headers, body = '' } = typeof answer === 'function' ? answer(request) : answer;
        outgoing.writeHead(status, { 'content-type': 'text/xml', ...headers });
        outgoing.write(body);
        outgoing.end();
      });
    });
    return { url: await this.listen(server), seen };
  }
}
