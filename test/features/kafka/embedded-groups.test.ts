import type { RequestOf } from '../../../packages/actors/brokers/src/kafka/wire/api';
import { CreatePartitions } from '../../../packages/actors/brokers/src/kafka/wire/apis/admin';
import { ConsumerGroupHeartbeat } from '../../../packages/actors/brokers/src/kafka/wire/apis/consumers';
import { Heartbeat, JoinGroup, SyncGroup } from '../../../packages/actors/brokers/src/kafka/wire/apis/groups';
import { OffsetCommit } from '../../../packages/actors/brokers/src/kafka/wire/apis/offsets';
import { errorName } from '../../../packages/actors/brokers/src/kafka/wire/error-codes';
import type { Draft } from '../../../packages/actors/brokers/src/kafka/wire/fields';
import { useBareKafka, type Ask } from './embedded-rig';

const kafka = useBareKafka();
const [groupId, name] = ['billing', 'orders'];
const LONG = 600_000;
let topicId: string;

beforeEach(async () => {
  topicId = await kafka.createTopic(name, 4);
});

async function commit(ask: Ask, identity: { memberId?: string; generation?: number }): Promise<string> {
  const { topics } = await ask(OffsetCommit, {
    groupId,
    ...identity,
    topics: [{ name, partitions: [{ offset: 1 }] }],
  });
  return errorName(topics[0]!.partitions[0]!.errorCode);
}

async function classic(settings: Draft<RequestOf<typeof JoinGroup>> = {}) {
  const { ask, socket } = await kafka.wire();
  const me = { groupId, memberId: '', generation: -1, instanceId: settings.instanceId };
  const request = {
    sessionTimeoutMs: LONG,
    rebalanceTimeoutMs: LONG,
    protocolType: 'test',
    protocols: [{ name: 'p' }],
  };
  async function join() {
    const joined = await ask(JoinGroup, { ...request, ...settings, ...me });
    Object.assign(me, { memberId: joined.memberId, generation: joined.generation });
    return joined;
  }
  if (!settings.instanceId) await join();
  return {
    me,
    socket,
    join,
    async sync(shares: Record<string, string> = {}): Promise<string> {
      const assignments = Object.entries(shares).map(([memberId, share]) => ({
        memberId,
        assignment: Buffer.from(share),
      }));
      return String(
        (await ask(SyncGroup, { ...me, protocolType: 'test', protocolName: 'p', assignments })).assignment,
      );
    },
    beat: async () => errorName((await ask(Heartbeat, me)).errorCode),
    commit: (identity = {}) => commit(ask, { ...me, ...identity }),
  };
}

async function settled(settings?: Parameters<typeof classic>[0]) {
  const member = await classic(settings);
  await member.join();
  await member.sync({ [member.me.memberId]: 'all' });
  return member;
}

describe('the classic protocol', () => {
  test('a member may commit as a rebalance begins, but not before its assignment, or for another generation', async () => {
    const [first, second] = [await settled(), await classic()];
    const joining = second.join();
    await kafka.roundTrip();
    expect([await first.beat(), await first.commit()]).toEqual(['REBALANCE_IN_PROGRESS', 'NONE']);
    expect([await first.join(), await joining]).toMatchObject([
      { generation: 2, members: [{}, {}] },
      { members: [] },
    ]);
    expect(await first.commit()).toBe('REBALANCE_IN_PROGRESS');

    const syncing = second.sync();
    expect([await first.sync({ [second.me.memberId]: 'half' }), await syncing]).toEqual(['', 'half']);
    expect(await first.commit({ generation: 1 })).toBe('ILLEGAL_GENERATION');
    expect(await first.commit({ generation: -1, memberId: '' })).toBe('UNKNOWN_MEMBER_ID');
    expect(await first.commit()).toBe('NONE');
  });

  test.each([{ sessionTimeoutMs: 50 }, { rebalanceTimeoutMs: 50 }])(
    'a silent member is left out after its %j',
    async (timeout) => {
      const silent = await settled(timeout);
      const { members } = await (await classic({ ...timeout, sessionTimeoutMs: LONG })).join();
      expect([members.length, await silent.beat()]).toEqual([1, 'UNKNOWN_MEMBER_ID']);
    },
  );

  test('a rebalance waits for a client that was given an id, until it hangs up', async () => {
    const [one, other, gone] = [await classic(), await classic(), await classic()];
    const joining = one.join();
    await kafka.roundTrip();
    void other.join();
    await kafka.roundTrip();
    gone.socket.destroy();
    expect(await joining).toMatchObject({ generation: 1, members: [{}, {}] });
  });

  test('a static member gets its share back with no rebalance, and its former self is fenced', async () => {
    const former = await settled({ instanceId: 'pod-0' });
    const member = await classic({ instanceId: 'pod-0' });
    expect(await member.join()).toMatchObject({ generation: 1, skipAssignment: true });
    expect([await member.sync(), await former.beat()]).toEqual(['all', 'FENCED_INSTANCE_ID']);
  });
});

