import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import {
  Choreography,
  loadContract,
  loadModel,
  loadRules,
  toMermaid,
  Trace,
  WSClient,
  WSMock,
  type Contract,
} from 'choreo-rehearsal';
import { send } from '../../../support/soap-rig';
import type { Reader } from '../fuzz';
import { mutateJsonLines, mutateYaml } from '../mutations/mutate-data';
import { mutateXml } from '../mutations/mutate-xml';
import type { Mutation } from '../mutations/mutation';
import { useTrace } from './use-trace';

const ROOT = path.resolve(__dirname, '../../../..');

/** A file to spoil, and then those that must lie beside it. */
type Sample = string | readonly string[];

function fileReader(
  samples: readonly Sample[],
  mutate: Mutation,
  read: (file: string) => Promise<readonly string[] | void>,
): () => Promise<Reader> {
  return () => {
    const folder = mkdtempSync(path.join(tmpdir(), 'rehearsal-fuzz-'));
    const copyOf = (file: string): string => path.join(folder, path.basename(file));
    return Promise.resolve({
      draw(random) {
        const [spoilt = '', ...others] = [random.pick(samples)].flat();
        const input = mutate(readFileSync(path.join(ROOT, spoilt)), random);
        writeFileSync(copyOf(spoilt), input);
        for (const file of others) copyFileSync(path.join(ROOT, file), copyOf(file));
        return { input, read: async () => (await read(copyOf(spoilt))) ?? [] };
      },
      [Symbol.asyncDispose]: () => Promise.resolve(rmSync(folder, { recursive: true })),
    });
  };
}

/** Parts of a contract are compiled only when they are first used. */
async function useContract(file: string): Promise<Contract> {
  const contract = await loadContract(file);
  for (const operation of contract.operations) {
    for (const direction of operation.oneWay ? (['request'] as const) : (['request', 'response'] as const)) {
      operation.validate(direction, operation.sample(direction));
      operation.validate(direction, { unheardOf: [null] });
    }
  }
  return contract;
}

/** Bindings and addresses come into play only when it is served. */
async function serveWsdl(file: string): Promise<string[]> {
  const contract = await useContract(file.replace(/\.xsd$/, '.wsdl'));
  await using mock = await new WSMock('fuzzed', contract, { fallback: 'sample' }).start();
  await using client = new WSClient(contract, { endpoint: mock.url, timeout: 30_000 });
  for (const operation of contract.operations)
    await client.exchange(operation.name, operation.sample('request'));
  await send(mock.wsdlUrl);
  return [mock.trace, client.trace].flatMap(useTrace);
}

const LIBRARY = ['test/features/soap/fixtures/library.xsd', 'test/features/soap/fixtures/library.wsdl'];

export const wsdl = fileReader(
  [
    ...['docs/samples/store.wsdl', 'docs/samples/orders.wsdl', 'docs/samples/archive.wsdl'],
    ...['test/features/soap/fixtures/encoded.wsdl', LIBRARY, [...LIBRARY].reverse()],
  ],
  mutateXml,
  serveWsdl,
);

export const openApi = fileReader(
  ['docs/samples/shelter.yaml', 'docs/samples/orders.openapi.yaml', 'examples/matrix/contracts/matrix.yaml'],
  mutateYaml,
  async (file) => void (await useContract(file)),
);

/** A descriptor is only read: to enact a spoilt one would run whatever its commands had become. */
export const descriptor = fileReader(
  ['test/features/stored-formats/fixtures/descriptor-1.yaml', 'examples/future-market/future-market.yaml'],
  mutateYaml,
  async (file) => void (await Choreography.load(file)),
);

const STORY = Trace.from(
  ['order', 'pay', 'setDeliveryData', 'refund'].map((operation) => ({ operation, body: { orderId: 1 } })),
);

export const rules = fileReader(
  [
    'test/features/stored-formats/fixtures/rules-1.yaml',
    ...['future-market', 'money-transfer', 'cell-image'].map((name) => `examples/${name}/${name}.rules.yaml`),
  ],
  mutateYaml,
  async (file) => {
    for (const rule of await loadRules(file))
      JSON.stringify([rule, String(rule), rule.check(STORY).verdict, rule.toSvg()]);
  },
);

export const bpmn = fileReader(
  ['test/features/choreography/fixtures/orders.bpmn', 'examples/future-market/future-market.bpmn'],
  mutateXml,
  async (file) => {
    const model = await loadModel(file);
    for (const trace of [STORY, model.sample()]) model.check(trace);
    model.problems();
  },
);

export const traceFile = fileReader(
  ['trace-1', 'trace-1-frames'].map((name) => `test/features/stored-formats/fixtures/${name}.jsonl`),
  mutateJsonLines,
  async (file) => {
    const trace = await Trace.load(file);
    useTrace(trace.snapshot());
    toMermaid(trace);
    trace.filter({ body: { name: 'milk' } }).conversations();
    await trace.save(file);
  },
);
