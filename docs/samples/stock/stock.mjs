import { createServer } from 'node:http';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';

createServer((request, response) => {
  const db = connect(process.env.DB_PORT, process.env.DB_HOST);
  db.write(request.method === 'POST' ? 'insert' : 'select');
  text(db).then(
    (count) => response.writeHead(200, { 'content-type': 'application/json' }).end(count),
    () => response.writeHead(503).end(),
  );
}).listen(process.env.PORT, '127.0.0.1');
