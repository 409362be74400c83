/** It repeats, with no names and in base64, what the body of its reply shows. */
const ENCODED_STATUS = 'grpc-status-details-bin';

export function isEncodedCopy(name: string): boolean {
  return name === ENCODED_STATUS;
}

/** The bytes of a field whose name says that it is in base64: binary metadata, or the data of a CloudEvent. */
export function bytesIn(name: string, leaf: unknown): Buffer[] {
  if (typeof leaf !== 'string' || (name !== 'data_base64' && !name.endsWith('-bin'))) return [];
  // HTTP joins the values of a repeated header.
  return leaf.split(',').map((part) => Buffer.from(part, 'base64'));
}
