const { once } = require('node:events');
const { createServer } = require('node:http');
const { json } = require('node:stream/consumers');

/** Answers JSON with JSON, and gives the function that stops it. */
module.exports = async function serve(port, answer) {
  const server = createServer(async (request, response) => {
    try {
      const body = JSON.stringify(await answer(await json(request)));
      response.writeHead(200, { 'content-type': 'application/json' }).end(body);
    } catch {
      response.writeHead(502).end();
    }
  });
  await once(server.listen(Number(port), '127.0.0.1'), 'listening');
  return () => server.close().closeAllConnections();
};
