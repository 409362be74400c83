import http from 'node:http';
import { createProxyServer } from 'http-proxy-3';
import { runContender } from '../contender';
import { listen } from '../listen';

runContender(async (_, endpoint) => {
  const proxy = createProxyServer({
    target: new URL(endpoint).origin,
    agent: new http.Agent({ keepAlive: true }),
  });
  return { url: await listen(http.createServer((incoming, outgoing) => proxy.web(incoming, outgoing))) };
});
