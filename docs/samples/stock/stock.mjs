import { createServer } from 'node:http';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';

createServer((_request, response) =>
  text(connect(process.env.DB_PORT, process.env.DB_HOST)).then(
    (count) => response.end(count),
    () => response.writeHead(503).end(),
  ),
).listen(process.env.PORT, '127.0.0.1');
