const { once } = require('node:events');
const { createServer } = require('node:http');
const { text } = require('node:stream/consumers');

/** Serves `answer(method, url, body)`, which gives a status and a body. Resolves to the function that stops it. */
module.exports = async function serve(port, answer) {
  const server = createServer(async (request, response) => {
    try {
      const input = JSON.parse((await text(request)) || '{}');
      const [status, body] = await answer(request.method, request.url, input);
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    } catch {
      response.writeHead(502).end();
    }
  });
  await once(server.listen(Number(port), '127.0.0.1'), 'listening');
  return () => server.close().closeAllConnections();
};
