import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import {
  analyseRules,
  eventually,
  exploreFaults,
  generatedTests,
  inferRelation,
  Interceptor,
  loadModel,
  MockResponse,
  MutationResult,
  never,
  relation,
  RSClient,
  RSMock,
  Trace,
  WSClient,
  WSMock,
  type Result,
} from 'choreo-rehearsal';
import { around, explore } from '../scalability/synthetic';

const folder = mkdtempSync(path.join(tmpdir(), 'results-'));
afterAll(() => rmSync(folder, { recursive: true }));

const ORDER = { from: 'Buyer', to: 'Shop', operation: 'order' };
const [ordered, unordered] = [eventually({ operation: 'order' }), never({ operation: 'order' })];
const orders = () => loadModel('test/features/choreography/fixtures/orders.bpmn');

async function conformance(isGood: boolean) {
  const model = await orders();
  return model.check(isGood ? model.sample() : Trace.from([ORDER, ORDER]));
}

async function coverage(isGood: boolean) {
  const model = await orders();
  for (let seed = 0; isGood && seed < 20; seed++) model.check(model.sample({ seed }));
  return model.coverage();
}

function analysis(isGood: boolean) {
  return analyseRules(isGood ? [ordered] : [ordered, unordered]);
}

async function generated(isGood: boolean) {
  await using store = await new WSMock('store', 'docs/samples/store.wsdl', { fallback: 'sample' }).start();
  if (!isGood) store.returnFor('getPrice', new MockResponse().dropConnection());
  return await generatedTests(new WSClient(store.wsdlUrl), { operations: ['getPrice'] }).check({
    runs: 2,
    maxShrinks: 0,
  });
}

async function exploration(isGood: boolean) {
  await using store = await new WSMock('store', 'docs/samples/store.wsdl', { fallback: 'sample' }).start();
  await using interceptor = await new Interceptor().intercept().from('shop').to(store);
  const client = new WSClient(interceptor.wsdlUrl);
  const scenario = () => client.request('getPrice', 'tea');
  return await exploreFaults({ observe: interceptor, faults: ['fail'], scenario, invariant: () => isGood });
}

function mutation(isGood: boolean) {
  const stored = JSON.parse(readFileSync('test/features/report/fixtures/mutation.json', 'utf8'));
  for (const mutant of stored.mutants) mutant.status = isGood ? 'killed' : 'survived';
  writeFileSync(path.join(folder, 'mutation.json'), JSON.stringify(stored));
  return MutationResult.load(path.join(folder, 'mutation.json'));
}

async function load(isGood: boolean) {
  await using shop = await new RSMock('shop').start();
  shop.returnFor('GET /', new MockResponse().replyWith({}).withStatus(isGood ? 200 : 500));
  const client = new RSClient({ endpoint: shop.url });
  return await client.multipleRequest('GET /', {}, 20, { duration: 200, warmUp: 0, dropAfter: 30_000 });
}

function inference(isGood: boolean) {
  const pairs = Array.from({ length: 60 }, (_, index) => ({
    source: { input: { lifts: 2 }, output: { wait: 10 + index } },
    followUp: { input: { lifts: 3 }, output: { wait: isGood ? 8 + index + (index % 4) : 10 + index } },
    correct: index % 4 < 3,
  }));
  return inferRelation({ pairs, output: 'wait', operator: '<=', generations: 3, populationSize: 50 });
}

const KINDS: [string, good: string, bad: string, (isGood: boolean) => Result | Promise<Result>][] = [
  ['a model', 'conforms', 'deviates', conformance],
  [
    'one conversation',
    'conforms',
    'deviates',
    async (isGood) => (await conformance(isGood)).conversations[0]!,
  ],
  ['coverage', 'covered', 'partial', coverage],
  ['a rule', 'satisfied', 'violated', (isGood) => (isGood ? ordered : unordered).check(Trace.from([ORDER]))],
  [
    'a rule on two executions',
    'satisfied',
    'violated',
    (isGood) => (isGood ? ordered : unordered).checkExecutions(Trace.from([ORDER]), Trace.from([])),
  ],
  ['satisfiable()', 'holds', 'violated', (isGood) => analysis(isGood).satisfiable()],
  ['triggerable()', 'holds', 'violated', (isGood) => analysis(isGood).triggerable()],
  ['triggerable() for one rule', 'holds', 'violated', (isGood) => analysis(isGood).triggerable().rules[0]!],
  ['refines()', 'holds', 'violated', (isGood) => analysis(true).refines(isGood ? ordered : unordered)],
  [
    'controllable()',
    'holds',
    'violated',
    (isGood) => analysis(isGood).controllable({ environment: { operation: 'pay' } }),
  ],
  [
    'a relation',
    'holds',
    'violated',
    (isGood) =>
      relation({
        name: 'grows',
        source: [1],
        followUp: (input) => input + 1,
        run: (input) => input,
        expect: () => isGood,
      }).check(),
  ],
  ['generated tests', 'holds', 'violated', generated],
  ['exploreFaults()', 'holds', 'violated', exploration],
  ['mutation', 'killed', 'survived', mutation],
  [
    'scalability',
    'scales',
    'degrades',
    (isGood) => explore([10, 10, isGood ? 10 : 30].map((level) => around(level))),
  ],
  ['a load', 'succeeded', 'failed', load],
  ['inference', 'found', 'none', inference],
];

test.each(KINDS)(
  'the result of %s passes as "%s", fails as "%s", and says why',
  async (_kind, good, bad, make) => {
    const results = [await make(true), await make(false)];

    expect(results.map(({ passed, verdict }) => [passed, verdict])).toEqual([
      [true, good],
      [false, bad],
    ]);
    expect(results.map(String)).toEqual(results.map(({ message }) => message));
    expect(results[0]!.message).not.toBe(results[1]!.message);
  },
);

test('a rule that is satisfied by a file that was cut off has not passed', async () => {
  const file = path.join(folder, 'cut.jsonl');
  await Trace.from([ORDER]).save(file);
  writeFileSync(file, readFileSync(file, 'utf8').replace('{"end":true}', ''));

  expect(ordered.check(await Trace.load(file))).toMatchObject({ verdict: 'satisfied', passed: false });
});

test('the JSON of a result has only its facts', () => {
  expect(Object.keys(JSON.parse(JSON.stringify(ordered.check(Trace.from([ORDER])))))).toEqual([
    'rule',
    'verdict',
    'message',
  ]);
});
