import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';

export interface Registered {
  readonly id?: number;
  readonly schemaType?: string;
  readonly schema: string;
  readonly references?: readonly object[];
}

const made = JSON.parse(readFileSync(path.join(__dirname, 'fixtures/registry/confluent.json'), 'utf8')) as {
  subjects: Record<string, Registered>;
  records: Record<string, string>;
};

/** What Confluent's serializers for Python wrote. fixtures/registry/generate.py has the values. */
export function confluent(name: string): Buffer {
  return Buffer.from(made.records[name]!, 'hex');
}

/** The part of Confluent's REST API that reads, with the schemas of those records. */
export class FakeRegistry {
  readonly subjects = { ...made.subjects };
  readonly requests: string[] = [];
  login: string | undefined;
  isSilent = false;
  readonly #server: Server = createServer((request, response) => {
    this.requests.push(`${request.method} ${request.url}`);
    if (this.isSilent) return;
    const [status, body] = this.#answer(request);
    // Later than a record could be read by chance.
    setTimeout(() => response.writeHead(status).end(JSON.stringify(body)), 10);
  });

  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  async start(): Promise<this> {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    return this;
  }

  async stop(): Promise<void> {
    this.#server.closeAllConnections();
    await new Promise((resolve) => this.#server.close(resolve));
  }

  #answer({ url = '', headers }: IncomingMessage): [number, object] {
    if (this.login && headers.authorization !== `Basic ${btoa(this.login)}`)
      return [401, { error_code: 401, message: 'Unauthorized' }];
    const [, id, subject] =
      /^\/(?:schemas\/ids\/(\d+)|subjects\/([^/]+)\/versions\/(?:latest|1\b))/.exec(url) ?? [];
    if ((id ?? subject) === undefined) return [404, { error_code: 404, message: 'HTTP 404 Not Found' }];
    const found = id
      ? Object.values(this.subjects).find((one) => one.id === Number(id))
      : this.subjects[subject!];
    if (found === undefined) return [404, { error_code: id ? 40403 : 40401, message: 'Not found' }];
    return [200, { ...found, schemaType: found.schemaType === 'AVRO' ? undefined : found.schemaType }];
  }
}
