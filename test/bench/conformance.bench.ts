import assert from 'node:assert';
import path from 'node:path';
import { loadModel, Trace, type MessageOutline, type Model } from 'choreo-rehearsal';
import { compare } from './support/compare';

const MODEL = path.join(__dirname, '../../examples/future-market/future-market.bpmn');
const LENGTH = 20;
const SHAPES = 100;
const AT_ONCE = 50;

/** Different conversations of one length. */
function sampleShapes(model: Model): Trace[] {
  const shapes: Trace[] = [];
  for (let seed = 1; shapes.length < SHAPES; seed++) {
    const sample = model.sample({ seed });
    if (sample.length === LENGTH) shapes.push(sample);
  }
  return shapes;
}

function interleave(shapes: readonly Trace[], messages: number): Trace {
  return Trace.from(
    Array.from({ length: messages }, (_, place): MessageOutline => {
      const turn = Math.floor(place / AT_ONCE) % LENGTH;
      const conversation = Math.floor(place / (AT_ONCE * LENGTH)) * AT_ONCE + (place % AT_ONCE);
      const { from, to, operation, kind, answers } = shapes[conversation % SHAPES]?.messages[turn] ?? {};
      const request = answers && place + 1 - (turn + 1 - answers.id) * AT_ONCE;
      return { from, to, operation, kind, answers: request, conversation: `c${conversation}` };
    }),
  );
}

function cpuOfChecking(model: Model, trace: Trace): () => Promise<number> {
  return () => {
    globalThis.gc?.();
    const before = process.cpuUsage();
    const { verdict, conversations } = model.check(trace);
    const { user, system } = process.cpuUsage(before);
    assert.deepEqual([verdict, conversations.length], ['conforms', trace.length / LENGTH]);
    return Promise.resolve((user + system) / 1000);
  };
}

async function main(): Promise<void> {
  const model = await loadModel(MODEL);
  const shapes = sampleShapes(model);
  await compare(
    `Checking conversations of ${LENGTH} messages against Future Market, in ms of CPU time`,
    {
      '10,000 messages': cpuOfChecking(model, interleave(shapes, 10_000)),
      '100,000 messages': cpuOfChecking(model, interleave(shapes, 100_000)),
    },
    [['100,000 messages', '10,000 messages', 12]],
  );
}

void main();
