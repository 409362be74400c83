import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { LimitError } from '@rehearsal/support';
import type { Api } from '../../../packages/actors/brokers/src/kafka/wire/api';
import { isIntact, readBatches, recordsOf } from '../../../packages/actors/brokers/src/kafka/wire/batches';
import { decompress } from '../../../packages/actors/brokers/src/kafka/wire/compression';
import * as frames from '../../../packages/actors/brokers/src/kafka/wire/frames';
import { java } from './setup/installation';

function samples<Sample>(...args: string[]): Sample[] {
  const [command, ...rest] = java('Samples') as [string, ...string[]];
  const lines = execFileSync(command, [...rest, ...args], { encoding: 'utf8', maxBuffer: 2 ** 28 });
  return lines
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as Sample);
}

describe('the layouts', () => {
  interface Sample {
    readonly key: number;
    readonly api: string;
    readonly side: 'Request' | 'Response';
    readonly version: number;
    readonly frame: string;
    readonly names: Record<string, string>;
  }

  const folder = path.join(__dirname, '../../../packages/actors/brokers/src/kafka/wire/apis');
  const APIS = readdirSync(folder)
    .flatMap((file) => Object.values(jest.requireActual<Record<string, object>>(path.join(folder, file))))
    .filter((one): one is Api => Object.hasOwn(one, 'flexibleSince'));
  let written: Sample[];
  beforeAll(() => {
    written = samples('frames', ...new Set(APIS.map(({ key }) => String(key))));
  });

  function leavesOf(value: unknown, at: string): [at: string, value: string][] {
    if (typeof value === 'string' || typeof value === 'number') return [[at, String(value)]];
    if (typeof value !== 'object' || value === null || Buffer.isBuffer(value)) return [];
    return Object.entries(value).flatMap(([name, inner]) => leavesOf(inner, `${at}.${name}`));
  }

  test.each(APIS.map((api) => [api.name, api] as const))(
    '%s is read and written as Java does',
    (name, api) => {
      const [oldest, newest] = api.versions;
      const own = written.filter(
        ({ key, version }) => key === api.key && version >= oldest && version <= newest,
      );
      const meanings = new Map<string, string>();
      expect(own.at(-1)).toMatchObject({ api: name, version: newest });

      for (const { side, version, frame, names } of own) {
        const bytes = Buffer.from(frame, 'hex');
        const head = { key: api.key, version, correlationId: 0, clientId: 'java' };
        const value =
          side === 'Request' ? frames.readRequest(api, bytes) : frames.readResponse(api, head, bytes);
        const again = (side === 'Request' ? frames.writeRequest : frames.writeResponse)(api, head, value);
        expect({ side, version, frame: again.toString('hex') }).toEqual({ side, version, frame });

        // Two fields of one size could change places in some version, and still be written back the same.
        for (const [at, text] of leavesOf(value, side)) {
          const meaning = names[text];
          if (meaning === undefined) continue;
          expect({ at, version, meaning }).toEqual({ at, version, meaning: meanings.get(at) ?? meaning });
          meanings.set(at, meaning);
        }
      }
    },
  );
});

describe('what Java has compressed', () => {
  type Sample = { name: string } & ({ batch: string } | { codec: number; bytes: string });

  const digest = (bytes: Buffer | string): Buffer => createHash('sha256').update(bytes).digest();
  const numbers = (count: number): number[] => Array.from({ length: count }, (_, index) => index);
  const noise = Buffer.concat(numbers(10_000).map((index) => digest(String(index))));
  const text = Buffer.from(
    JSON.stringify(numbers(100_000).map((id) => ({ id, state: 'placed', sum: id % 97 }))),
  );
  // Blocks that do not shrink, short repeats, and repeats longer than a block.
  const value = Buffer.concat([noise, text, Buffer.alloc(600_000), Buffer.alloc(5000, 'abc'), noise]);
  let written: Sample[];
  beforeAll(() => {
    const folder = mkdtempSync(path.join(tmpdir(), 'kafka-'));
    writeFileSync(path.join(folder, 'value'), value);
    written = samples('compress', path.join(folder, 'value'));
    rmSync(folder, { recursive: true });
  });

  function valueIn(sample: Sample, limit: number): Buffer | null | undefined {
    if ('codec' in sample) return decompress(sample.codec, Buffer.from(sample.bytes, 'base64'), limit);
    const batches = readBatches(Buffer.from(sample.batch, 'base64'));
    const records = batches.filter(isIntact).flatMap((batch) => recordsOf(batch, limit));
    expect(records[1]?.value?.toString()).toBe('last');
    return records[0]?.value;
  }

  test.each([
    ...['gzip', 'snappy', 'bare snappy', 'lz4', 'lz4 at level 17', 'lz4 with checksums and size'],
    ...['zstd', 'zstd at level 12', 'zstd with checksum and size'],
  ])('%s is read, and not past a limit', (name) => {
    const sample = written.find((one) => one.name === name) as Sample;

    expect(digest(valueIn(sample, value.length + 100) ?? '')).toEqual(digest(value));
    expect(() => valueIn(sample, value.length - 1)).toThrow(LimitError);
  });
});
