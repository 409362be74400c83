import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { loadModel, type Model } from 'choreo-rehearsal';
import { FUTURE_MARKET, judge, traceOf } from './support/bpmn';

let model: Model;
beforeAll(async () => (model = await loadModel(FUTURE_MARKET)));

const exchange = (from: string, to: string, operation: string, kind = 'response'): string =>
  `${from}>${to} ${operation}, ${to}>${from} ${operation} ${kind}`;
const [NORTH, SOUTH] = ['supermarket:north', 'supermarket:south'];

/** Two orders are open, and south's is paid. */
const OPENING = [
  'shopper>customer purchase',
  exchange('customer', 'registry', 'getList'),
  exchange('?', NORTH, 'searchForProduct'),
  exchange('?', SOUTH, 'searchForProduct', 'fault'),
  `?>${NORTH} purchase, ?>${SOUTH} purchase`,
  exchange(SOUTH, 'bank', 'pay'),
];
const books = (shop: string): string => exchange(shop, 'shipper', 'setDeliveryData');

test('one order may be declined while another ships', () => {
  const rest = [
    exchange(NORTH, 'bank', 'pay', 'fault'),
    books(SOUTH),
    `${SOUTH}>? purchase response, ${NORTH}>? purchase fault`,
  ];
  expect(judge(model, [...OPENING, ...rest, 'customer>shopper purchase fault'].join())).toBe('conforms');
});

test.each([
  ['ships without asking the bank', [books(NORTH)], 'north'],
  ['ships although the bank declined', [exchange(NORTH, 'bank', 'pay', 'fault'), books(NORTH)], 'north'],
  ['books the delivery twice', [exchange(NORTH, 'bank', 'pay'), books(SOUTH), books(SOUTH)], 'south'],
])('a supermarket that %s is blamed', (_, rest, fromService) => {
  const trace = traceOf([...OPENING, ...rest].join());
  expect(model.check(trace).deviation).toMatchObject({
    blame: 'supermarket',
    message: { id: trace.length - 1, operation: 'setDeliveryData', fromService },
  });
});

test('the roles can follow it, and its samples conform and reach all of it', () => {
  expect(model.problems()).toEqual([]);
  for (let seed = 1; seed <= 100; seed++) expect(judge(model, model.sample({ seed }))).toBe('conforms');
  expect(model.coverage().missed).toEqual([]);
});

test("the modellers' own reader takes it, and every node and flow has a drawing", async () => {
  interface Element {
    readonly id: string;
    readonly bpmnElement?: Element;
    $instanceOf(type: string): boolean;
  }
  interface Moddle {
    fromXML(xml: string): Promise<{ warnings: unknown[]; elementsById: Record<string, Element> }>;
  }
  const BpmnModdle = createRequire(__filename)('bpmn-moddle') as new () => Moddle;
  const { warnings, elementsById } = await new BpmnModdle().fromXML(readFileSync(FUTURE_MARKET, 'utf8'));
  const elements = Object.values(elementsById);
  const drawings = new Set(elements.map(({ bpmnElement }) => bpmnElement));

  expect(warnings).toEqual([]);
  expect(elements.filter((one) => one.$instanceOf('bpmn:FlowElement') && !drawings.has(one))).toEqual([]);
});
