import { clock } from '@rehearsal/support';
import type { KafkaContext } from '../kafka-context';
import { follow, type Connection, type Follower, type Plan } from '../tap/follower';
import type { RequestOf, ResponseOf } from '../wire/api';
import { Fetch } from '../wire/apis/records';
import { ERRORS } from '../wire/error-codes';
import type { Clients } from './clients';
import type { Cursor } from './cursor';
import { Portion, type PortionParts } from './portion';
import { Reader, type FetchCall } from './reader';
import type { Roster } from './roster';
import type { GroupMember } from './group';

type Response = ResponseOf<typeof Fetch>;
type Fetched = Response['topics'][number]['partitions'][number];

/** While records flow, a fetch that has waited no longer than this for the next is surely still wanted. */
const FRESH = 5;

/** So that a consumer that is given nothing does not ask again at once, over and over. */
const BREATHER = 50;

const NOTHING = Buffer.alloc(0);

function changing(response: Response, change: (fetched: Fetched) => Partial<Fetched> | undefined): Response {
  const topics = response.topics.map((topic) => ({
    ...topic,
    partitions: topic.partitions.map((fetched) => ({ ...fetched, ...change(fetched) })),
  }));
  return { ...response, topics };
}

/** Reads each fetch, and makes deliveries of the records in its response. */
export class Fetches {
  readonly follower: Follower = follow(Fetch, { plan: (call) => this.#plan(call) });
  readonly #readers = new WeakMap<Connection, Reader>();

  constructor(
    private readonly parts: KafkaContext & PortionParts,
    private readonly roster: Roster,
    private readonly clients: Clients,
  ) {}

  #plan(call: FetchCall): Plan<RequestOf<typeof Fetch>, Response> | undefined {
    const { request, connection } = call;
    const reader = this.#readers.get(connection) ?? new Reader(connection, this.roster, this.parts.log);
    this.#readers.set(connection, reader);
    const member = reader.read(call);
    if (member === undefined) return reader.offsets.size > 0 ? this.#turnAway(call, reader) : undefined;
    const { group } = member;
    if (this.clients.isJava(connection)) member.pace = 'one ahead';
    const asked = new Map<Cursor, number>();
    for (const [book, offset] of reader.offsets) {
      const cursor = group.cursors.in(book);
      if (member.membership === 'none') cursor.owner = member;
      if (cursor.owner === member) asked.set(cursor, offset);
    }
    const isNextTelling = group.work.fetching(connection, asked);
    for (const [cursor, offset] of asked) {
      cursor.reader = connection;
      cursor.isFetching = cursor.isPositioned = true;
      cursor.isPaused = false;
      cursor.readsCommitted = request.isolationLevel === 1;
      cursor.askedAt(offset);
    }
    group.review();
    const { isAskedAgain } = reader;
    reader.isAskedAgain = false;
    const mayWait = !isAskedAgain && [...asked.keys()].every(({ isCaughtUp }) => isCaughtUp);
    const staleAt = mayWait ? (reader.isFlowing ? clock.now() + FRESH : 0) : Infinity;
    const onLost = (): void => {
      for (const cursor of asked.keys()) [cursor.isFetching, cursor.fetchedAt] = [false, clock.now()];
      group.review();
    };
    return {
      request: isNextTelling || isAskedAgain ? { ...request, maxWaitMs: 0 } : undefined,
      onLost,
      onResponse: (response) => {
        const hasRecords = response.topics.some(({ partitions }) =>
          partitions.some(({ records }) => records?.length),
        );
        // A client throws away what comes after it has paused, sought or stopped. Only a fresh fetch shows that it has not.
        reader.isAskedAgain = hasRecords && clock.now() > staleAt;
        reader.isFlowing = hasRecords;
        if (!reader.isAskedAgain) return this.#deliver(response, reader, member, asked).finally(onLost);
        onLost();
        return changing(response, () => ({ records: NOTHING }));
      },
    };
  }

  /** Whatever it got now, it could not commit. kafkajs joins again at once if it is told that a leader has moved. */
  #turnAway({ request }: FetchCall, reader: Reader): Plan<RequestOf<typeof Fetch>, Response> {
    const error = reader.isOutcastInTurn && { errorCode: ERRORS.NOT_LEADER_OR_FOLLOWER };
    return {
      request: { ...request, maxWaitMs: 0 },
      async onResponse(response) {
        await clock.sleep(BREATHER);
        return changing(response, () => ({ records: NOTHING, ...error }));
      },
    };
  }

  async #deliver(
    response: Response,
    { connection }: Reader,
    member: GroupMember,
    asked: ReadonlyMap<Cursor, number>,
  ): Promise<Response | undefined> {
    const { log, host } = this.parts;
    const portions = new Map<Fetched, Portion>();
    const changes = new Map<Fetched, Buffer>();
    for (const { name, partitions } of response.topics) {
      for (const fetched of partitions) {
        const cursor = member.group.cursors.in(log.of(name, fetched.partition));
        const offset = asked.get(cursor);
        const isElsewhere = fetched.errorCode !== ERRORS.NONE || fetched.preferredReadReplica >= 0;
        if (isElsewhere && cursor.reader === connection && member.membership !== 'none')
          cursor.reader = undefined;
        cursor.highWatermark = fetched.highWatermark;
        cursor.isBlocked = cursor.readsCommitted && fetched.lastStableOffset < fetched.highWatermark;
        if (!fetched.records?.length) continue;
        if (offset === undefined) changes.set(fetched, NOTHING);
        else portions.set(fetched, new Portion(this.parts, cursor, offset, fetched));
      }
    }
    if (portions.size === 0 && changes.size > 0) await clock.sleep(BREATHER);
    for (const { cursor } of portions.values()) await cursor.book.caughtUp();
    await host.prepare([...portions.values()].flatMap((portion) => portion.strangers()));
    if (!connection.isOpen) return undefined;
    for (const [fetched, portion] of portions) {
      const records = portion.cursor.owner === member ? portion.deliver(member, connection) : NOTHING;
      if (records) changes.set(fetched, records);
    }
    if (changes.size === 0) return undefined;
    return changing(response, (fetched) => ({ records: changes.get(fetched) ?? fetched.records }));
  }
}
