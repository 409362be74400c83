import { readFileSync } from 'node:fs';
import { loadModel, Trace } from 'choreo-rehearsal';
import {
  choreography,
  definitions,
  drawn,
  expectVerdicts,
  flows,
  FUTURE_MARKET,
  judge,
  modelOf,
  nodes,
  save,
  task,
} from './support/bpmn';

describe('however the file is saved', () => {
  const original = readFileSync(FUTURE_MARKET, 'utf8').replace('name="shopper"', 'name="consumidôr"');
  const utf16 = (text: string): Buffer => Buffer.from(text.replace('UTF-8', 'UTF-16'), 'utf16le');
  const references = /(Ref="|Ref>)(?=[a-z])/g;

  async function meaningOf(content: string | Buffer): Promise<unknown> {
    const model = await loadModel(save(content));
    const reference = await loadModel(save(original));
    const runs = [1, 2, 3, 4].map((seed) => reference.sample({ seed }).messages);
    return {
      participants: model.participants,
      interactions: model.interactions
        .map(({ id, name, from, to, twoWay }) => [id, name, from, to, twoWay].join())
        .sort(),
      verdicts: runs.flatMap((run) =>
        [run, run.slice(1), run.slice(0, -1)].map((one) => judge(model, Trace.from(one))),
      ),
    };
  }

  test.each<[string, string | Buffer]>([
    ['with a byte order mark and CRLF', `\ufeff${original.replaceAll('\n', '\r\n')}`],
    ['as UTF-16', utf16(`\ufeff${original}`)],
    ['as big-endian UTF-16', utf16(`\ufeff${original}`).swap16()],
    ['as Latin-1', Buffer.from(original.replace('UTF-8', 'ISO-8859-1'), 'latin1')],
    ['with decomposed accents', original.normalize('NFD')],
    ['on one line, with no declaration', original.replace(/^.*\n/, '').replace(/\n\s*/g, '')],
    ['with a prefix', original.replace(/<(\/?)(\w+[ >])/g, '<$1bpmn2:$2').replace('xmlns=', 'xmlns:bpmn2=')],
    [
      'with prefixed references',
      original.replace(references, '$1tns:').replace('xmlns=', 'xmlns:tns="urn:future-market" xmlns='),
    ],
    [
      'with references on lines of their own',
      original.replace(/Ref>([\w-]+)</g, 'Ref>\n  <![CDATA[$1]]>\n<'),
    ],
    ['with no layout', original.replace(/<bpmndi:BPMNDiagram[^]*BPMNDiagram>/, '')],
    ['with no incoming and outgoing', original.replace(/<(incoming|outgoing)>.*/g, '')],
    ['with labels broken into lines', original.replaceAll(' reply"', '&#10;reply "')],
    [
      'with the reply listed first',
      original.replace(/(<messageFlowRef>.*)\n\s*(<messageFlowRef>.*)/g, '$2$1'),
    ],
    [
      "with comments, notes and a vendor's extensions",
      original.replace(
        '<startEvent',
        '<!-- x --><v:style xmlns:v="urn:v"/><textAnnotation id="note"/><startEvent',
      ),
    ],
  ])('%s', async (_, content) => {
    expect(content).not.toBe(original);
    expect(await meaningOf(content)).toEqual(await meaningOf(original));
  });
});

describe('names', () => {
  const xml = choreography(task('t1', 'A>M Place Order'), task('t2', 'M>A Confirmação'), flows('t1 t2'))
    .replace('name="A"', 'name="Web Shop"')
    .replace('name="M"', 'name="Factories"');

  test('match whatever their case, accents and punctuation', async () => {
    expectVerdicts(await modelOf(xml), {
      'web-shop>factory placeOrder, factory>WebShop confirmacao event': 'conforms',
    });
  });

  test('can be mapped, by name or id', async () => {
    const model = await modelOf(xml, {
      roles: { 'Web Shop': 'store' },
      operations: { 'Place Order': 'buy', t2: 'buy response' },
    });
    expectVerdicts(model, {
      'store>factory buy, factory>store buy response': 'conforms',
      'store>factory placeOrder': 'deviates at 1',
    });
    expect(model.participants).toContain('Web Shop');
  });

  test('a mapping of nothing is refused', async () => {
    await expect(modelOf(xml, { roles: { 'Web Shp': 'store' } })).rejects.toThrow(
      /maps "Web Shp", but .* has no such participant. Did you mean "Web Shop"/,
    );
    await expect(modelOf(xml, { role: {} } as object)).rejects.toThrow(
      'no option "role". Did you mean "roles"?',
    );
  });

  test('a task with no name stands for any operation', async () => {
    expectVerdicts(await drawn(task('t', 'A>B').replace('name="t"', '')), {
      'A>B whatever': 'conforms',
      'B>A whatever': 'deviates at 1',
    });
  });
});

test.each([
  [nodes('inclusiveGateway', 'g'), ':3: the inclusiveGateway "g" is not supported. Draw it as'],
  [nodes('complexGateway', 'g'), ':3: the complexGateway "g" is not supported.'],
  [nodes('boundaryEvent', 'b'), ':3: the boundaryEvent "b" is not supported.'],
  [
    '<eventBasedGateway id="g" eventGatewayType="Parallel"/>',
    'eventGatewayType="Parallel" on the eventBasedGateway "g" is not supported.',
  ],
  [
    '<callChoreography id="c" calledChoreographyRef="main"/>',
    'recursion, as in the callChoreography "c", is not supported.',
  ],
  [
    '<callChoreography id="c" calledChoreographyRef="x:other"/>',
    'calledChoreographyRef "x:other", which is not in this file.',
  ],
  [task('t', 'A>B', 'Forever'), 'the loopType "Forever" of the choreographyTask "t" is not supported.'],
  [
    task('t', 'A>B') + flows('t gone'),
    ':3: the sequenceFlow "t-gone" has the targetRef "gone", which is not in this file.',
  ],
  [nodes('endEvent', 'e e'), ':4: the id "e" is already used on line 3.'],
  [task('t', 'A>B') + flows('t t'), 'has nowhere to begin. Give it a start event.'],
  ['<choreographyTask id="t"/>', 'the choreographyTask "t" has no initiatingParticipantRef.'],
  ['<startEvent>', ':4: not well-formed XML'],
])('%s is refused with its place', async (element, problem) => {
  await expect(drawn(element)).rejects.toThrow(problem);
});

test.each([
  ['<definitions xmlns="http://schemas.xmlsoap.org/wsdl/"/>', 'this is not a BPMN 2.0 file'],
  [
    definitions('<process id="p"/>'),
    'there is no choreography here, and no collaboration with message flows.',
  ],
  [`<!DOCTYPE definitions>${definitions()}`, 'DOCTYPE'],
])('%s is not a model', async (content, problem) => {
  await expect(loadModel(save(content))).rejects.toThrow(problem);
});
