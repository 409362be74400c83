// How much CPU time a typed run adds to `tsc`, for a contract of 1,000 operations and a file of 30 tests.
// `npm run bench -- types 100` takes another number of tests.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import ts from 'typescript';
import { emitDeclarations } from '../support/emit-declarations';

const ROOT = path.resolve(__dirname, '../..');
const [OPERATIONS, TESTS, ROUNDS] = [1000, Number(process.argv[2] ?? 30), 3];

const object = (properties: object, ...required: string[]): object => ({
  type: 'object',
  required,
  properties,
});
const json = (schema: object): object => ({ description: '', content: { 'application/json': { schema } } });
const named = (name: string): object => ({ $ref: `#/components/schemas/${name}` });

/** No two operations share a request or a reply, which is the dearest case. */
function contract(): object {
  const text = { type: 'string' };
  const paths = Array.from({ length: OPERATIONS }, (_, n) => {
    const fields = {
      [`name${n}`]: text,
      total: { type: 'number' },
      state: { enum: ['open', 'paid'] },
      address: named('Address'),
      lines: { type: 'array', items: object({ sku: text, [`count${n}`]: { type: 'number' } }, 'sku') },
    };
    const put = {
      operationId: `save${n}`,
      parameters: [
        { name: 'id', in: 'path', required: true, schema: text },
        { name: 'mode', in: 'query', schema: text },
      ],
      requestBody: { required: true, ...json(object(fields, 'total')) },
      responses: { 200: json(object({ id: text, ...fields }, 'id')), 404: json(named('Problem')) },
    };
    return [`/things${n}/{id}`, { put }];
  });
  const schemas = {
    Address: object({ street: text, city: text }),
    Problem: object({ reason: text }, 'reason'),
  };
  return {
    openapi: '3.1.0',
    info: { title: 'Big', version: '1' },
    paths: Object.fromEntries(paths),
    components: { schemas },
  };
}

/** Each test has a stub, a fault, a call and three patterns, of which one names no operation. */
function tests(isTyped: boolean): string {
  const each = Array.from({ length: TESTS }, (_, index) => Math.floor((index * OPERATIONS) / TESTS)).map(
    (n) => `test('${n}', async () => {
      run.mock('big').returnFor('save${n}', new MockResponse().whenReceive({ body: { total: 1 } })
        .replyWith(({ path }) => ({ id: String(path.id), lines: [{ sku: 'a', count${n}: 1 }] })));
      run.edge('*', 'big').on({ operation: 'save${n}', query: { mode: 'slow' } }).delay(1);
      const reply = await run.client${isTyped ? '' : '<RSClient>'}('big')
        .request('save${n}', { path: { id: '7' }, body: { total: 1, name${n}: 'a' } });
      if (reply.status === 200) expect(reply).toMatchItem({ id: '7' });
      expect(run).toHaveMessagesInOrder(
        { to: 'big', operation: 'save${n}', body: { name${n}: /a/ } },
        { from: 'big', operation: 'save${n}', status: 200, body: { lines: [{ sku: 'a' }] } },
      );
      expect(run).not.toHaveMessage({ to: 'big', body: { state: 'paid' } });
    });`,
  );
  return `import { MockResponse, type RSClient } from 'choreo-rehearsal';
    import { useChoreography } from 'choreo-rehearsal/jest';
    const run = useChoreography${isTyped ? "<import('./roles').Roles>" : ''}('big.yaml');
    ${each.join('\n')}`;
}

/** In a process of its own, so that nothing is warm. CPU time, since other work on the machine changes it little. */
function secondsToCheck(file: string, options: ts.CompilerOptions): number {
  const script = `const ts = require('typescript');
    const errors = ts.getPreEmitDiagnostics(ts.createProgram([process.argv[1]], JSON.parse(process.argv[2])));
    if (errors.length > 0) throw new Error(ts.flattenDiagnosticMessageText(errors[0].messageText, '\\n'));
    const { user, system } = process.cpuUsage();
    console.log(String((user + system) / 1e6));`;
  return Number(execFileSync(process.execPath, ['-e', script, file, JSON.stringify(options)], { cwd: ROOT }));
}

function median(values: number[]): number {
  return Number(values.sort((one, other) => one - other)[values.length >> 1]?.toFixed(2));
}

mkdirSync(path.join(ROOT, '.rehearsal'), { recursive: true });
const folder = mkdtempSync(path.join(ROOT, '.rehearsal/types-bench-'));
try {
  const at = (name: string): string => path.join(folder, name);
  writeFileSync(at('big.json'), JSON.stringify(contract()));
  writeFileSync(at('big.yaml'), 'version: 1\nroles:\n  big: { contract: big.json }\n');
  writeFileSync(at('typed.ts'), tests(true));
  writeFileSync(at('untyped.ts'), tests(false));
  execFileSync(process.execPath, ['dist/rehearsal.js', 'types', at('big.yaml'), '--out', at('roles.ts')], {
    cwd: ROOT,
  });
  const options = emitDeclarations(at('declarations'));
  const rounds = Array.from({ length: ROUNDS }, () => ({
    untyped: secondsToCheck(at('untyped.ts'), options),
    typed: secondsToCheck(at('typed.ts'), options),
  }));
  console.log(
    `TypeScript ${ts.version}, ${TESTS} tests; seconds of CPU time, the median of ${ROUNDS} rounds.`,
  );
  console.table({
    untyped: median(rounds.map(({ untyped }) => untyped)),
    typed: median(rounds.map(({ typed }) => typed)),
    added: median(rounds.map(({ untyped, typed }) => typed - untyped)),
  });
} finally {
  rmSync(folder, { recursive: true, force: true });
}
