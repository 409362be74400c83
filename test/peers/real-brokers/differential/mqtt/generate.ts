import { Dice } from '../dice';
import { Plan } from '../plan';
import { CLIENT_IDS, MqttModel, NEVER, ROLES, SOON, TOPICS, WILL_TOPICS } from './program';
import type { Action, Command, Login, Publish, Step } from './program';

const ACTIONS = 50;
const QOS = [0, 1, 1, 2] as const;
const FILTERS = [
  'd/#',
  'd/#',
  'd/+',
  'd/orders/#',
  'd/+/new',
  '+/stock/+',
  'd/will/+',
  'd/orders',
  'd/stock',
];

const PROPERTIES = {
  responseTopic: 'd/stock',
  correlationData: 'ff00fe',
  contentType: 'text/plain',
  payloadFormatIndicator: true,
  userProperties: { Tenant: 'naïve', repeated: ['1', '2'] },
};

export function planOf(actions: readonly Action[]): Plan<Action, Step, MqttModel> {
  return new Plan(() => new MqttModel(), actions);
}

/** Draws the actions of one program, each from what the ones before have left. */
class Author {
  readonly plan = planOf([]);
  #labels = 0;
  /** Each costs a second or two. */
  #timers: number;
  readonly #filters: string[] = [];

  constructor(private readonly dice: Dice) {
    this.#timers = dice.percent(30) ? 1 : 0;
  }

  act(): void {
    const on = this.dice.pick(ROLES);
    const login = this.plan.model.logins.get(on);
    this.plan.add({ on, ...(login ? this.#command(login) : { do: 'connect', login: this.#login(on) }) });
  }

  #login(role: Action['on']): Login {
    const { dice } = this;
    const clientId = dice.weighted([
      [7, CLIENT_IDS[ROLES.indexOf(role)]!],
      [2, dice.pick(CLIENT_IDS)],
      [1, ''],
    ]);
    const protocolVersion = dice.pick([4, 5, 5]);
    const clean = clientId === '' || dice.percent(25);
    const will = dice.percent(60)
      ? {
          ...this.#message(protocolVersion, WILL_TOPICS),
          label: `will-${role}${this.#labels++}`,
          size: 0,
          qos: dice.pick(QOS),
        }
      : undefined;
    if (protocolVersion === 4) return { protocolVersion, clientId, clean, will };
    // Nobody could clean up after a session that has no known id.
    const lasting = clientId === '' ? [0] : [0, NEVER, NEVER];
    let [sessionExpiryInterval, delay] = [dice.pick(lasting), dice.pick([0, ...lasting])];
    if (will && this.#timers-- > 0)
      [sessionExpiryInterval, delay] = dice.pick([
        [sessionExpiryInterval, SOON],
        [SOON, NEVER],
      ]);
    const limits = dice.some(25, { maximumPacketSize: 400, topicAliasMaximum: 3 });
    const properties = { sessionExpiryInterval, ...limits };
    const autoAssignTopicAlias = dice.percent(20);
    return {
      protocolVersion,
      clientId,
      clean,
      properties,
      autoAssignTopicAlias,
      will: will && { ...will, delay },
    };
  }

  #command(login: Login): Command {
    const { dice } = this;
    const message = (): Publish => this.#message(login.protocolVersion, TOPICS);
    return dice.weighted<() => Command>([
      [
        12,
        () => ({
          do: 'publish',
          qos: dice.pick(QOS),
          messages: Array.from({ length: dice.pick([1, 1, 3]) }, message),
        }),
      ],
      [7, () => this.#subscribe(login)],
      [2, () => ({ do: 'unsubscribe', filter: dice.pick(this.#filters) ?? 'd/#' })],
      [1, () => ({ do: 'mute' })],
      [4, () => ({ do: 'end', how: dice.pick(['politely', 'with will', 'abruptly']) })],
    ])();
  }

  #subscribe({ protocolVersion, clientId }: Login): Command {
    const { dice } = this;
    const qos = dice.pick(QOS);
    // A group for each session, so that nothing depends on whose turn it is.
    const share = clientId !== '' && dice.percent(15) ? `$share/${clientId}/` : '';
    const filter = share + dice.pick(FILTERS);
    this.#filters.push(filter);
    const properties = { subscriptionIdentifier: 1 + dice.below(9) };
    const options = dice.some(25, { nl: !share, rap: true, rh: dice.pick([1, 2]), properties });
    return { do: 'subscribe', filter, options: { qos, ...(protocolVersion === 5 && options) } };
  }

  #message(protocolVersion: number, topics: string[]): Publish {
    const { dice } = this;
    const label = dice.percent(20) ? dice.pick(['same', 'same', '']) : `m${this.#labels++}`;
    return {
      topic: dice.pick(topics),
      label,
      ...dice.some(label === '' ? 0 : 12, { size: dice.pick([1000, 1000, 200_000]) }),
      retain: dice.percent(label === '' ? 70 : 20),
      ...(protocolVersion === 5 && dice.some(50, { properties: dice.some(50, PROPERTIES) })),
    };
  }
}

export function generate(seed: number): Action[] {
  const author = new Author(new Dice(seed));
  while (author.plan.actions.length < ACTIONS) author.act();
  return author.plan.actions;
}
