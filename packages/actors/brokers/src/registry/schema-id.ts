/** Confluent's framing: a zero byte, and the id of the writer's schema. */
export const PREFIX_LENGTH = 5;

export type RecordPart = 'key' | 'value';

/** No schema has the id 0, and a small binary number begins with as many zeros. */
export function schemaIdOf(bytes: Buffer | undefined): number | undefined {
  if (bytes === undefined || bytes.length < PREFIX_LENGTH || bytes[0] !== 0) return undefined;
  const id = bytes.readInt32BE(1);
  return id > 0 ? id : undefined;
}

export function withSchemaId(id: number, bytes: Buffer): Buffer {
  const prefix = Buffer.alloc(PREFIX_LENGTH);
  prefix.writeInt32BE(id, 1);
  return Buffer.concat([prefix, bytes]);
}

/** Keys are often binary, and so are values of eight bytes, which may then only look as if they had an id. */
export function mayBeUnframed(bytes: Buffer, part: RecordPart): boolean {
  return part === 'key' || bytes.length === 8;
}
