import { choreography, drawn, expectVerdicts, flows, modelOf, nodes, sub, task } from './support/bpmn';

const start = nodes('startEvent', 'start');

test('a two-way task takes a response or a fault, and nothing follows before it', async () => {
  expectVerdicts(await drawn(task('ask', 'A<>B'), task('tell', 'A>C'), flows('ask tell')), {
    'A>B ask, B>A ask response, A>C tell': 'conforms',
    'A>B ask, B>A ask fault, A>C tell': 'conforms',
    'A>B ask, A>C tell': 'deviates at 2',
    'A>B ask': 'incomplete',
    'A>B ask, B>A ask response, B>A ask response': 'deviates at 3',
  });
});

test('a one-way task may get a plain reply at any time, but not a fault', async () => {
  expectVerdicts(await drawn(task('one', 'A>B'), task('two', 'B>C'), flows('one two')), {
    'A>B one, B>C two, C>B two response, B>A one response': 'conforms',
    'A>B one, B>A one response, B>C two': 'conforms',
    'A>B one, B>A one fault': 'deviates at 2',
    'A>B one, B>C other': 'deviates at 2',
    'A>B one, A>Z log, Z>A log fault, Z>B poll, B>B own, B>C two': 'conforms',
  });
});

test('a reply drawn as a task of its own must come in its place', async () => {
  const model = await drawn(
    task('order', 'A>B'),
    task('pay', 'B<>C'),
    task('done', 'B>A order response'),
    task('refused', 'B>A orderFault'),
    nodes('exclusiveGateway', 'choice'),
    flows('order choice pay done, choice refused'),
  );
  expectVerdicts(model, {
    'A>B order, B>C pay, C>B pay response, B>A order response': 'conforms',
    'A>B order, B>A order fault': 'conforms',
    'A>B order, B>A order response': 'deviates at 2',
    'A>B order, B>C pay, C>B pay response, B>A order fault': 'deviates at 4',
    'A>B order, B>A order response, B>C pay, C>B pay response, B>A orderResponse': 'conforms',
  });
});

test('the return of a two-way task may be a callback, after an acknowledgement', async () => {
  const xml = choreography(task('ask', 'A<>B'), task('tell', 'A>C'), flows('ask tell'));
  expectVerdicts(await modelOf(xml.replace('id="BA"', 'id="BA" name="quote"')), {
    'A>B ask, B>A ask response, B>A quote, A>B quote response, A>C tell': 'conforms',
    'A>B ask, B>A quote event, B>A ask response, A>C tell': 'conforms',
    'A>B ask, B>A ask response, A>C tell, B>A quote': 'deviates at 3',
  });
});

test('a return that shares its name with another task is still the reply', async () => {
  const xml = choreography(task('ask', 'A<>B'), task('later', 'B>A'), flows('ask later'));
  expectVerdicts(await modelOf(xml.replace('id="BA"', 'id="BA" name="quote"')), {
    'A>B ask, B>A ask response, B>A quote': 'conforms',
  });
});

test('two replies to one request are sampled as callbacks', async () => {
  const model = await drawn(
    task('x', 'A>B'),
    task('y', 'B>A x reply'),
    task('z', 'B>A x reply'),
    flows('x y z'),
  );
  expect(model.check(model.sample()).verdict).toBe('conforms');
});

test.each(['exclusiveGateway', 'eventBasedGateway'])('an %s takes one branch', async (type) => {
  expectVerdicts(await drawn(nodes(type, 'g'), task('yes', 'A>B'), task('no', 'A>B'), flows('g yes, g no')), {
    'A>B yes': 'conforms',
    'A>B no': 'conforms',
    'A>B yes, A>B no': 'deviates at 2',
  });
});

test('a timer may fire at any moment, and a link is followed', async () => {
  const model = await drawn(
    start,
    task('ask', 'A>B'),
    nodes('eventBasedGateway', 'g'),
    task('answer', 'B>A'),
    '<intermediateCatchEvent id="late"><timerEventDefinition/></intermediateCatchEvent>',
    '<intermediateThrowEvent id="jump"><linkEventDefinition name="L"/></intermediateThrowEvent>',
    '<intermediateCatchEvent id="land"><linkEventDefinition name="L"/></intermediateCatchEvent>',
    task('cancel', 'A>B'),
    flows('start ask g answer, g late jump, land cancel'),
  );
  expectVerdicts(model, {
    'A>B ask, B>A answer': 'conforms',
    'A>B ask, A>B cancel': 'conforms',
    'A>B ask': 'incomplete',
  });
});

test('conditional flows out of a task are each optional, and the default is for when none is taken', async () => {
  const conditional = (to: string): string =>
    `<sequenceFlow id="if-${to}" sourceRef="go" targetRef="${to}"><conditionExpression>x</conditionExpression></sequenceFlow>`;
  const model = await drawn(
    task('go', 'A>B').replace('id="go"', 'id="go" default="go-else"'),
    ...['x', 'y', 'else'].map((id) => task(id, 'B>C')),
    conditional('x') + conditional('y') + flows('go else'),
  );
  expectVerdicts(model, {
    'A>B go, B>C y, B>C x': 'conforms',
    'A>B go, B>C y': 'conforms',
    'A>B go, B>C else': 'conforms',
    'A>B go, B>C x, B>C else': 'deviates at 3',
  });
});

