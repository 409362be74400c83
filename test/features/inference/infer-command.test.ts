import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { rehearsal, ROOT, type Ended } from '../cli/rehearsal';
import { runJest } from '../../support/run-jest';
import { passesUnder } from '../../support/run-other-runner';

const QUICK = ['--generations', '8', '--population', '100'];
const SAVED = path.join(ROOT, 'test/features/stored-formats/fixtures/pairs-1.jsonl');
const folders: string[] = [];

/** A copy of the sample shop inside the package, so that a test there finds it. */
function copyOfShop(): (...names: string[]) => string {
  mkdirSync(path.join(ROOT, '.rehearsal'), { recursive: true });
  const folder = mkdtempSync(path.join(ROOT, '.rehearsal/infer-'));
  folders.push(folder);
  cpSync(path.join(ROOT, 'docs/samples/quotes'), folder, { recursive: true });
  return (...names) => path.join(folder, ...names);
}

function edit(from: string, old: string, replacement: string, to = from): void {
  const text = readFileSync(from, 'utf8');
  expect(text).toContain(old);
  writeFileSync(to, text.replace(old, replacement));
}

function infer(inShop: (name: string) => string, ...args: string[]): Promise<Ended> {
  const files = ['--pairs', inShop('pairs.jsonl'), '--out', inShop('tests/inferred.test.js')];
  return rehearsal(['infer', inShop('quotes.yaml'), ...files, ...QUICK, ...args]);
}

afterAll(() => folders.forEach((folder) => rmSync(folder, { recursive: true, force: true })));

test('the file that it writes is green on the system, and red on a mutant; the saved pairs give it again', async () => {
  const inShop = copyOfShop();

  const inferred = await infer(
    inShop,
    'quote',
    '--transform',
    'shift:body.price,1',
    '--cases',
    '50',
    '--faulty-cases',
    '20',
  );

  expect(inferred).toMatchObject({ code: 0 });
  expect(inferred.stdout).toMatch(/False positives: 0 of \d+ fresh pairs/);
  expect(inferred.stdout).toMatch(/kills:[^]*shop -> post POST \/postage: change parcels/);
  expect([...new Set((await runJest(inShop('tests'))).map(({ status }) => status))]).toEqual(['passed']);

  for (const runner of ['vitest', 'node:test'] as const) {
    const out = inShop(runner.replace(':', '-'), 'inferred.test.js');
    await rehearsal(['infer', inShop('pairs.jsonl'), '--out', out, '--runner', runner, ...QUICK]);
    expect(passesUnder(runner, out)).toBeGreaterThan(0);
  }

  edit(inShop('shop.cjs'), 'parcels: quantity', 'parcels: quantity + 1');
  const failed = (await runJest(inShop('tests'))).filter(({ status }) => status === 'failed');
  expect(failed[0]?.failure).toMatch(/Expected followUp\.output.* is false/);

  rmSync(inShop('shop.cjs'));
  await rehearsal(['infer', inShop('pairs.jsonl'), '--out', inShop('tests/again.js'), ...QUICK]);
  expect(readFileSync(inShop('tests/again.js'), 'utf8')).toBe(
    readFileSync(inShop('tests/inferred.test.js'), 'utf8'),
  );
}, 180_000);

test('a faulty build, a scenario with features, and an output that is only noise', async () => {
  const inShop = copyOfShop();
  edit(inShop('shop.cjs'), "currency: 'EUR'", 'at: performance.now()');
  edit(inShop('shop.cjs'), 'quantity * price', '(quantity - 1) * price', inShop('faulty.cjs'));
  edit(inShop('quotes.yaml'), 'shop.cjs', 'faulty.cjs', inShop('faulty.yaml'));
  const name = 'the customer\'s `${price}` "rise"\n';
  writeFileSync(
    inShop('scenario.cjs'),
    `exports.transformations = { ${JSON.stringify(name)}: ({ body }) => ({ body: { ...body, price: 1 + (body.price % 500) } }) };
     exports.features = { input: { goods: ({ body }) => body.quantity * body.price } };`,
  );
  const given = ['--scenario', inShop('scenario.cjs'), '--faulty', inShop('faulty.yaml')];

  const { stdout, stderr } = await infer(
    inShop,
    'shop.quote',
    ...given,
    '--cases',
    '60',
    '--faulty-cases',
    '40',
    '--json',
  );

  expect(stderr).toContain('vary from run to run by more than the margin: at\n');
  expect(JSON.parse(stdout)).toMatchObject({
    relations: [{ transformation: name, falsePositives: 0, kills: [inShop('faulty.yaml')] }],
    survivors: [],
  });
  expect(readFileSync(inShop('pairs.jsonl'), 'utf8')).toContain('"goods":');
  expect(await runJest(inShop('tests'))).toMatchObject([{ status: 'passed' }]);
}, 180_000);

test('without a transformation it tries the templates, and says so if no fault changed a number', async () => {
  const inShop = copyOfShop();

  const { code, stderr } = await infer(
    inShop,
    'quote',
    '--faulty',
    inShop('quotes.yaml'),
    '--cases',
    '30',
    '--faulty-cases',
    '2',
  );

  expect(stderr).toContain(
    'Trying shift:body.quantity,1  scale:body.quantity,2  shift:body.price,1  scale:body.price,2  swap:',
  );
  expect(stderr).toContain('There are no incorrect pairs');
  expect(code).toBe(2);
});

test('a relation that raises a false alarm on fresh inputs is dropped, and nothing is written', async () => {
  const inShop = copyOfShop();
  const [header] = readFileSync(SAVED, 'utf8').split('\n');
  const pair = (index: number, rise: number, fault?: object): string =>
    JSON.stringify({
      ...{ case: index, transformation: 'flip:a', correct: !fault, ...fault },
      source: { input: {}, output: { total: index } },
      followUp: { input: {}, output: { total: index + rise } },
    });
  const search = async (lastRise: number): Promise<Ended> => {
    const lines = Array.from({ length: 40 }, (_, index) => [
      pair(index, 0),
      pair(index, 5, { mutant: 'more', changed: ['total'] }),
    ]);
    writeFileSync(inShop('pairs.jsonl'), [header, ...lines.flat(), pair(41, lastRise)].join('\n'));
    return await rehearsal(['infer', inShop('pairs.jsonl'), '--out', inShop(`${lastRise}.js`), ...QUICK]);
  };

  const [sound, alarming] = [await search(0), await search(900)];

  expect(sound.stdout).toContain('followUp.output.total == source.output.total\n');
  expect(alarming.stdout).toMatch(/^No relation was found\.[^]*Dropped: [1-9]\d* for a false alarm/);
  expect([alarming.code, existsSync(inShop('900.js'))]).toEqual([1, false]);
});

test.each([
  [['qoute'], 'No role has the operation "qoute". Did you mean "quote"?'],
  [['quote', '--transform', 'shift:body.price'], 'Write the transformation as shift:PATH,AMOUNT'],
  [
    ['quote', '--transform', 'shift:body.prize,1', '--cases', '5'],
    /"body.prize" is not a number[^]*Too few pairs/,
  ],
  [['quote', '--pairs', 'docs/samples/quotes/quotes.yaml'], 'ends in .jsonl'],
  [['quote', '--out', 'test/features/inference/planted.ts'], 'planted.ts: it exists already'],
])('%j is refused', async (args, message) => {
  const { code, stderr } = await rehearsal(['infer', 'docs/samples/quotes/quotes.yaml', ...args]);

  expect(stderr).toMatch(message);
  expect(code).toBe(2);
});
