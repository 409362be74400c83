import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { stringify } from 'yaml';

export const AVRO = 'application/vnd.apache.avro;version=1.9.0';

export function fixture(name: string): string {
  return path.join(__dirname, 'fixtures', name);
}

export interface Parts {
  readonly action?: string;
  readonly channel?: object;
  readonly operation?: object;
  readonly root?: object;
}

/** A document with the operation `it`, on the channel `things`, which has these messages. */
export function version3(
  messages: object,
  { action = 'receive', channel, operation, root }: Parts = {},
): string {
  return stringify({
    asyncapi: '3.0.0',
    info: { title: 'Things', version: '1' },
    channels: { things: { address: 'things', messages, ...channel } },
    operations: { it: { action, channel: { $ref: '#/channels/things' }, ...operation } },
    ...root,
  });
}

export function avro(schema: unknown): object {
  return { payload: { schemaFormat: AVRO, schema } };
}

export function record(fields: Record<string, unknown>, name = 'Thing'): object {
  return {
    type: 'record',
    name,
    fields: Object.entries(fields).map(([field, type]) => ({ name: field, type })),
  };
}

export function object(properties: Record<string, unknown>, required = Object.keys(properties)): object {
  return { type: 'object', required, properties };
}

/** Gives a function that saves a document, and any files beside it, and tells its path. */
export function useFiles(): (document: string, others?: Record<string, string>) => string {
  const root = mkdtempSync(path.join(tmpdir(), 'rehearsal-asyncapi-'));
  afterAll(() => rmSync(root, { recursive: true }));
  return (document, others = {}) => {
    const folder = mkdtempSync(path.join(root, 'case-'));
    for (const [name, text] of Object.entries({ 'events.yaml': document, ...others }))
      writeFileSync(path.join(folder, name), text);
    return path.join(folder, 'events.yaml');
  };
}
