const NO_BYTES = Buffer.alloc(0);

/** Joins the pieces in place, so that they are let go by all who share them. */
export function joinedBytes(raw: Buffer | Buffer[] = NO_BYTES): Buffer {
  if (!Array.isArray(raw)) return raw;
  if (raw.length > 1) raw.splice(0, raw.length, Buffer.concat(raw));
  return raw[0] ?? NO_BYTES;
}
