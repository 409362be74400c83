import { spawn, spawnSync } from 'node:child_process';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { MAIN, projectWith } from './project';

const serving = (module: string): string =>
  JSON.stringify({ version: 1, roles: { shop: {} }, services: { shop: { module, path: '/' } } });

const folder = projectWith({
  'tsconfig.json': '{ "compilerOptions": { "paths": { "@lib/*": ["./lib/*"] } } } // aliases',
  'lib/size.ts': '\ufeffexport enum Size { Small = 1, Large }\r\nexport interface Order { size: Size }\r\n',
  'lib/till.ts': 'export default class Till { constructor(readonly name: string) {} }',
  'lib/greeting.ts': "export const greeting: string = 'hello';",
  'shop.ts': `
    import { createServer } from 'node:http';
    import { Item } from 'choreo-rehearsal';
    import { greeting } from '@lib/greeting';
    import { Order, Size } from './lib/size';
    import Till from './lib/till.js';

    const order: Order = { size: Size.Large };
    export function start(env: Record<string, string>) {
      const text = [greeting, new Till('north').name, Size[order.size], Item === require(${JSON.stringify(MAIN)}).Item].join();
      const server = createServer((_, response) => response.end(text)).listen(Number(env.PORT), '127.0.0.1');
      return () => server.close().closeAllConnections();
    }`,
  'broken.ts': 'export const a = 1;\nexport const = 2;',
  'plain.js': `exports.start = ({ PORT }) => {
    const server = require('http').createServer((_, response) => response.end('plain')).listen(PORT, '127.0.0.1');
    return () => server.close().closeAllConnections();
  };`,
  'shop.json': serving('shop.ts'),
  'bare.json': serving('shop'),
  'broken.json': serving('broken.ts'),
  'plain.json': serving('plain.js'),
});

function script(descriptor: string): string {
  const source = `(async () => {
    const run = await (await require(process.argv[1]).Choreography.load(process.argv[2])).enact();
    const { body } = await run.client('shop').get('/');
    console.log(body.value, Object.keys(require.cache).some((file) => file.includes('jiti')) ? 'compiled' : 'as it is');
    await run.stop();
  })().catch((error) => console.log(error.message))`;
  const { stdout, stderr } = spawnSync(process.execPath, ['-e', source, MAIN, descriptor], { cwd: folder });
  return `${stdout}${stderr}`.trim();
}

test.each([
  ['shop.json', 'hello,north,Large,true compiled'],
  ['bare.json', 'hello,north,Large,true compiled'],
  ['plain.json', 'plain as it is'],
])('a plain Node script enacts %s', (descriptor, printed) => {
  expect(script(descriptor)).toBe(printed);
});

test('a syntax error is named with its place', () => {
  expect(script('broken.json')).toMatch(/it cannot be loaded: .*Unexpected token.*broken\.ts:2:13/);
});

test('rehearsal up starts a TypeScript module', async () => {
  const up = spawn(process.execPath, [
    path.join(MAIN, '../rehearsal.js'),
    'up',
    path.join(folder, 'shop.json'),
  ]);
  try {
    let url = 'none was printed';
    for await (const line of createInterface({ input: up.stderr })) {
      url = /http:\S+/.exec(line)?.[0] ?? url;
      if (url.startsWith('http:')) break;
    }
    expect(await (await fetch(url)).text()).toBe('hello,north,Large,true');
  } finally {
    up.kill('SIGKILL');
  }
});
