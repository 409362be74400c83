import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { ROOT } from '../cli/rehearsal';

function tool(script, args, options) {
  return spawnSync(process.execPath, [path.join(ROOT, 'node_modules', script), ...args], {
    encoding: 'utf8',
    ...options,
  });
}

const REFUSED = [
  "import { Run } from '@rehearsal/choreography';",
  "import { loadWsdl } from '@rehearsal/wsdl';",
  "import { Trace } from '../../../model/core/src/index';",
  "contract.protocol === 'soap';",
  'contract?.protocol !== other.protocol;',
  'switch (protocol) {}',
  "['rest'].includes(kind);",
  'operation.method === undefined;',
  'method !== undefined;',
  'message.soapHeaders;',
  'error instanceof SoapFault;',
];
const ALLOWED = [
  "import { Item } from '@rehearsal/core';",
  "url.protocol === 'https:';",
  "method === 'GET';",
];

test('an actor may neither import from above nor ask for the protocol', () => {
  const lines = [...REFUSED, ...ALLOWED];
  const file = 'packages/actors/interceptor/src/index.ts';
  const { stdout } = tool('eslint/bin/eslint.js', ['--format=json', '--stdin', `--stdin-filename=${file}`], {
    cwd: ROOT,
    input: lines.join('\n'),
  });
  const refusals = JSON.parse(stdout)[0].messages.filter(({ ruleId }) => ruleId.startsWith('no-restricted'));

  expect([...new Set(refusals.map(({ line }) => lines[line - 1]))]).toEqual(REFUSED);
}, 180_000);

test('files may not import each other, even for a type', () => {
  const cwd = mkdtempSync(path.join(tmpdir(), 'cycle-'));
  const source = path.join(cwd, 'packages/model/core/src');
  mkdirSync(source, { recursive: true });
  writeFileSync(path.join(source, 'hen.ts'), "import { Egg } from './egg';\nexport class Hen extends Egg {}");
  writeFileSync(
    path.join(source, 'egg.ts'),
    "import type { Hen } from './hen';\nexport class Egg { of?: Hen }",
  );
  const args = ['--config', path.join(ROOT, '.dependency-cruiser.mjs'), 'packages'];
  const { status, stdout } = tool('dependency-cruiser/bin/dependency-cruise.mjs', args, { cwd });
  rmSync(cwd, { recursive: true });

  expect(stdout).toMatch(/no-cycle.*(hen|egg)\.ts/);
  expect(status).not.toBe(0);
});
