import path from 'node:path';
import { loadContract, type Operation } from 'choreo-rehearsal';

export type Direction = 'request' | 'response';

export const VALUE_FIXTURES = path.join(__dirname, 'fixtures/values');

/** The methods of the fixtures, by their own names; those of `Old` and `Modern` by their services'. */
export async function fixtureMethods(): Promise<Record<string, Operation>> {
  const [kinds, old, modern] = await Promise.all(
    ['kinds', 'proto2', 'editions'].map((name) => loadContract(path.join(VALUE_FIXTURES, `${name}.proto`))),
  );
  return {
    ...Object.fromEntries(kinds.operations.map((operation) => [operation.name.split('/')[1], operation])),
    Old: old.operation('Send'),
    Modern: modern.operation('Send'),
  };
}

/** The message that clients and mocks would send, in hex. */
export function written(
  operation: Operation,
  value: unknown,
  direction: Direction = 'request',
  validate = true,
): string {
  return operation.wire.framed.writeFrame(direction, value, { validate }).toString('hex');
}

/** What they would make of a message. Spaces in `hex` are only for the eye. */
export function read(
  operation: Operation,
  hex: string,
  direction: Direction = 'request',
): { value: unknown; violations: unknown[] } {
  const { body, violations } = operation.wire.framed.readFrame(
    direction,
    Buffer.from(hex.replaceAll(' ', ''), 'hex'),
  );
  return { value: body?.value, violations };
}
