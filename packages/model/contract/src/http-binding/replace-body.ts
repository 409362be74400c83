import type { WireMessage } from '@rehearsal/http';

const DESCRIBING_THE_BYTES = [
  'content-encoding',
  'content-length',
  'content-md5',
  'transfer-encoding',
  'etag',
];

/** `message` with the body and headers of `written`, and without the headers that described its old bytes. */
export function replaceBody<Wire extends WireMessage>(message: Wire, written: WireMessage): Wire {
  const kept = Object.entries(message.headers).filter(([name]) => !DESCRIBING_THE_BYTES.includes(name));
  const headers = {
    ...Object.fromEntries(kept),
    ...written.headers,
    'content-length': String(written.body.length),
  };
  return { ...message, headers, body: written.body };
}
