import { connect } from 'node:http2';
import { bytesOf } from './traffic';

const SINGLE = ['authorization', 'content-type', 'range', 'if-none-match', 'te'];

function fieldsOf(pairs) {
  const fields = {};
  for (const [spelt, value] of pairs) {
    const name = spelt.toLowerCase();
    fields[name] = name in fields && !SINGLE.includes(name) ? [fields[name], value].flat() : value;
  }
  return fields;
}

const pairs = (raw) => raw.flatMap((name, at) => (at % 2 ? [] : [[name, raw[at + 1]]]));

/** Makes its calls on one HTTP/2 connection. */
export class Http2Caller {
  #session;

  constructor(
    readonly url: URL,
    readonly ca?: string,
  ) {}

  call({ method, target, headers, framing, content, trailers }) {
    this.#session ??= connect(this.url.origin, { ca: this.ca, maxSendHeaderBlockLength: 2 ** 20 }).on(
      'error',
      () => {},
    );
    const body = bytesOf(content);
    const hasBody = framing !== 'none' && method !== 'HEAD';
    const length = hasBody && framing === 'length' ? { 'content-length': body.length } : {};
    const stream = this.#session.request(
      { ':method': method, ':path': target, ...length, ...fieldsOf(headers) },
      { endStream: !hasBody, waitForTrailers: hasBody && framing === 'chunked' },
    );
    stream.on('wantTrailers', () => stream.sendTrailers(fieldsOf(trailers)));
    if (hasBody) stream.end(body);

    const reply = { heads: [], body: '', trailers: [], end: 'whole' };
    const noteHead = (_fields, _flags, raw) => reply.heads.push({ line: 'HTTP/2', headers: pairs(raw) });
    return new Promise((resolve) =>
      stream
        .setEncoding('latin1')
        .on('headers', noteHead)
        .on('response', noteHead)
        .on('data', (text) => (reply.body += text))
        .on('trailers', (_fields, _flags, raw) => (reply.trailers = pairs(raw)))
        .on('error', () => {})
        .on('close', () => resolve({ ...reply, end: stream.rstCode ? `reset ${stream.rstCode}` : 'whole' })),
    );
  }

  close() {
    this.#session?.destroy();
  }
}