describe('the consumer protocol', () => {
  type Beat = Draft<RequestOf<typeof ConsumerGroupHeartbeat>>;

  async function consumer(memberId: string, settings: Beat = {}) {
    const { ask } = await kafka.wire();
    const member = {
      epoch: 0,
      partitions: [] as number[],
      async beat(more: Beat = {}): Promise<number[] | string> {
        const response = await ask(ConsumerGroupHeartbeat, {
          groupId,
          memberId,
          memberEpoch: member.epoch,
          ...more,
        });
        if (response.errorCode !== 0) return errorName(response.errorCode);
        member.epoch = response.memberEpoch;
        member.partitions =
          response.assignment?.topics.flatMap(({ partitions }) => partitions) ?? member.partitions;
        return member.partitions;
      },
      acknowledge: () => member.beat({ owned: [{ id: topicId, partitions: member.partitions }] }),
      commit: (generation: number) => commit(ask, { memberId, generation }),
    };
    const joined = await member.beat({
      topicNames: [name],
      rebalanceTimeoutMs: LONG,
      owned: [],
      ...settings,
    });
    return Object.assign(member, { joined });
  }

  test.each([
    ['uniform', [2, 3], [0, 1]],
    ['range', [0, 1], [2, 3]],
  ])('with %s, a partition moves only when its owner has given it up', async (assignor, kept, moved) => {
    const [first, second] = [await consumer('a', { assignor }), await consumer('b', { assignor })];
    expect([first.joined, second.joined]).toEqual([[0, 1, 2, 3], []]);
    expect([await first.beat(), await first.beat(), await second.beat()]).toEqual([kept, kept, []]);
    expect([await first.acknowledge(), await second.beat()]).toEqual([kept, moved]);
    expect([await first.commit(first.epoch - 1), await first.commit(first.epoch)]).toEqual([
      'STALE_MEMBER_EPOCH',
      'NONE',
    ]);
    expect(await first.beat({ memberEpoch: 99 })).toBe('FENCED_MEMBER_EPOCH');

    await first.beat({ memberEpoch: -1 });
    expect(await second.beat()).toEqual([0, 1, 2, 3]);
  });

  test('a member that does not give up its partitions in time is left out', async () => {
    const [stuck, second] = [await consumer('a', { rebalanceTimeoutMs: 20 }), await consumer('b')];
    await stuck.beat();
    while (second.partitions.length === 0) await second.beat();
    expect([second.partitions, await stuck.beat()]).toEqual([[0, 1, 2, 3], 'UNKNOWN_MEMBER_ID']);
  });

  test('a pattern matches whole names, and takes in new topics and partitions', async () => {
    const member = await consumer('a', { topicNames: [], topicRegex: 'order|pay.*' });
    expect(member.joined).toEqual([]);
    await kafka.createTopic('payments');
    expect(await member.beat()).toEqual([0]);
    await (await kafka.wire()).ask(CreatePartitions, { topics: [{ name: 'payments', count: 2 }] });
    expect(await member.beat()).toEqual([0, 1]);
  });

  test('a static member keeps its partitions while it is away', async () => {
    const former = await consumer('a', { instanceId: 'pod-0' });
    expect((await consumer('b', { instanceId: 'pod-0' })).joined).toBe('UNRELEASED_INSTANCE_ID');
    await former.beat({ memberEpoch: -2 });
    expect((await consumer('c')).joined).toEqual([]);
    expect((await consumer('b', { instanceId: 'pod-0' })).joined).toEqual([2, 3]);
  });

  test('a group with members of the other protocol is refused, and that is a problem', async () => {
    await settled();
    expect((await consumer('a')).joined).toBe('INVALID_REQUEST');
    expect(kafka.takeProblems()).toEqual([
      expect.stringContaining('cannot mix both values of group.protocol'),
    ]);
  });
});
