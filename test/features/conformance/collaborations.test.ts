import { expectVerdicts, flows, judge, modelOf, nodes } from './support/bpmn';

/** Pools by their names, with no text for a closed one; messages as `name source target`. */
function collaboration(pools: Record<string, string>, messages: string): string {
  const participants = Object.entries(pools).map(
    ([name, body]) => `<participant id="${name}" name="${name}" processRef="${body && `of${name}`}"/>`,
  );
  const messageFlows = messages
    .split(', ')
    .map((message) => message.split(' '))
    .map(
      ([name, source, target]) =>
        `<messageFlow id="${name}Flow" name="${name}" sourceRef="${source}" targetRef="${target}"/>`,
    );
  const processes = Object.entries(pools).map(([name, body]) => `<process id="of${name}">${body}</process>`);
  return `<collaboration id="all">${[...participants, ...messageFlows].join('\n')}</collaboration>${processes.join('\n')}`;
}

test("messages follow each pool's process, and may wait for their receiver", async () => {
  const pools = {
    A: nodes('task', 'a1'),
    B: nodes('task', 'b1'),
    C: nodes('task', 'c1 c2 c3') + flows('c1 c2 c3'),
    D: '',
  };
  expectVerdicts(await modelOf(collaboration(pools, 'x a1 c1, y b1 c2, z c3 D')), {
    'A>C x, B>C y, C>D z': 'conforms',
    'B>C y, A>C x, C>D z': 'conforms',
    'B>C y, C>D z': 'deviates at 2',
    'A>C x, B>C y': 'incomplete',
    'A>C x, A>C x': 'deviates at 2',
  });
});

test('a task that answers receives first, and one that asks sends first', async () => {
  const pools = { A: nodes('task', 'a1 a2') + flows('a1 a2'), B: nodes('task', 'b1') };
  expectVerdicts(await modelOf(collaboration(pools, 'ask a1 b1, answer b1 a2')), {
    'A>B ask, B>A answer': 'conforms',
    'B>A answer': 'deviates at 1',
  });
});

test('a closed pool starts a process, and takes its reply', async () => {
  const pools = { A: '', B: nodes('startEvent', 's') + nodes('endEvent', 'e') + flows('s e') };
  expectVerdicts(await modelOf(collaboration(pools, 'orderRequest A s, orderResponse e A')), {
    'A>B order, B>A order response': 'conforms',
    'A>B order': 'incomplete',
    'A>B order, A>B order': 'deviates at 2',
  });
});

test('flows between closed pools may come in any order and number', async () => {
  expectVerdicts(await modelOf(collaboration({ A: '', B: '' }, 'x A B, y B A')), {
    'B>A y, A>B x, A>B x': 'conforms',
    'B>A x': 'deviates at 1',
  });
});

test('each message to a start event begins an instance', async () => {
  const pools = {
    A: '<sendTask id="a1"><multiInstanceLoopCharacteristics/></sendTask>',
    B: nodes('startEvent', 's') + nodes('task', 'b1') + flows('s b1'),
    C: '',
  };
  expectVerdicts(await modelOf(collaboration(pools, 'job a1 s, done b1 C')), {
    'A>B job, A>B job, B>C done, B>C done': 'conforms',
    'A>B job, A>B job, B>C done': 'incomplete',
    'A>B job, B>C done, B>C done': 'deviates at 3',
  });
});

test('a boundary event ends the wait of its task; a sub-process is followed inside', async () => {
  const A = [
    `<subProcess id="inner">${nodes('sendTask', 'a1 a2')}${flows('a1 a2')}</subProcess>`,
    nodes('receiveTask', 'wait') + nodes('task', 'undo'),
    '<boundaryEvent id="late" attachedToRef="wait"><timerEventDefinition/></boundaryEvent>',
    flows('inner wait, late undo'),
  ].join('');
  const model = await modelOf(collaboration({ A, B: '' }, 'x a1 B, y a2 B, ok B wait, cancel undo B'));
  expectVerdicts(model, {
    'A>B x, A>B y, B>A ok': 'conforms',
    'A>B x, A>B y, A>B cancel': 'conforms',
    'A>B x, A>B cancel': 'deviates at 2',
    'A>B x, A>B y, B>A ok, A>B cancel': 'deviates at 4',
  });
  expect(judge(model, model.sample())).toBe('conforms');
});

test.each([
  [
    '<boundaryEvent id="b" attachedToRef="a1" cancelActivity="false"/>',
    'cancelActivity="false" on the boundaryEvent "b"',
  ],
  ['<subProcess id="s" triggeredByEvent="true"/>', 'triggeredByEvent on the subProcess "s"'],
  ['<transaction id="t"/>', 'the transaction "t"'],
  ['<endEvent id="e"><signalEventDefinition/></endEvent>', 'the signalEventDefinition of the endEvent "e"'],
])('%s is refused by name', async (element, named) => {
  const xml = collaboration({ A: nodes('task', 'a1') + element, B: '' }, 'x a1 B');
  await expect(modelOf(xml)).rejects.toThrow(`${named} is not supported.`);
});
