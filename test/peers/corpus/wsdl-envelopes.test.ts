import { readFileSync } from 'node:fs';
import { loadContract, WSClient, WSMock, type Message } from 'choreo-rehearsal';
import { send, SoapRig } from '../../support/soap-rig';
import { inCorpus } from './wsdl/cases';
import { children, parse, resolve } from './wsdl/dom';
import { Outline } from './wsdl/outline';

interface Envelope {
  readonly path: string;
  readonly role: 'request' | 'response' | 'fault';
  readonly expect: { readonly headerElements: string[]; readonly bodyElements: string[] };
}

const { exchanges } = JSON.parse(readFileSync(inCorpus('messages/manifest.json'), 'utf8')) as {
  exchanges: { wsdl: string; envelopes: Envelope[] }[];
};
const ENVELOPES = exchanges.flatMap(({ wsdl, envelopes }) =>
  envelopes.map((envelope) => ({ wsdl, ...envelope })),
);
const rig = new SoapRig();

/** The envelopes that break their contract, each with the last step of one of its violations' paths. */
const INVALID: Record<string, string> = {
  'messages/authentication/authentication.xml': '',
  'messages/fare-quote/request.xml': 'DateOfDepartureStart',
  'messages/indienen-bericht/request.xml': 'Bericht',
  'messages/indienen-bericht/response.xml': 'TraceerId',
  'messages/netsuite-add-list/response.xml': '@type',
  'messages/rpc-create-data/request.xml': 'ModelCRUD',
  'messages/rpc-create-data/response.xml': 'Error',
  'messages/rpc-multi-call/request.xml': 'options',
};

/** Without what a type may change in how it is written: a prefix, trailing zeros, 1 for true. */
function plain(text: string): string {
  const number = Number(text.replace('true', '1').replace('false', '0'));
  return Number.isNaN(number) ? text.trim().replace(/^\w+:/, '') : String(number);
}

function textsOfValue(value: unknown): string[] {
  if (typeof value === 'object') return Object.values(value ?? {}).flatMap(textsOfValue);
  return [plain(`${value as string}`)];
}

function textsOfBody(xml: string): string[] {
  const [body] = children(parse(xml), 'Body');
  const leaves = [...body!.getElementsByTagName('*')].filter((element) => children(element).length === 0);
  // A declared fault's value is its own element, without the host name that Axis puts beside it.
  const kept = leaves.filter(({ localName, textContent }) => localName !== 'hostname' && textContent?.trim());
  return kept.map(({ textContent }) => plain(textContent!));
}

async function asRequest(wsdl: string, bytes: Buffer): Promise<Message> {
  const mock = await rig.stopping(new WSMock('service', wsdl, { fallback: 'sample' })).start();
  await send(mock.url, bytes);
  return mock.trace.messages[0]!;
}

/** As the reply to the operation that gives `element`; a fault's is the first operation. */
async function asReply(wsdl: string, bytes: Buffer, element: string): Promise<Message> {
  const { operations } = new Outline(wsdl);
  const giving = operations.find(({ response }) => {
    const root =
      response && (response.rpcWrapper ?? (response.parts[0] && resolve(response.parts[0], 'element')));
    return root && element.endsWith(`}${root.name}`);
  });
  const { name } = giving ?? operations[0]!;
  const contract = await loadContract(wsdl);
  const { url } = await rig.partner({ body: bytes });
  return await new WSClient(contract, { endpoint: url }).exchange(
    name,
    contract.operation(name).sample('request'),
  );
}

test.each(ENVELOPES)('$path decodes', async ({ wsdl, path, role, expect: expected }) => {
  const bytes = readFileSync(inCorpus(path));
  const message =
    role === 'request'
      ? await asRequest(inCorpus(wsdl), bytes)
      : await asReply(inCorpus(wsdl), bytes, expected.bodyElements[0]!);
  const named = (item?: { namespace: string; name: string }): string => `{${item?.namespace}}${item?.name}`;

  expect(message.kind).toBe(role);
  expect(message.operation).toEqual(expect.any(String));
  expect([named(message.body)]).toEqual(expected.bodyElements);
  expect(Object.values(message.soapHeaders).map(named)).toEqual(expected.headerElements);
  expect(textsOfValue(message.body?.value)).toEqual(expect.arrayContaining(textsOfBody(bytes.toString())));
  const broken = message.violations.map((violation) => violation.path.split('.').at(-1));
  expect(broken).toEqual(path in INVALID ? expect.arrayContaining([INVALID[path]]) : []);
});
