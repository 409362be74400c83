// Stands in for PostgreSQL, so that the manual's sample needs only Node. It keeps one number.
// `node db.mjs PORT` is the server, and `node db.mjs PORT truncate` a client that empties it.
import { connect, createServer } from 'node:net';

const [port, statement] = process.argv.slice(2);
let count = 0;

function serve(socket) {
  socket.on('error', () => {});
  socket.once('data', (data) => {
    if (String(data) === 'insert') count++;
    if (String(data) === 'truncate') count = 0;
    socket.end(String(count));
  });
}

if (statement) connect(port, '127.0.0.1').resume().write(statement);
else createServer(serve).listen(port, '127.0.0.1');
