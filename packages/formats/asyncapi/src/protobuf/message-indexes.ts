// Confluent's serializers say which message of a file follows: a count and that many indexes, as zigzag varints.

function varint(number: number): number[] {
  const bytes: number[] = [];
  let rest = number * 2;
  for (; rest > 0x7f; rest >>>= 7) bytes.push((rest & 0x7f) | 0x80);
  return [...bytes, rest];
}

/** A count of zero stands for the first message. */
export function writeIndexes(indexes: readonly number[]): Buffer {
  const isFirst = indexes.length === 1 && indexes[0] === 0;
  return Buffer.from(isFirst ? [0] : [indexes.length, ...indexes].flatMap(varint));
}

/** Undefined if the bytes do not begin with any. */
export function readIndexes(bytes: Buffer): { indexes: number[]; length: number } | undefined {
  let length = 0;
  const next = (): number | undefined => {
    for (let [number, shift] = [0, 0]; length < bytes.length && shift < 28; shift += 7) {
      const byte = bytes.readUInt8(length++);
      number |= (byte & 0x7f) << shift;
      if (byte < 0x80) return number % 2 === 0 ? number / 2 : undefined;
    }
    return undefined;
  };
  const count = next();
  if (count === undefined) return undefined;
  const indexes = count === 0 ? [0] : [];
  while (indexes.length < count) {
    const index = next();
    if (index === undefined) return undefined;
    indexes.push(index);
  }
  return { indexes, length };
}
