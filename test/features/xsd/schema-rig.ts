import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { loadContract, WSClient, type Message, type Operation, type Violation } from 'choreo-rehearsal';
import { elementPart, smallWsdl } from '../../support/small-wsdl';
import { envelope } from '../../support/soap-rig';
import { schemaFile, type Schemas } from './schema-text';

const WSDL = smallWsdl({
  schema: '<xs:include schemaLocation="main.xsd"/>',
  operations: [{ name: 'echo', input: elementPart('order'), output: elementPart('order') }],
});

/** A contract that takes and gives `order`, with a partner that is only a socket. */
export interface Subject {
  /** The path of the main schema. */
  readonly file: string;
  readonly operation: Operation;
  /** Sends a value. The partner answers with the same bytes. */
  echo(value: unknown, options?: { validate: boolean }): Promise<{ xml: string; reply: Message }>;
  /** Has the partner answer with this body. */
  receive(xml: string): Promise<Message>;
}

export function listed(violations: readonly Violation[]): string[] {
  return violations.map(({ path: place, message }) => `${place}: ${message}`);
}

/** Gives a function that loads schemas. The partner and the files last as long as the test file. */
export function useSchemas(): (schemas: Schemas) => Promise<Subject> {
  const root = mkdtempSync(path.join(tmpdir(), 'schemas-'));
  let seen = '';
  let answer: string | undefined;
  const server = http.createServer((request, response) => {
    void text(request).then((body) => {
      seen = body;
      response.writeHead(200, { 'content-type': 'text/xml; charset=utf-8' }).end(answer ?? body);
    });
  });
  beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
  afterAll(() => {
    server.close().closeAllConnections();
    rmSync(root, { recursive: true });
  });

  return async ({ schema, files }) => {
    const folder = mkdtempSync(path.join(root, 'case-'));
    for (const [name, content] of Object.entries({
      'a.wsdl': WSDL,
      'main.xsd': schemaFile(schema),
      ...files,
    })) {
      mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
      writeFileSync(path.join(folder, name), content);
    }
    const contract = await loadContract(path.join(folder, 'a.wsdl'));
    const client = new WSClient(contract, {
      endpoint: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    });
    return {
      file: path.join(folder, 'main.xsd'),
      operation: contract.operation('echo'),
      async echo(value, options) {
        answer = undefined;
        const reply = await client.with({ ...options }).exchange('echo', value);
        return { xml: /:Body>([^]*)<\/\w+:Body>/.exec(seen)?.[1] ?? '', reply };
      },
      receive(xml) {
        answer = envelope(xml);
        return client.with({ validate: false }).exchange('echo', {});
      },
    };
  };
}
