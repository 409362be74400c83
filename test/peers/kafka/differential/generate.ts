import { Dice } from '../../real-brokers/differential/dice';
import { LIBRARIES } from '../clients/use-libraries';
import type { Action, Batch, Draft, Writer } from './program';

const LENGTH = 26;
const TOPICS = ['orders', 'a.b_c'];
const GROUPS = ['bank', 'audit'];
const KEYS = ['k1', 'k2', '', '\x00\xff\xfe', '{"id":7}'];
const HEADERS: Draft['headers'][] = [
  [['kind', 'new']],
  [['empty', '']],
  [['nothing', null]],
  [['bytes', '\x00\x80\xff']],
  [
    ['Twice', '1'],
    ['Twice', '2'],
  ],
];

export function generate(seed: number): Action[] {
  const dice = new Dice(seed);
  // kafkajs has only gzip, so it reads in every third program, and the others have all the compressions.
  const readers = LIBRARIES.filter((library) => library !== 'kafkajs' || seed % 3 === 0);
  const codecs = readers.includes('kafkajs') ? ['none', 'gzip'] : ['none', 'gzip', 'snappy', 'lz4', 'zstd'];
  const members = new Map<string, Writer['by']>();
  let labels = 0;

  const by = () => dice.pick(LIBRARIES);
  // kafkajs sets offsets by running a consumer for five seconds, and takes a group of the consumer protocol for dead.
  const modern = () => dice.pick(['java', 'librdkafka']);
  const topic = () => dice.pick(TOPICS);
  const anyTopic = () => (dice.percent(25) ? dice.pick(['spare', 'unknown']) : topic());
  const group = () => dice.pick(GROUPS);
  const member = () => dice.pick([...members.keys()]) ?? group();
  const partition = () => dice.below(3);

  const draft = (): Draft => ({
    label: dice.percent(85) ? `m${labels++}` : dice.pick([null, '']),
    time: dice.below(1000),
    partition: partition(),
    ...dice.some(50, {
      key: dice.pick(KEYS),
      headers: dice.pick(HEADERS),
      size: dice.pick([200, 200, 20_000]),
    }),
  });
  const batch = (to = topic()): Batch => {
    if (dice.percent(15))
      return { topic: to, records: [{ ...draft(), key: `k${dice.below(9)}`, partition: undefined }] };
    return { topic: to, records: Array.from({ length: 1 + dice.below(6) }, draft) };
  };
  const writer = (library = by(), acks = dice.pick([-1, -1, 1, 0])): Writer => ({
    by: library,
    settings: {
      acks,
      'enable.idempotence': acks === -1,
      'compression.type': dice.pick(library === 'kafkajs' ? codecs.slice(0, 2) : codecs),
    },
  });
  const join = (): Action => {
    const [name, library] = [GROUPS.find((one) => !members.has(one)), dice.pick(readers)];
    if (name === undefined) return { do: 'commit', group: member() };
    members.set(name, library);
    return {
      do: 'join',
      by: library,
      group: name,
      topics: dice.percent(60) ? TOPICS : [topic()],
      isolation: dice.pick(['read_committed', 'read_committed', 'read_uncommitted']),
      protocol: library !== 'kafkajs' && dice.percent(40) ? 'consumer' : 'classic',
    };
  };
  const leave = (name = member()): Action => (members.delete(name), { do: 'leave', group: name });
  const transact = (offsetsOf = dice.percent(40) ? member() : undefined): Action => ({
    do: 'transact',
    ...writer(members.get(offsetsOf!), -1),
    batches: Array.from({ length: 1 + dice.below(2) }, () => batch()),
    ...dice.some(40, { meanwhile: { ...batch(), ...writer(by(), -1) } }),
    offsetsOf,
    end: dice.pick(['commit', 'fence', 'abort', 'commit', 'abort']),
  });
  const time = () => dice.pick(['start', 'end', dice.below(1000), dice.below(1000)]);

  const choices: [number, () => Action][] = [
    [12, () => ({ do: 'send', ...batch(), ...writer() })],
    [1, () => ({ do: 'send', ...batch('unforeseen'), ...writer(by(), 1) })],
    [1, () => ({ do: 'sendTooMuch', by: by(), topic: topic() })],
    [5, transact],
    [6, join],
    [4, () => ({ do: 'commit', group: member() })],
    [3, leave],
    [4, () => ({ do: 'seek', group: member(), back: dice.pick([1, 2, 5, 'out of range']) })],
    [4, () => ({ do: 'offsetAt', by: by(), topic: topic(), partition: partition(), time: time() })],
    [3, () => ({ do: 'committed', by: by(), group: group(), topic: topic(), partition: partition() })],
    [
      2,
      () => ({
        do: 'setOffsets',
        by: modern(),
        group: group(),
        topic: topic(),
        partition: 0,
        offset: dice.below(4),
      }),
    ],
    [2, () => ({ do: 'describeGroup', by: modern(), group: group() })],
    [1, () => ({ do: 'deleteGroup', by: by(), group: group() })],
    [2, () => ({ do: 'leaders', by: by(), topic: anyTopic() })],
    [
      2,
      () => ({
        do: 'setting',
        by: by(),
        topic: anyTopic(),
        name: dice.pick(['cleanup.policy', 'segment.ms']),
      }),
    ],
    [
      2,
      () => ({
        do: 'createTopic',
        by: by(),
        topic: dice.pick(['spare', 'orders', 'not valid']),
        partitions: 2,
      }),
    ],
    [
      1,
      () => ({
        do: 'growTopic',
        by: by(),
        topic: dice.pick(['spare', 'unknown']),
        partitions: 1 + dice.below(4),
      }),
    ],
    [1, () => ({ do: 'deleteTopic', by: by(), topic: dice.pick(['spare', 'unknown']) })],
  ];
  const opening = [...TOPICS, ...(dice.percent(50) ? ['spare'] : [])].map((name): Action => ({
    do: 'createTopic',
    by: by(),
    topic: name,
    partitions: 1 + dice.below(3),
    ...dice.some(50, { config: { 'segment.ms': '86400000' } }),
  }));
  const middle = Array.from({ length: LENGTH }, () => dice.weighted(choices)());
  // At the end, a new group reads everything.
  const all = { topics: TOPICS, isolation: 'read_committed', protocol: 'classic' } as const;
  return [...opening, ...middle, { do: 'join', by: dice.pick(readers), group: 'last', ...all }];
}
