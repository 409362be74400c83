import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { PYTHON, scratchFolder, serve } from '../interop/programs';

const folder = scratchFolder();
const source = (name) => path.join(__dirname, 'servers', name);
const keyFiles = ['key.pem', 'cert.pem'].map((name) => path.join(folder, name));

execFileSync(
  'openssl',
  [
    ...'req -x509 -newkey rsa:2048 -nodes -subj /CN=peer -addext subjectAltName=IP:127.0.0.1'.split(' '),
    ...['-keyout', keyFiles[0], '-out', keyFiles[1]],
  ],
  { stdio: 'pipe' },
);
export const TLS = { key: readFileSync(keyFiles[0], 'utf8'), cert: readFileSync(keyFiles[1], 'utf8') };

const secured = (server) => ({ ...server, url: server.url.replace('http:', 'https:') });

export const node = (mode = 'http1') => serve(process.execPath, [source('node-server.cjs'), mode]);
export const secureNode = async () =>
  secured(await serve(process.execPath, [source('node-server.cjs'), 'http2', ...keyFiles]));
export const python = () => serve(PYTHON, [source('python_server.py')]);

export function go(...args) {
  const program = path.join(folder, 'go-server');
  const env = { ...process.env, GOTOOLCHAIN: 'local', GOPROXY: 'off', GOTELEMETRY: 'off', CGO_ENABLED: '0' };
  execFileSync('go', ['build', '-o', program, source('go-server.go')], { env });
  return serve(program, args);
}
export const secureGo = async () => secured(await go(...keyFiles));

async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

async function isListening(port) {
  const socket = connect(port, '127.0.0.1');
  return once(socket, 'connect').then(
    () => Boolean(socket.destroy()),
    () => false,
  );
}

export const NGINX_PATHS = [
  '/files/a.txt?',
  '/files/folder?',
  '/files/none?',
  '/moved?',
  '/a/../b?',
  '/%zz?',
  '/b?',
];

/** Serves files and redirects itself, and passes the rest to a Node server. */
export async function nginx(protocol = '') {
  const [behind, port] = [await node(), await freePort()];
  const home = path.join(folder, `nginx-${port}`);
  mkdirSync(path.join(home, 'files/folder'), { recursive: true });
  writeFileSync(path.join(home, 'files/a.txt'), 'A line of text.\n'.repeat(9000));
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (kind) => `${kind}_temp_path ${kind};`,
  );
  writeFileSync(
    path.join(home, 'nginx.conf'),
    `daemon off; master_process off; pid nginx.pid; events {}
    http {
      access_log off; ${temporary.join(' ')} large_client_header_buffers 8 64k; gzip on; gzip_types text/plain;
      map $http_upgrade $upgrading { default upgrade; '' close; }
      server {
        listen 127.0.0.1:${port} ${protocol};
        location /files/ { root .; }
        location /moved { return 308 /files/a.txt; }
        location / {
          proxy_pass ${behind.url}; proxy_http_version 1.1; proxy_set_header Host $http_host;
          proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection $upgrading;
        }
      }
    }`,
  );
  const env = { PATH: `${process.env.PATH}:/usr/sbin` };
  const child = spawn('nginx', ['-p', home, '-c', 'nginx.conf', '-e', 'error.log'], {
    env,
    stdio: 'inherit',
  });
  await once(child, 'spawn');
  while (!(await isListening(port))) {
    if (child.exitCode !== null) throw new Error('nginx ended before it listened.');
    await setTimeout(20);
  }
  return {
    url: `http://127.0.0.1:${port}`,
    stop: () => Promise.all([behind.stop(), child.kill() && once(child, 'close')]),
  };
}
