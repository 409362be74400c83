const SEED = 0x9747b28c;
const MIX = 0x5bd1e995;

function murmur2(bytes: Buffer): number {
  const rest = bytes.length % 4;
  const whole = bytes.length - rest;
  let hash = SEED ^ bytes.length;
  for (let at = 0; at < whole; at += 4) {
    const word = Math.imul(bytes.readInt32LE(at), MIX);
    hash = Math.imul(hash, MIX) ^ Math.imul(word ^ (word >>> 24), MIX);
  }
  if (rest > 0) hash = Math.imul(hash ^ bytes.readUIntLE(whole, rest), MIX);
  hash = Math.imul(hash ^ (hash >>> 13), MIX);
  return hash ^ (hash >>> 15);
}

/** As the Java client and kafkajs choose for a key. Records without one share a partition, which keeps their order. */
export function partitionFor(key: Buffer | undefined, count: number): number {
  return key === undefined ? 0 : (murmur2(key) & 0x7fffffff) % count;
}
