import { connect, type Channel } from 'amqplib';
import { TEST_BROKER_URL } from '../../../../support/test-broker';
import { labelOf } from '../payload';
import { inTime, until, type OpenRoute } from '../route';
import { AmqplibClient, describeMessage } from './amqplib-client';
import { planOf } from './generate';
import {
  CHANNELS,
  SERVER_NAMED,
  type Action,
  type Client,
  type Notice,
  type QueueState,
  type Step,
} from './program';
import { Sightings } from './sightings';

/** The program, and then acknowledgements of all that its clients still hold. */
function completed(program: readonly Action[]): ReturnType<typeof planOf> {
  const plan = planOf(program);
  const channel = (on: string) => plan.model.channels.get(on)!;
  for (const on of CHANNELS) if (channel(on).mode === 'tx') plan.add({ on, do: 'rollback' });
  for (;;) {
    const on = CHANNELS.find((name) => channel(name).held.length > 0);
    if (!on) return plan;
    const ack = { on, do: 'ack', tag: channel(on).held[0]!.tag, multiple: false, requeue: false } as const;
    if (!plan.add(ack) || (channel(on).mode === 'tx' && !plan.add({ on, do: 'commit' })))
      throw new Error(`The model cannot finish the work of ${on}.`);
  }
}

function arrivalsIn(notices: Notice[]): Step['arrivals'] {
  const labels = (name: string): string[] =>
    notices
      .filter(({ on, kind }) => on === name && (kind === 'delivery' || kind === 'cancelled'))
      .map(({ body, kind }) => (body === undefined ? kind : labelOf(Buffer.from(body, 'base64'))));
  return Object.fromEntries(CHANNELS.map((name) => [name, labels(name)]));
}

/** One run of one program. `observer` is always direct, so that waiting tells a `Broker` nothing. */
class Run {
  readonly #sightings = new Sightings();

  constructor(
    private readonly observer: Channel,
    private readonly seen: unknown[],
  ) {}

  async take({ action, arrivals, queues }: Step, client: Client): Promise<void> {
    const result = await inTime(action.do, client.perform(this.#sightings.concrete(action)));
    this.#sightings.noteResult(action, result);
    const notices: Notice[] = [];
    await until(`The deliveries after ${JSON.stringify(action)}`, arrivals, async () => {
      notices.push(...(await inTime('A look at the deliveries', client.notices())));
      return arrivalsIn(notices);
    }).catch((error: Error) => {
      const errors = notices.filter(({ kind }) => kind === 'error');
      throw new Error(`${error.message} It gave ${JSON.stringify({ result, errors })}.`);
    });
    // Only within a channel and a kind does AMQP fix their order.
    notices.sort((one, other) => `${one.on} ${one.kind}`.localeCompare(`${other.on} ${other.kind}`));
    this.seen.push(this.#sightings.normal({ step: this.seen.length, action: action.do, result, notices }));
    for (const state of queues) await this.#awaitState(state, client);
  }

  /** What is left in the queues shows what the broker was really told. */
  async drain(states: QueueState[], client: Client): Promise<void> {
    const left: object[] = [];
    for (const state of states) await this.#awaitState(state, client);
    for (const { queue, messages } of states.filter(({ owner }) => !owner)) {
      for (let count = 0; count < messages; count++) {
        const message = await this.observer.get(queue, { noAck: true });
        left.push({ queue, ...(message && describeMessage(message)) });
      }
    }
    this.seen.push(this.#sightings.normal({ left, late: await client.notices() }));
  }

  #awaitState({ queue, messages, consumers, owner }: QueueState, client: Client): Promise<void> {
    return until(`The messages and consumers of ${queue}`, [messages, consumers], async () => {
      const inspect = this.#sightings.concrete({ on: `${owner}1`, do: 'inspect', queue } as Action);
      const asked = owner ? client.perform(inspect) : this.observer.checkQueue(queue);
      const counts = (await inTime(`A look at ${queue}`, asked)) as Record<string, number>;
      return [counts.messageCount ?? counts.message_count, counts.consumerCount ?? counts.consumer_count];
    });
  }
}

async function removeTopology(actions: readonly Action[], channel: Channel): Promise<void> {
  for (const action of actions) {
    if (action.do === 'exchange') await channel.deleteExchange(action.name);
    if (action.do === 'queue' && !action.queue.startsWith(SERVER_NAMED))
      await channel.deleteQueue(action.queue);
  }
}

export async function run(
  client: Client,
  program: readonly Action[],
  open: OpenRoute,
  seen: unknown[],
): Promise<void> {
  const { actions, steps, model } = completed(program);
  const direct = await connect(TEST_BROKER_URL!, { noDelay: true });
  const founder = new AmqplibClient();
  try {
    const one = new Run(
      (await direct.createChannel()).on('error', () => {}),
      seen,
    );
    await founder.connect({ a: TEST_BROKER_URL! });
    for (const step of steps) if (step.action.beforehand) await one.take(step, founder);
    await using route = await open();
    try {
      await inTime('Connecting', client.connect({ a: await route.urlFor('a'), b: await route.urlFor('b') }));
      for (const step of steps) if (!step.action.beforehand) await one.take(step, client);
      await route.check(model.published);
      await one.drain(model.states, client);
    } finally {
      await inTime('Disconnecting', client.disconnect());
    }
  } finally {
    await founder.disconnect();
    await removeTopology(actions, await direct.createChannel());
    await direct.close();
  }
}
