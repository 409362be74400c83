import { readFileSync } from 'node:fs';
import http from 'node:http';
import * as soap from 'soap';
import { runContender } from '../contender';
import { listen } from '../listen';
import { STORE } from '../workload';

runContender(async ({ reply }) => {
  const server = http.createServer();
  const url = await listen(server);
  const services = { Store: { Soap11: { order: () => reply } } };
  await new Promise((resolve) =>
    soap.listen(server, '/store', services, readFileSync(STORE, 'utf8'), resolve),
  );
  return { url };
});
