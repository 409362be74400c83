import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Choreography, loadContract, loadModel, loadRules, toMermaid, Trace } from 'choreo-rehearsal';
import type { Reader } from '../fuzz';
import { mutateJsonLines, mutateYaml } from '../mutations/mutate-data';
import { mutateXml } from '../mutations/mutate-xml';
import type { Mutation } from '../mutations/mutation';
import { useTrace } from './use-trace';

const ROOT = path.resolve(__dirname, '../../..');

/** A file to spoil, and then the others of its set. The last of them all is the one to open. */
type Sample = string | readonly string[];

function fileReader(
  samples: readonly Sample[],
  mutate: Mutation,
  read: (file: string) => Promise<void>,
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
        return { input, read: () => read(copyOf(others.at(-1) ?? spoilt)).then(() => []) };
      },
      [Symbol.asyncDispose]: () => Promise.resolve(rmSync(folder, { recursive: true })),
    });
  };
}

/** Parts of a contract are compiled only when they are first used. */
async function useContract(file: string): Promise<void> {
  for (const operation of (await loadContract(file)).operations) {
    for (const direction of operation.oneWay ? (['request'] as const) : (['request', 'response'] as const)) {
      operation.validate(direction, operation.sample(direction));
      operation.validate(direction, { unheardOf: [null] });
    }
  }
}

const LIBRARY = ['test/soap/fixtures/library.xsd', 'test/soap/fixtures/library.wsdl'];

export const wsdl = fileReader(
  [
    ...['docs/samples/store.wsdl', 'docs/samples/orders.wsdl', 'docs/samples/archive.wsdl'],
    ...['test/soap/fixtures/encoded.wsdl', LIBRARY, [...LIBRARY].reverse()],
  ],
  mutateXml,
  (file) => useContract(file.replace(/\.xsd$/, '.wsdl')),
);

export const openApi = fileReader(
  ['docs/samples/shelter.yaml', 'docs/samples/orders.openapi.yaml', 'examples/matrix/contracts/matrix.yaml'],
  mutateYaml,
  useContract,
);

/** A descriptor is only read: to enact a spoilt one would run whatever its commands had become. */
export const descriptor = fileReader(
  ['test/stored-formats/fixtures/descriptor-1.yaml', 'examples/future-market/future-market.yaml'],
  mutateYaml,
  async (file) => void (await Choreography.load(file)),
);

const STORY = Trace.from(
  ['order', 'pay', 'setDeliveryData', 'refund'].map((operation) => ({ operation, body: { orderId: 1 } })),
);

export const rules = fileReader(
  [
    'test/stored-formats/fixtures/rules-1.yaml',
    ...['future-market', 'money-transfer', 'cell-image'].map((name) => `examples/${name}/${name}.rules.yaml`),
  ],
  mutateYaml,
  async (file) => {
    for (const rule of await loadRules(file)) JSON.stringify([rule, String(rule), rule.check(STORY).verdict]);
  },
);

export const bpmn = fileReader(
  ['test/choreography/fixtures/orders.bpmn', 'examples/future-market/future-market.bpmn'],
  mutateXml,
  async (file) => {
    const model = await loadModel(file);
    for (const trace of [STORY, model.sample()]) model.check(trace);
    model.problems();
  },
);

export const traceFile = fileReader(
  ['test/stored-formats/fixtures/trace-1.jsonl'],
  mutateJsonLines,
  async (file) => {
    const trace = await Trace.load(file);
    useTrace(trace.snapshot());
    toMermaid(trace);
    trace.filter({ body: { name: 'milk' } }).conversations();
    await trace.save(file);
  },
);
