import { once } from 'node:events';
import { connect } from 'node:net';
import { bytesOf } from './traffic';

const lines = (pairs) => pairs.map(([name, value]) => `${name}: ${value}\r\n`).join('');

class Ended extends Error {}

/** Speaks HTTP/1.1 on a bare socket, since a library would tidy away what must be compared. */
export class Http1Caller {
  #socket;
  #unread = '';
  #wake = () => {};

  constructor(readonly url: URL) {}

  async call({ method, target, headers, framing, content, trailers, expectsContinue, manner }) {
    if (!this.#socket) await this.#connect();
    const body = bytesOf(content).toString('latin1');
    const isChunked = framing === 'chunked' && manner !== 'old';
    const waits = expectsContinue && framing !== 'none' && body !== '' && manner !== 'old';
    const head = [
      ['Host', this.url.host],
      ...(framing === 'none'
        ? []
        : [isChunked ? ['Transfer-Encoding', 'chunked'] : ['content-length', body.length]]),
      ...headers,
      ...(isChunked && trailers.length > 0 ? [['Trailer', trailers.map(([name]) => name).join()]] : []),
      ...(waits ? [['Expect', '100-continue']] : []),
      ...(manner === 'close' ? [['Connection', 'close']] : []),
    ];
    const chunks = `${body && `${body.length.toString(16)}\r\n${body}\r\n`}0\r\n${lines(trailers)}\r\n`;
    const rest = framing === 'none' ? '' : isChunked ? chunks : body;
    this.#write(
      `${method} ${target} HTTP/${manner === 'old' ? '1.0' : '1.1'}\r\n${lines(head)}\r\n${waits ? '' : rest}`,
    );

    const reply = { heads: [], body: '', trailers: [], end: 'whole' };
    try {
      await this.#readReply(reply, method, waits ? rest : '');
    } catch (error) {
      if (!(error instanceof Ended)) throw error;
      reply.body += this.#unread;
      reply.end = 'cut';
    }
    if (reply.end !== 'whole' || manner !== 'keep') this.close();
    return reply;
  }

  close() {
    this.#socket?.removeAllListeners('data').destroy();
    this.#socket = undefined;
  }

  async #readReply(reply, method, withheld) {
    let head;
    do {
      head = { line: await this.#line(), headers: await this.#fields() };
      reply.heads.push(head);
      if (head.line.includes(' 100 ')) [withheld] = ['', this.#write(withheld)];
    } while (/^\S+ 1\d\d/.test(head.line));
    const field = (wanted) => head.headers.find(([name]) => name.toLowerCase() === wanted)?.[1];
    if (withheld || field('connection') === 'close') reply.end = 'closing';
    if (method === 'HEAD' || /^\S+ (204|304)/.test(head.line)) return;
    if (field('transfer-encoding') === 'chunked') {
      for (let size; (size = parseInt(await this.#line(), 16)) > 0; await this.#line())
        reply.body += await this.#take(size);
      reply.trailers = await this.#fields();
    } else if (field('content-length')) {
      reply.body = await this.#take(Number(field('content-length')));
    } else {
      await this.#until(() => this.#socket.closed);
      Object.assign(reply, { body: this.#unread, end: 'closing' });
    }
  }

  async #connect() {
    this.#unread = '';
    this.#socket = connect({ port: Number(this.url.port), host: this.url.hostname, noDelay: true })
      .setEncoding('latin1')
      .on('data', (text) => {
        this.#unread += text;
        this.#wake();
      })
      .on('error', () => {})
      .on('close', () => this.#wake());
    await once(this.#socket, 'connect');
  }

  #write(text) {
    if (text) this.#socket.write(text, 'latin1');
  }

  async #until(isReady) {
    while (!isReady()) {
      if (this.#socket.closed) throw new Ended();
      await new Promise<void>((resolve) => (this.#wake = resolve));
    }
  }

  async #take(size) {
    await this.#until(() => this.#unread.length >= size);
    const taken = this.#unread.slice(0, size);
    this.#unread = this.#unread.slice(size);
    return taken;
  }

  async #line() {
    await this.#until(() => this.#unread.includes('\r\n'));
    return (await this.#take(this.#unread.indexOf('\r\n') + 2)).slice(0, -2);
  }

  async #fields() {
    const fields = [];
    for (let line; (line = await this.#line());) fields.push(/^([^:]*): ?(.*)$/s.exec(line).slice(1));
    return fields;
  }
}
