import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { loadContract, type Operation } from 'choreo-rehearsal';
import { read, VALUE_FIXTURES, written, type Direction } from '../../features/grpc/message-bytes';
import { inCorpus } from './manifest';

const PYTHON = path.resolve('.rehearsal/grpc/bin/python');

interface Side {
  readonly operation: Operation;
  readonly method: string;
  readonly direction: Direction;
}

interface Answer {
  readonly hex: string;
  /** Absent if the message has no plain form in Python, as a time out of range has not. */
  readonly value?: unknown;
  readonly isRefused?: true;
  readonly isIncomparable?: true;
}

/** Python's numbers and bytes come as text, since JSON would lose some. */
function revive(_: string, value: { $hex?: string; $integer?: string; $number?: string } | null): unknown {
  const { $hex, $integer, $number } = value ?? {};
  if ($hex !== undefined) return Buffer.from($hex, 'hex');
  if ($integer !== undefined) return String(Number($integer)) === $integer ? Number($integer) : $integer;
  return $number === undefined ? value : Number($number);
}

/** Python keeps unknown fields out of sight. */
function withoutUnknown(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutUnknown);
  if (typeof value !== 'object' || value === null || Buffer.isBuffer(value)) return value;
  const known = Object.entries(value).filter(([name]) => name !== '#unknown');
  return Object.fromEntries(known.map(([name, field]) => [name, withoutUnknown(field)]));
}

function filesWithServices(root: string): [file: string, root: string][] {
  return readdirSync(root, { recursive: true, encoding: 'utf8' })
    .filter(
      (file) => file.endsWith('.proto') && /^service /m.test(readFileSync(path.join(root, file), 'utf8')),
    )
    .map((file) => [file, root]);
}

const CORPUS = filesWithServices(inCorpus('proto'));

test('the corpus has services', () => {
  expect(CORPUS.length).toBeGreaterThanOrEqual(5);
});

describe.each([...CORPUS, ...filesWithServices(VALUE_FIXTURES)])('%s', (file, root) => {
  let sides: Side[];

  function python(jobOf: (side: Side, index: number) => { read?: string[]; write?: number }): {
    methods: string[];
    answers: Answer[][];
  } {
    const jobs = sides.map((side, index) => ({
      method: side.method,
      direction: side.direction,
      ...jobOf(side, index),
    }));
    const options = {
      input: JSON.stringify({ root, file, jobs }),
      encoding: 'utf8',
      stdio: 'pipe',
      maxBuffer: 2 ** 28,
    } as const;
    return JSON.parse(execFileSync(PYTHON, [path.join(__dirname, 'proto/values_peer.py')], options), revive);
  }

  function expectSame(answers: Answer[][]): void {
    sides.forEach(({ operation, method, direction }, index) => {
      for (const { hex, value } of answers[index])
        expect({ method, hex, ...read(operation, hex, direction) }).toEqual({
          method,
          hex,
          value,
          violations: [],
        });
    });
  }

  beforeAll(async () => {
    const { operations } = await loadContract(path.join(root, file));
    sides = operations.flatMap((operation) => {
      const method = operation.wire.writeRequest(operation.sample('request')).url.slice(1).replace('/', '.');
      return (['request', 'response'] as const).map((direction) => ({ operation, method, direction }));
    });
  });

  test("has protoc's methods, and Python reads our samples and arbitraries as the same values", () => {
    const values = sides.map(({ operation, direction }) => [
      ...[1, 2, 3, 4, 5].map((seed) => operation.sample(direction, { seed })),
      ...fc.sample(operation.arbitrary(direction), { seed: 1, numRuns: 30 }),
    ]);

    const { methods, answers } = python(({ operation, direction }, index) => ({
      read: values[index].map((value) => written(operation, value, direction)),
    }));

    expect([...new Set(sides.map(({ method }) => method))]).toEqual(methods);
    expect(answers.map((all) => all.map(({ value }) => value))).toEqual(values);
    expectSame(answers);
  });

  test('we read what Python writes as the same values, and can write them back', () => {
    const { answers } = python(() => ({ write: 30 }));
    const values = ({ value }: Answer): unknown => value;

    const again = python(({ operation, direction }, index) => ({
      read: answers[index].map(({ value }) => written(operation, value, direction)),
    })).answers;

    expectSame(answers);
    expect(again.flat().map(values)).toEqual(answers.flat().map(values));
  });

  test('merged and damaged messages mean to us what they mean to Python', () => {
    const whole = python(() => ({ write: 12 })).answers;
    const { answers } = python((_, index) => {
      const one = fc.constantFrom(...whole[index].map(({ hex }) => hex));
      const merged = fc.tuple(one, one).map((parts) => parts.join(''));
      const damaged = fc.tuple(one, fc.nat(), fc.uint8Array({ maxLength: 1 })).map(([hex, at, byte]) => {
        const place = 2 * (at % (hex.length / 2 || 1));
        return hex.slice(0, place) + Buffer.from(byte).toString('hex') + hex.slice(place + 2);
      });
      return { read: fc.sample(fc.oneof(merged, damaged), { seed: 1, numRuns: 60 }) };
    });

    const cases = sides.flatMap(({ operation, method, direction }, index) =>
      answers[index].map((theirs) => ({ method, theirs, ours: read(operation, theirs.hex, direction) })),
    );
    const valid = cases.filter(({ ours, theirs }) => ours.violations.length === 0 && !theirs.isIncomparable);
    expect(cases.filter(({ theirs, ours }) => ours.value === undefined && !theirs.isRefused)).toEqual([]);
    expect(valid.filter(({ theirs }) => theirs.isRefused)).toEqual([]);
    for (const { method, theirs, ours } of valid)
      expect({ method, hex: theirs.hex, value: withoutUnknown(ours.value) }).toEqual({ method, ...theirs });
    expect(valid.length).toBeGreaterThan(cases.length / 4);
    expect(cases.some(({ theirs }) => theirs.isRefused)).toBe(true);
  });
});
