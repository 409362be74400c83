import http from 'node:http';
import { runContender } from '../contender';
import { listen } from '../listen';

runContender(async ({ replyXml }) => {
  const body = Buffer.from(replyXml);
  const headers = { 'content-type': 'text/xml; charset=utf-8', 'content-length': body.length };
  const server = http.createServer((incoming, outgoing) =>
    incoming.resume().on('end', () => outgoing.writeHead(200, headers).end(body)),
  );
  return { url: await listen(server) };
});
