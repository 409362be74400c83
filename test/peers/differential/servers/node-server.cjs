// Replies as the `plan` in the query says, and tells at /seen what it has received. See ../traffic.ts.
const { createHash } = require('node:crypto');
const { readFileSync } = require('node:fs');
const { WebSocketServer } = require('ws');

const [mode, key, cert] = process.argv.slice(2);
const turns = new WeakMap();
const seen = [];

function reply(request, response, plan) {
  const isHttp2 = request.httpVersionMajor === 2;
  const body = Buffer.from(plan.piece.repeat(plan.times), 'latin1');
  const origin = `${request.socket.encrypted ? 'https' : 'http'}://${request.authority ?? request.headers.host}`;
  const headers = [...plan.headers, ['Location', `${origin}/orders/7`]];
  if (plan.framing === 'length') headers.push(['Content-Length', String(body.length)]);
  if (plan.framing === 'close' && !isHttp2) response.useChunkedEncodingByDefault = false;
  if (plan.hints) response.writeEarlyHints({ link: '</a.css>; rel=preload' });
  if (isHttp2)
    response.writeHead(
      plan.status,
      Object.fromEntries(headers.map(([name, value]) => [name.toLowerCase(), value])),
    );
  else response.writeHead(plan.status, plan.reason, headers.flat());
  if (request.method === 'HEAD' || [204, 304].includes(plan.status)) return response.end();
  if (plan.isCut && body.length > 1) {
    // The pause lets the caller read the half before the connection ends.
    const cut = () => (isHttp2 ? request.stream.destroy(new Error('cut')) : request.socket.end());
    return response.write(body.subarray(0, body.length >> 1), () => setTimeout(cut, 20));
  }
  response.write(body);
  if (plan.framing === 'chunked')
    response.addTrailers(isHttp2 ? Object.fromEntries(plan.trailers) : plan.trailers);
  response.end();
}

function serve(request, response) {
  if (request.url === '/seen') return response.end(JSON.stringify(seen.splice(0)));
  const connection = request.stream?.session ?? request.socket;
  const turn = (turns.get(connection) ?? 0) + 1;
  turns.set(connection, turn);
  const hash = createHash('sha1');
  request.on('data', (piece) => hash.update(piece));
  request.on('end', () => {
    const { method, url, httpVersion, rawHeaders, rawTrailers } = request;
    const pairs = (raw) => raw.flatMap((name, at) => (at % 2 ? [] : [[name, raw[at + 1]]]));
    const [headers, trailers] = [pairs(rawHeaders), pairs(rawTrailers)];
    seen.push({ line: `${method} ${url} ${httpVersion}`, turn, headers, body: hash.digest('hex'), trailers });
    reply(request, response, JSON.parse(Buffer.from(/plan=([\w-]+)/.exec(url)[1], 'base64url')));
  });
}

const tls = key && { key: readFileSync(key), cert: readFileSync(cert) };
const server =
  mode === 'http2'
    ? require('node:http2')[tls ? 'createSecureServer' : 'createServer']({ ...tls }, serve)
    : require('node:http').createServer({ maxHeaderSize: 2 ** 18, keepAliveTimeout: 60_000 }, serve);

// Echoes each message, and closes with the code that a message asks for.
new WebSocketServer({ server, perMessageDeflate: { threshold: 16 } }).on('connection', (socket) =>
  socket.on('message', (data, binary) => {
    const code = /^close (\d+)$/.exec(data.toString('latin1', 0, 20))?.[1];
    if (code) socket.close(Number(code), 'as asked: é');
    else socket.send(data, { binary });
  }),
);

server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}`));