test.each([
  ['Standard', 'deviates at 2'],
  ['MultiInstanceSequential', 'deviates at 2'],
  ['MultiInstanceParallel', 'conforms'],
])('a %s task happens once or more; with overlap, it %s', async (loopType, overlapping) => {
  expectVerdicts(await drawn(task('ask', 'A<>B', loopType), task('end', 'A>B'), flows('ask end')), {
    'A>B ask, B>A ask response, A>B ask, B>A ask response, A>B end': 'conforms',
    'A>B ask, A>B ask, B>A ask response, B>A ask response, A>B end': overlapping,
    'A>B end': 'deviates at 1',
  });
});

test('a task with a multi-instance participant happens once for each, within its multiplicity', async () => {
  const xml = choreography(task('tell', 'A>M')).replace(
    '<participantMultiplicity/>',
    '<participantMultiplicity minimum="2" maximum="3"/>',
  );
  expectVerdicts(await modelOf(xml), {
    'A>M tell': 'incomplete',
    'A>M:x tell, A>M:y tell, A>M:z tell': 'conforms',
    'A>M:x tell, A>M:x tell': 'deviates at 2',
    'A>M tell, A>M tell, A>M tell, A>M tell': 'deviates at 4',
  });
});

test('each instance of a sub-choreography stays with one service', async () => {
  const body = [task('order', 'A>M'), task('ship', 'M>B'), flows('order ship')];
  expectVerdicts(await drawn(sub('each', 'MultiInstanceParallel', ...body)), {
    'A>M:x order, A>M:y order, M:y>B ship, M:x>B ship': 'conforms',
    'A>M:x order, A>M:y order, M:y>B ship, M:y>B ship': 'deviates at 4',
    'A>M order, A>M order, M>B ship': 'incomplete',
  });
});

test('a terminate event ends its own sub-choreography only', async () => {
  const stop = '<endEvent id="stop"><terminateEventDefinition/></endEvent>';
  const race = sub('race', 'None', task('x', 'A>B'), task('y', 'A>C'), stop, flows('x stop'));
  expectVerdicts(await drawn(race, task('z', 'A>D'), flows('race z')), {
    'A>B x, A>D z': 'conforms',
    'A>B x, A>D z, A>C y': 'deviates at 3',
    'A>C y, A>D z': 'deviates at 2',
  });
});

describe('several diagrams', () => {
  const called = `<choreography id="payment" name="Payment">
    <participant id="payer" name="Payer"/><participant id="bank" name="Bank"/>
    <choreographyTask id="pay" name="pay" initiatingParticipantRef="payer">
      <participantRef>payer</participantRef><participantRef>bank</participantRef>
    </choreographyTask></choreography>`;
  const call = (
    id: string,
    payer: string,
  ): string => `<callChoreography id="${id}" calledChoreographyRef="payment">
    <participantAssociation><innerParticipantRef>payer</innerParticipantRef><outerParticipantRef>${payer}</outerParticipantRef></participantAssociation>
    </callChoreography>`;
  const xml = choreography(call('first', 'A'), call('second', 'B'), flows('first second')) + called;

  test('a call puts its own participants in; a conversation may follow any diagram', async () => {
    const model = await modelOf(xml);
    expect(model.interactions).toHaveLength(1);
    expectVerdicts(model, {
      'A>Bank pay, B>Bank pay': 'conforms',
      'B>Bank pay': 'deviates at 1',
      'Payer>Bank pay': 'conforms',
    });
  });

  test('one can be picked', async () => {
    expectVerdicts(await modelOf(xml, { diagram: 'main' }), { 'Payer>Bank pay': 'deviates at 1' });
    expect((await modelOf(xml, { diagram: 'Payment' })).participants).toEqual(['Bank', 'Payer']);
    await expect(modelOf(xml, { diagram: 'Paymnet' })).rejects.toThrow(
      'has no diagram "Paymnet". Did you mean "Payment"?',
    );
  });
});

test('forty optional branches in parallel do not multiply', async () => {
  const ids = Array.from({ length: 40 }, (_, index) => `t${index}`);
  const branches = ids.map(
    (id) =>
      nodes('exclusiveGateway', `${id}i ${id}o`) +
      task(id, 'A>B') +
      flows(`split ${id}i ${id} ${id}o join, ${id}i ${id}o`),
  );
  expectVerdicts(
    await drawn(nodes('parallelGateway', 'split join'), ...branches, task('end', 'A>B'), flows('join end')),
    {
      'A>B t31, A>B t7, A>B end': 'conforms',
      'A>B t31, A>B end, A>B t7': 'deviates at 3',
    },
  );
});

test('a cycle that starts branches without a message is reported, not followed for ever', async () => {
  const spawning = [
    nodes('exclusiveGateway', 'again'),
    nodes('parallelGateway', 'split'),
    task('x', 'A>B'),
    task('y', 'A>B'),
  ];
  const model = await drawn(start, ...spawning, flows('start again split x, split again y'));
  expect(() => model.sample()).toThrow('a cycle passes a parallel split but no task');
});

test('a choice may have to go round a cycle first, to free another branch', async () => {
  const gateways = nodes('parallelGateway', 'split round join') + nodes('exclusiveGateway', 'choice');
  const paths = flows('start split choice join x, split round, choice round choice, round join');
  expectVerdicts(await drawn(start, gateways, task('x', 'A>B'), paths), { 'A>B x': 'conforms' });
});
