import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { ROOT, runNode } from '../report/reported-run';
import { draft } from './init-draft';
import { useProjects } from './read-cases';

const write = useProjects();

test('the drafted tests pass from source, and fail for a service that is not well', async () => {
  const server = (handler: string): string =>
    `require('node:http').createServer(${handler}).listen(process.env.PORT, '127.0.0.1');`;
  const folder = write({
    'compose.yaml': `services:
  shop: { build: shop, depends_on: [stock], healthcheck: { test: curl -f localhost:8080/up } }
  stock: { build: stock }`,
    'shop/Dockerfile': 'FROM node\nCMD ["node", "main.js"]',
    'shop/main.js': server("(request, reply) => reply.writeHead(request.url === '/up' ? 200 : 404).end()"),
    'stock/Dockerfile': 'FROM node\nEXPOSE 3000\nCMD node main.js',
    'stock/main.js': server('(_, reply) => reply.writeHead(404).end()'),
  });
  mkdirSync(path.join(folder, 'node_modules'));
  symlinkSync(ROOT, path.join(folder, 'node_modules/choreo-rehearsal'), 'junction');
  const { text } = await draft(folder);
  // With no "port", each is told a free one.
  writeFileSync(
    path.join(folder, 'choreography.yaml'),
    text.replace(/# (command|cwd):/g, '$1:').replace(/^ +port:.*/gm, ''),
  );
  const jest = async (): Promise<string> =>
    (await runNode([path.join(ROOT, 'node_modules/jest/bin/jest.js'), '--transform={}'], folder)).stderr;

  expect(await jest()).toMatch(/Tests: +1 todo, 3 passed/);

  writeFileSync(path.join(folder, 'stock/main.js'), server('(request) => request.destroy()'));
  expect(await jest()).toMatch(/● stock answers[^]*Tests: +1 failed, 1 todo, 2 passed/);

  writeFileSync(path.join(folder, 'stock/main.js'), server('(_, reply) => reply.writeHead(500).end()'));
  expect(await jest()).toMatch(/● stock answers[^]*Tests: +1 failed, 1 todo, 2 passed/);
});
