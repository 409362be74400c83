import { writeFileSync } from 'node:fs';
import path from 'node:path';
import {
  equality,
  exploreFaults,
  exploreScalability,
  generatedTests,
  GrpcClient,
  GrpcError,
  GrpcMock,
  injectMutant,
  Interceptor,
  messageMutants,
  MockResponse,
  relation,
  Service,
} from 'choreo-rehearsal';
import { useFolder } from '../report/reported-run';
import { afterTest, CATALOGUE, gather, grpcJsServer, type Handlers, type Price } from './client-peers';

const folder = useFolder();

async function shop(handlers: Partial<Handlers> = {}): Promise<{ client: GrpcClient; edge: Interceptor }> {
  const { url: endpoint } = await grpcJsServer(handlers);
  const catalogue = new Service(CATALOGUE, { name: 'catalogue', endpoint });
  const edge = await new Interceptor().intercept().from('shop').to(catalogue);
  const client = new GrpcClient(CATALOGUE, { endpoint: edge.url });
  afterTest(() => client.close().then(() => edge.stop()));
  return { client, edge };
}

describe('a relation', () => {
  let answers = 0;
  const answering = (change: (cents: number) => number): Partial<Handlers> => ({
    Haggle: (call) =>
      void call
        .on('data', ({ cents }: Price) => call.write({ cents: change(cents) }))
        .on('end', () => call.end()),
  });

  test.each([
    ['holds', (cents: number) => cents * 2],
    ['violated', (cents: number) => cents + answers++],
  ])(
    'takes its inputs from the frames of a trace, and compares those of the replies: %s',
    async (verdict, change) => {
      const { client } = await shop(answering(change));
      await gather(client.stream('Haggle', [{ cents: 1 }, { cents: 2 }]));
      const inputs: unknown[] = [];

      const result = await relation({
        name: 'the same offers get the same answers',
        source: client.trace.snapshot(),
        run: (offers) => (inputs.push(offers), client.exchange('Haggle', offers)),
        followUp: (offers) => offers,
        expect: equality(),
      }).check();

      expect(inputs[0]).toEqual([{ cents: 1 }, { cents: 2 }]);
      expect(result.verdict).toBe(verdict);
    },
  );

  test.each([
    ['holds', (cents: number) => cents],
    ['violated', (cents: number) => Math.abs(cents) % 1000],
  ])('may be attached to a method, whose shape gives the inputs: %s', async (verdict, change) => {
    const { client } = await shop(answering(change));
    const mirrored = {
      name: 'each offer is returned',
      operation: 'Haggle',
      followUp: (offer: Price) => [offer, offer],
      expect: (source: { input: Price }, followUp: { output: Price[] }) =>
        followUp.output.length === 2 && followUp.output[1]?.cents === source.input.cents,
    };

    const result = await generatedTests(client, { operations: ['Haggle'], relations: [mirrored] }).check({
      runs: 8,
      seed: 1,
    });

    expect(result.verdict).toBe(verdict);
  });
});

describe('mutants', () => {
  test('strike bodies, statuses and frames', async () => {
    const { client, edge } = await shop();
    const play = async (): Promise<string> => {
      const product = await client.exchange('GetProduct', { id: 7 }).then(({ body }) => body?.value, String);
      return JSON.stringify([product, await gather(client.stream('Haggle', [{ cents: 5 }]))]);
    };
    const usual = await play();
    const mutants = messageMutants(edge).filter(
      ({ operator, message }) => operator !== 'duplicate' || message.isFrame,
    );

    const survivors = [];
    for (const mutant of mutants) {
      const injection = injectMutant(edge, mutant);
      if ((await play()) === usual) survivors.push(mutant.id);
      injection.remove();
    }

    expect(mutants.map(({ id }) => id)).toEqual(
      expect.arrayContaining([
        'shop -> catalogue Catalogue/GetProduct: change id',
        'catalogue -> shop Catalogue/GetProduct response: fault',
        'catalogue -> shop Catalogue/GetProduct response: change availability',
        'shop -> catalogue Catalogue/Haggle frame: change cents',
        'catalogue -> shop Catalogue/Haggle frame: omit',
      ]),
    );
    expect(survivors).toEqual([]);
  });

  test('differ on the wire', async () => {
    const proto = path.join(folder, 'scales.proto');
    writeFileSync(
      proto,
      `syntax = "proto3"; service Scales { rpc Weigh(Weight) returns (Weight); }
       enum Unit { option allow_alias = true; UNIT_A = 0; UNIT_B = 0; }
       message Weight { float grams = 1; Unit unit = 2; }`,
    );
    await using mock = await new GrpcMock('scales', proto).start();
    mock.returnFor('Weigh', new MockResponse().replyWith({}));
    await using edge = await new Interceptor().intercept().from('shop').to(mock);
    await using client = new GrpcClient(proto, { endpoint: edge.url });
    const weigh = () => client.request('Weigh', { grams: 2 ** 30 });
    await weigh();
    const changes = messageMutants(edge).filter(({ id }) => id.includes('Weigh: change'));

    for (const mutant of changes) injectMutant(edge, mutant);
    await weigh();

    expect(changes.map(({ fields }) => fields)).toEqual([['grams']]);
    const [first, second] = mock.trace.filter({ operation: 'Weigh' });
    expect(second?.raw).not.toEqual(first?.raw);
  });
});

test.each([
  ['fail', 'holds'],
  ['lose-reply', 'violated'],
  ['duplicate', 'violated'],
  ['delay', 'holds'],
] as const)('exploration finds what a retry does under %s: %s', async (fault, verdict) => {
  let restocked = 0;
  const { client, edge } = await shop({
    Restock: (call, done) => void call.on('data', () => restocked++).on('end', () => done(null, {})),
  });
  const restock = () => client.request('Restock', [{ id: 1 }]);
  const isFinal = (error: unknown): boolean => error instanceof GrpcError && error.code !== 'UNAVAILABLE';

  const result = await exploreFaults({
    observe: edge,
    prepare: () => (restocked = 0),
    scenario: () => restock().catch((error: unknown) => isFinal(error) || restock()),
    invariant: () => restocked === 1,
    faults: [fault],
    maxFaults: 1,
    delay: 20,
    settle: { quietFor: 0 },
  });

  expect([result.verdict, result.runs > 1]).toEqual([verdict, true]);
});

test('a scalability test counts a status other than OK as an error', async () => {
  const { client } = await shop();

  const { steps } = await exploreScalability({ steps: 2, scale: [{ initial: 202 }] }, (id: number) =>
    client.multipleRequest('GetProduct', { id }, 100, { duration: 100, warmUp: 0 }),
  );

  expect(steps.map(({ errorRate }) => errorRate)).toEqual([0, 1]);
});
