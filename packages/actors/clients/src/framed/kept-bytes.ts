const SLAB_BYTES = 32 * 1024;

let slab = Buffer.alloc(0);

/**
 * Joins a body for the trace to keep. A socket's chunk would keep its whole buffer alive, and so would a piece of Node's
 * pool, in which every encoded message has left a copy.
 */
export function keptBytes(chunks: readonly Buffer[], size: number): Buffer {
  if (size > SLAB_BYTES / 8) return Buffer.concat(chunks, size);
  if (size > slab.length) slab = Buffer.allocUnsafeSlow(SLAB_BYTES);
  const kept = slab.subarray(0, size);
  slab = slab.subarray(size);
  let at = 0;
  for (const chunk of chunks) at += chunk.copy(kept, at);
  return kept;
}
