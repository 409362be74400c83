import { Interceptor, Service, Trace, type MessageOutline } from 'choreo-rehearsal';
import { listenTo, startFeed } from '../trace/live-streams';
import { choreography, flows, judge, modelOf, task } from './support/bpmn';

const opening: MessageOutline[] = [
  { from: 'A', to: 'B', operation: 'GET /jobs' },
  { kind: 'response', status: 200 },
];
const named = (event: string): MessageOutline => ({ stream: 1, headers: { event } });
const sent = (from: string, type: string): MessageOutline => ({ stream: 1, from, body: { type } });
const after = (...frames: MessageOutline[]): Trace => Trace.from([...opening, ...frames]);

test('frames that the model does not draw are a part of their call', async () => {
  const model = await modelOf(choreography(task('watch', 'A>B'), flows('watch')), {
    operations: { watch: { operation: 'GET /jobs' } },
  });

  expect(judge(model, after(named('tick'), sent('A', 'hello'), sent('B', 'hello')))).toBe('conforms');
});

test('a task that has the name of a server-sent event is that frame', async () => {
  const tasks = [task('watch', 'A>B'), task('started', 'B>A'), task('done', 'B>A')];
  const model = await modelOf(choreography(...tasks, flows('watch started done')), {
    operations: { watch: 'GET /jobs' },
  });

  expect(judge(model, after(named('started'), named('tick'), named('done')))).toBe('conforms');
  expect(judge(model, after(named('started')))).toBe('incomplete');
  expect(judge(model, after(named('done'), named('started')))).toBe('deviates at 3');
});

test('a task can be mapped to a pattern for frames', async () => {
  const tasks = [task('connect', 'A>B'), task('ask', 'A>B'), task('tell', 'B>A')];
  const model = await modelOf(choreography(...tasks, flows('connect ask tell')), {
    operations: {
      connect: 'GET /jobs',
      ask: { stream: {}, body: { type: 'ask' } },
      tell: { kind: 'event', operation: 'GET /jobs', body: { type: 'tell' } },
    },
  });

  expect(judge(model, after(sent('A', 'ask'), sent('A', 'ping'), sent('B', 'tell')))).toBe('conforms');
  expect(judge(model, after(sent('A', 'ask')))).toBe('incomplete');
  expect(judge(model, after(sent('B', 'tell')))).toBe('deviates at 3');
  expect(judge(model, after(sent('A', 'ask'), sent('A', 'ask')))).toBe('deviates at 4');
  expect(judge(model, model.sample())).toBe('conforms');
});

test('on a live trace, the names of frames are checked as those of calls are', async () => {
  await using feed = await startFeed();
  await using edge = await new Interceptor()
    .intercept()
    .from('A')
    .to(new Service({ name: 'B', endpoint: feed.url }));
  await listenTo(`${edge.url}/jobs`);
  feed.send('started', { job: 1 });
  await edge.trace.waitFor({ stream: {} });
  const verdictWith = async (first: string | object): Promise<string> => {
    const tasks = choreography(task('watch', 'A>B'), task('first', 'B>A'), flows('watch first'));
    return judge(await modelOf(tasks, { operations: { watch: 'GET /jobs', first } }), edge.trace);
  };

  expect(await verdictWith('started')).toBe('conforms');
  expect(await verdictWith({ stream: {}, body: { job: 1 } })).toBe('conforms');
  await expect(verdictWith('startd')).rejects.toThrow('Did you mean "started"?');
  await expect(verdictWith({ stream: {}, body: { jbo: 1 } })).rejects.toThrow('Did you mean "job"?');
});
