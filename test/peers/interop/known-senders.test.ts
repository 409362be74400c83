import path from 'node:path';
import { Service, type RSClient } from 'choreo-rehearsal';
import { freePort } from '@rehearsal/deployers';
import { choreographyOf, relay } from '../../features/choreography/relays';

const PYTHON = `
import http.server, os, urllib.request
class Visit(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        urllib.request.urlopen(self.path.split('?', 1)[1]).read()
        self.send_response(200)
        self.end_headers()
http.server.HTTPServer(('127.0.0.1', int(os.environ['PORT'])), Visit).serve_forever()`;

test('Java on a fixed port, and Python under a shell, are named at an advertised address', async () => {
  const port = await freePort();
  const java = ['java', path.join(__dirname, 'fixtures/FixedPortShop.java'), String(port)];
  await using run = await choreographyOf(
    ['market', 'java', 'python'],
    [
      relay('market', { env: { ADVERTISED: '${intercepted.url}' } }),
      new Service({ name: 'java', command: java, port }),
      new Service({ name: 'python', command: ['sh', '-c', 'python3 -c "$0"; true', PYTHON], path: '/' }),
    ],
  ).enact();

  for (const name of ['java', 'python'])
    await run.client<RSClient>(name).get(`/?${new URL(run.url('market')).origin}/count`);

  expect(run.service('java').origin).toBe(`http://127.0.0.1:${port}`);
  expect(run.trace.filter({ to: 'market' }).messages.map(({ from }) => from)).toEqual(['java', 'python']);
});

test('two services that the system lets listen on one port are refused', async () => {
  const port = await freePort();
  const source = `import socket, time; held = socket.create_server(('127.0.0.1', ${port}), reuse_port=True); time.sleep(60)`;
  // Isolated, Python reads no preload.
  const services = ['a', 'b'].map(
    (name) => new Service({ name, port, command: ['python3', '-I', '-c', source] }),
  );

  await expect(choreographyOf(['a', 'b'], services).enact()).rejects.toThrow(
    `cannot be told from another listener. Its port ${port} is taken by the service`,
  );
});
