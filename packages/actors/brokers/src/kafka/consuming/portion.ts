import { messageOf } from '@rehearsal/support';
import type { Receipt } from '../../adapter';
import type { RecordedEvent } from '../../recording/recorded-event';
import type { Estate } from '../estate/estate';
import type { KafkaContext } from '../kafka-context';
import { kafkaEvent, type KafkaEvent } from '../kafka-event';
import type { Producing } from '../producing/producing';
import type { Connection } from '../tap/follower';
import {
  endOf,
  lastOffsetOf,
  ATTRIBUTES,
  readBatches,
  recordsOf,
  type Batch,
  type KafkaRecord,
} from '../wire/batches';
import { sizeLimit } from '../wire/limits';
import type { Copy, Cursor, Given } from './cursor';
import { Lot } from './lot';
import { batchWith, stepOver, withPayload } from './rewrite';
import type { GroupMember } from './group';

export interface PortionParts extends Pick<KafkaContext, 'host' | 'settings'> {
  readonly producing: Pick<Producing, 'send'>;
  readonly estate: Pick<Estate, 'isLeftOver'>;
}

interface Fetched {
  readonly records: Buffer | null;
  readonly abortedTransactions: readonly { producerId: number; firstOffset: number }[] | null;
}

/** Those whose records the client gives to its application: no markers, and nothing that it is told was aborted. */
function readable(batches: readonly Batch[], aborted: Fetched['abortedTransactions']): Set<Batch> {
  const ahead = (aborted ?? []).toSorted((one, other) => other.firstOffset - one.firstOffset);
  const aborting = new Set<number>();
  const isReadable = (batch: Batch): boolean => {
    const { attributes, producerId } = batch;
    for (let next = ahead.at(-1); next && next.firstOffset <= lastOffsetOf(batch); next = ahead.at(-1)) {
      aborting.add(next.producerId);
      ahead.pop();
    }
    const isMarker = (attributes & ATTRIBUTES.control) !== 0;
    if (isMarker) aborting.delete(producerId);
    return !isMarker && !((attributes & ATTRIBUTES.transactional) !== 0 && aborting.has(producerId));
  };
  return new Set(batches.filter(isReadable));
}

/** What one fetch has brought from one partition. */
export class Portion {
  readonly #batches: Batch[];
  readonly #readable: Set<Batch>;
  readonly #decoded = new Map<Batch, Map<number, KafkaRecord>>();
  readonly #strangers = new Map<number, KafkaEvent>();

  constructor(
    private readonly parts: PortionParts,
    readonly cursor: Cursor,
    private readonly fetchOffset: number,
    { records, abortedTransactions }: Fetched,
  ) {
    this.#batches = records ? readBatches(records) : [];
    this.#readable = readable(this.#batches, abortedTransactions);
  }

