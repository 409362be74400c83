import fc from 'fast-check';

// Text stands for bytes throughout: one character for each, as in Latin-1.
const utf8 = (text) => Buffer.from(text).toString('latin1');

const value = fc.oneof(
  { weight: 6, arbitrary: fc.stringMatching(/^[!-~]([ -~]{0,16}[!-~])?$/) },
  {
    weight: 2,
    arbitrary: fc.constantFrom(utf8('attachment; filename="報告.pdf"'), 'caf\xe9', 'a\tb', 'a, b'),
  },
);

const header = (...names) => fc.tuple(fc.constantFrom(...names), value);
const SHARED_NAMES = ['X-One', 'x-one', 'X-TWO', 'x_three', '123', 'Content-Disposition', 'Via'];
const trailers = fc.uniqueArray(header('X-Sum', 'grpc-status', 'Server-Timing'), {
  maxLength: 2,
  selector: ([name]) => name,
});

const rarely = fc.nat(7).map((number) => number === 7);

const body = {
  piece: fc.oneof(
    fc.uint8Array({ maxLength: 40 }).map((bytes) => Buffer.from(bytes).toString('latin1')),
    fc.constantFrom(
      '{"id": 1.0}',
      '<a>\r\n</a>',
      utf8('id: 1\r\ndata: é\r\ndata: 2\r\n\r\n: idle\n\n'),
      'data: x',
    ),
  ),
  times: fc.constantFrom(1, 1, 1, 0, 3, 500, 6000),
};

const contentType = fc
  .constantFrom('application/json', 'text/xml; charset=latin1', 'text/event-stream', 'image/png')
  .map((type) => ['Content-Type', type]);

/** What a server is to reply. */
const plan = fc.record({
  status: fc.constantFrom(200, 200, 201, 202, 204, 299, 301, 304, 307, 400, 401, 404, 407, 500, 503),
  reason: fc.constantFrom('OK', 'Very well', '', 'D\xe9j\xe0 vu'),
  headers: fc
    .tuple(
      contentType,
      fc.array(header(...SHARED_NAMES, 'Set-Cookie', 'WWW-Authenticate', 'Content-Encoding'), {
        maxLength: 5,
      }),
    )
    .map(([type, others]) => [...others, type]),
  hints: rarely,
  framing: fc.constantFrom('length', 'length', 'chunked', 'chunked', 'close'),
  ...body,
  trailers,
  isCut: rarely,
});

const PATHS = [
  '/',
  '/a/b',
  '//a//b/',
  '/a/../b',
  '/%2e%2E/%2F',
  '/caf%C3%A9',
  '/a;v=1',
  '/%zz',
  '/a\\b',
  '/{x}|^',
];

/**
 * @param paths Each ends where a query's next parameter may begin.
 * @param hints False for nginx, which takes a 103 from the server behind it for the final reply, with or without us.
 */
export function requests(
  paths = PATHS.flatMap((path) => [`${path}?`, `${path}?a=1&a=%20+"&&`]),
  hints = true,
) {
  return fc
    .record({
      method: fc.constantFrom(
        'GET',
        'GET',
        'POST',
        'POST',
        'PUT',
        'HEAD',
        'DELETE',
        'PATCH',
        'OPTIONS',
        'PROPFIND',
      ),
      path: fc.constantFrom(...paths),
      headers: fc.array(
        fc.oneof(
          { weight: 12, arbitrary: header(...SHARED_NAMES, 'Cookie', 'Authorization', 'X-Forwarded-For') },
          { weight: 2, arbitrary: contentType },
          fc.constant(['X-Empty', '']),
          fc.constant(['X-Ticket', 'A'.repeat(30_000)]),
          fc.constantFrom(['Range', 'bytes=2-5'], ['Range', 'bytes=0-0,3-'], ['If-None-Match', '*']),
          fc.constantFrom(['Accept-Encoding', 'gzip'], ['TE', 'trailers']),
        ),
        { maxLength: 6 },
      ),
      framing: fc.constantFrom('none', 'none', 'length', 'length', 'chunked'),
      ...body,
      trailers,
      expectsContinue: rarely,
      // It keeps its connection, asks to close it, or speaks HTTP/1.0.
      manner: fc.constantFrom('keep', 'keep', 'keep', 'keep', 'keep', 'close', 'old'),
      plan: plan.map((drawn) => ({ ...drawn, hints: hints && drawn.hints })),
    })
    .map(({ path, plan, piece, times, ...request }) => ({
      ...request,
      target: `${path}plan=${Buffer.from(JSON.stringify(plan)).toString('base64url')}`,
      content: { piece, times },
      [fc.toStringMethod]: () =>
        JSON.stringify({ path, ...request, piece, times, plan }).replace(/A{999,}/g, 'A…'),
    }));
}

/** Two callers, each with a connection of its own, take turns in any order. */
export function conversations(request) {
  return fc.array(fc.record({ caller: fc.nat(1), request }), { minLength: 1, maxLength: 4 });
}

export function bytesOf({ piece, times }) {
  return Buffer.from(piece.repeat(times), 'latin1');
}
