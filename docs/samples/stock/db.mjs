// Stands for a database: it tells each caller a number.
import { createServer } from 'node:net';

createServer((socket) => socket.on('error', () => {}).end('12')).listen(process.argv[2], '127.0.0.1');