  /** The records that nobody we know has published. Ask before `deliver`. */
  strangers(): KafkaEvent[] {
    const { book } = this.cursor;
    for (const batch of this.#readable) {
      for (const offset of this.#offsetsIn(batch)) {
        if (book.at(offset) !== undefined || this.parts.estate.isLeftOver(book.topic, book.partition, offset))
          continue;
        this.#strangers.set(offset, { ...this.#eventAt(offset, batch), offset });
      }
    }
    return [...this.#strangers.values()];
  }

  /** Lists the deliveries. Gives the bytes that the member is to get, if they are not those that came. */
  deliver(member: GroupMember, connection: Connection): Buffer | undefined {
    const { cursor } = this;
    this.#enterStrangers();
    const lot = new Lot(member, connection);
    const pieces: Buffer[] = [];
    let isChanged = false;
    let isEndHidden = false;
    for (const batch of this.#batches) {
      const offsets = this.#readable.has(batch) ? this.#offsetsIn(batch) : [];
      const given = offsets.map((offset) => this.#give(offset, batch, lot));
      const isSame = given.every((one) => one === 'whole');
      isChanged ||= !isSame;
      const lastGiven = offsets[given.findLastIndex((one) => one !== 'hidden')];
      isEndHidden = !isSame && lastGiven !== lastOffsetOf(batch);
      if (isSame) pieces.push(batch.bytes);
      else if (lastGiven !== undefined) pieces.push(this.#rewritten(batch, offsets, given));
    }
    const last = this.#batches.at(-1);
    if (last === undefined) return undefined;
    if (!lot.isEmpty) member.group.work.add(lot, cursor);
    cursor.moveTo(Math.max(this.fetchOffset, endOf(last)));
    return isChanged ? Buffer.concat(isEndHidden ? [...pieces, stepOver(last)] : pieces) : undefined;
  }

  #enterStrangers(): void {
    const { book } = this.cursor;
    for (const [offset, stranger] of this.#strangers)
      if (book.at(offset) === undefined)
        book.enter(offset, { recorded: this.parts.host.fromOutside(stranger) });
  }

  #give(offset: number, batch: Batch, lot: Lot): Given {
    const { cursor } = this;
    const entry = cursor.book.at(offset);
    // It is from before a reset, or from an earlier run.
    if (typeof entry !== 'object') return 'hidden';
    const { recorded } = entry;
    const copy = entry.onlyFor as Copy | undefined;
    const struck = cursor.struck.get(offset);
    if (struck === 'hidden' || (copy && copy.group !== cursor.group)) return 'hidden';
    if (offset <= cursor.lastUncommitted) return struck ?? 'whole';
    cursor.take(offset, recorded);
    if (!struck && !copy && !recorded.period.faults.isIdle)
      return this.#mistreat(offset, this.#eventAt(offset, batch), recorded, lot);
    if (copy) lot.add(offset, recorded.handTo(lot.member.receiver, copy));
    else lot.hand(offset, recorded);
    recorded.arrive();
    return struck ?? 'whole';
  }

  #mistreat(offset: number, event: KafkaEvent, recorded: RecordedEvent, lot: Lot): Given {
    const { host, producing } = this.parts;
    const { book, group, struck } = this.cursor;
    let given: Given = 'hidden';
    const pass = (changed: KafkaEvent, receipt: Receipt): boolean => {
      given = changed.payload === event.payload ? 'whole' : changed.payload;
      lot.add(offset, receipt);
      return true;
    };
    const append = (changed: KafkaEvent, releasedAt: number | undefined): void => {
      recorded.depart();
      producing
        .send({ ...changed, partition: book.partition }, recorded, { group, releasedAt } satisfies Copy)
        .catch((error: unknown) => {
          if (!recorded.period.isOver)
            host.noteProblem(`A fault could not append its copy to "${book.topic}": ${messageOf(error)}`);
        })
        .finally(() => recorded.arrive());
    };
    const lane = { pass, inject: pass, withhold: () => {} };
    if (host.handOver({ recorded, event, receiver: lot.member.receiver, lane, append }))
      struck.set(offset, given);
    return given;
  }

  #rewritten(batch: Batch, offsets: readonly number[], given: readonly Given[]): Buffer {
    const kept = given.flatMap((one, index) => {
      const record = this.#recordsIn(batch).get(offsets[index] as number) as KafkaRecord;
      return one === 'hidden' ? [] : one === 'whole' ? record : withPayload(record, one);
    });
    return batchWith(batch, kept);
  }

  /** From the one that was asked for. Only a batch with gaps has to be read to know them. */
  #offsetsIn(batch: Batch): number[] {
    const first = Math.max(batch.baseOffset, this.fetchOffset);
    if (batch.count !== batch.lastOffsetDelta + 1)
      return [...this.#recordsIn(batch).keys()].filter((offset) => offset >= first);
    const offsets: number[] = [];
    for (let offset = first; offset <= lastOffsetOf(batch); offset++) offsets.push(offset);
    return offsets;
  }

  #eventAt(offset: number, batch: Batch): KafkaEvent {
    const { topic, partition } = this.cursor.book;
    return kafkaEvent(
      topic,
      partition,
      this.#recordsIn(batch).get(offset) as KafkaRecord,
      batch.baseTimestamp,
    );
  }

  #recordsIn(batch: Batch): Map<number, KafkaRecord> {
    let records = this.#decoded.get(batch);
    if (records === undefined) {
      const all = recordsOf(batch, sizeLimit(this.parts.settings.maxBodyBytes));
      records = new Map(all.map((record) => [batch.baseOffset + record.offsetDelta, record]));
      this.#decoded.set(batch, records);
    }
    return records;
  }
}
