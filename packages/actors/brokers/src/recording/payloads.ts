import {
  distinctViolations,
  type ContractEvents,
  type EventVerdict,
  type WireKey,
} from '@rehearsal/contract';
import {
  resolveLimits,
  TOMBSTONE,
  type Content,
  type ContentReader,
  type Limits,
  type Message,
} from '@rehearsal/core';
import { toPayload } from '@rehearsal/json-schema';
import { UsageError } from '@rehearsal/support';
import type { BrokerEvent } from '../broker-event';
import type { BrokerOptions } from '../broker-options';
import { ChannelNames, namesOf } from '../contracts/channel-names';
import { declarationsIn, isOfDocument } from '../contracts/declarations';
import { messageIn } from '../contracts/declared-messages';
import type { Dialect } from '../contracts/dialect';
import { EventContracts } from '../contracts/event-contracts';
import { judgeEvent } from '../contracts/event-judge';
import { heldToOwn } from '../contracts/held-to-own';
import { correlationIdOf, Replies } from '../contracts/replies';
import { Registry, type RegistrySettings } from '../registry/registry';
import { compressedLike } from './compression';
import { eventBody } from './event-body';
import { eventOf, mayBeCloudEvent, openEvent, placeNameOf, placeOf } from './open-event';
import { encodeAgain, writeAgain } from './write-again';

/** The contract's first. A reply does not go by the name of its operation, which means the request. */
function namesIn(verdict: EventVerdict | undefined): string[] {
  const requests = verdict?.matches.filter((one) => one.direction === 'request' && isOfDocument(one)) ?? [];
  return requests.flatMap(({ operation }) => namesOf(operation));
}

/** The value that a schema makes of a key: the registry's, or else the contract's. */
function keyOf({ bytes, decoded }: WireKey, verdict: EventVerdict | undefined): unknown {
  if (decoded !== undefined || bytes === undefined) return decoded;
  return verdict?.matches
    .map((match) => messageIn(match)?.recordKey?.decode?.(bytes))
    .find((key) => key !== undefined);
}

/** Gives payloads their meaning: a body, an operation, and what their contracts say of them. */
export class Payloads {
  readonly operationField: string | undefined;
  readonly limits: Limits;
  readonly contracts: EventContracts;
  readonly channels: ChannelNames;
  readonly replies: Replies;
  readonly registry: Registry | undefined;
  /** From then on, a name may be a type, and a `body` only a part of its payload. */
  hasSeenCloudEvent = false;

  constructor(
    options: BrokerOptions,
    readonly dialect: Dialect,
    settings: Omit<RegistrySettings, 'limits'>,
  ) {
    this.operationField = options.operationField;
    this.limits = resolveLimits(options.limits);
    this.contracts = new EventContracts(options, dialect.matches);
    this.channels = new ChannelNames(dialect, this.operationField);
    this.replies = new Replies(this);
    const { registry } = options;
    if (registry && !dialect.hasPartitions) throw new UsageError('The option "registry" is for Kafka.');
    this.registry = registry ? new Registry(registry, { ...settings, limits: this.limits }) : undefined;
  }

  /** Whether anything describes events, so that one can have violations. */
  get isChecking(): boolean {
    return (this.contracts.all ?? this.registry) !== undefined;
  }

  readonly read: ContentReader = (message): Content => {
    const event = eventOf(message);
    const opened = openEvent(event, this);
    const { decoded, cloudEvent, wire } = opened;
    const { all, documents } = this.contracts;
    const judge = (by: ContractEvents): EventVerdict | undefined =>
      judgeEvent(by, wire, cloudEvent, message.answers);
    const senders = message.answers ? undefined : this.contracts.ofRole(message.from);
    const verdict = heldToOwn(all && judge(all), senders, judge);
    const declared = namesIn(verdict);
    const place = placeNameOf(event, this.dialect);
    const named = verdict?.name !== undefined && declared.includes(verdict.name) ? verdict.name : declared[0];
    const operation = named ?? wire.name ?? place;
    const others = [...declared, verdict?.name && verdict.message, wire.name, place];
    const isEnvelope = cloudEvent?.mode === 'structured';
    this.hasSeenCloudEvent ||= cloudEvent !== undefined;
    const isNamedByPayload = this.operationField !== undefined || (documents !== undefined && !named);
    const body = eventBody(opened, verdict);
    const [ofContract = [], ofWriter] = [verdict?.violations, decoded.registered?.violations];
    return {
      operation,
      otherNames: others.filter((name): name is string => Boolean(name) && name !== operation),
      ...body,
      unread: body.unread && isNamedByPayload && !cloudEvent ? 'operation' : body.unread,
      envelope: isEnvelope && decoded.body ? { whole: decoded.body } : undefined,
      matched: verdict && declarationsIn(verdict),
      path: verdict?.parameters,
      key: wire.key && keyOf(wire.key, verdict),
      violations: ofWriter?.length ? distinctViolations([...ofWriter, ...ofContract]) : ofContract,
      correlationIds: [correlationIdOf(event.headers), verdict?.correlationId].filter(
        (id) => id !== undefined,
      ),
    };
  };

  /** The event's name, if that is known without reading its payload. */
  plainNameOf(event: BrokerEvent): string | undefined {
    const isPlain = this.operationField === undefined && !this.contracts.documents && !mayBeCloudEvent(event);
    return isPlain ? placeNameOf(event, this.dialect) : undefined;
  }

  /** All that the event goes by, but for the operation of a request that it answers. */
  namesOf(message: Message): readonly string[] {
    const name = this.plainNameOf(eventOf(message));
    return name === undefined ? message.otherNames : [name];
  }

  /** What one contract makes of an event, whatever the others say. */
  judge(contract: ContractEvents, event: BrokerEvent, request?: Message): EventVerdict | undefined {
    const { wire, cloudEvent } = openEvent(event, this);
    return judgeEvent(contract, wire, cloudEvent, request);
  }

  /** The same for a message, which is read only if the contract has an operation where it was published. */
  judgeAgain(contract: ContractEvents, message: Message): EventVerdict | undefined {
    const event = eventOf(message);
    const place = placeOf(event, this.dialect);
    return contract.operationsAt(place).length > 0 ? this.judge(contract, event) : undefined;
  }

  /** The events that were recorded here. A trace may be shared with other brokers. */
  eventsAmong(messages: readonly Message[]): Message[] {
    return messages.filter((one) => one.kind === 'event' && one.toRecord().content === this.read);
  }

  /**
   * An event's payload with its body changed, in the form, the encoding and the compression that it had. On Kafka,
   * null makes a tombstone.
   * @param request The event that it answers.
   */
  rewrite(event: BrokerEvent, change: (value: unknown) => unknown, request?: Message): Buffer {
    if (!this.dialect.hasPartitions) return this.#rewrite(event, change, request);
    if (event.payload === TOMBSTONE) {
      const value = change(null);
      return value === null ? TOMBSTONE : toPayload(value);
    }
    let isRemoved = false;
    const unlessNull = (value: unknown): unknown => {
      const changed = change(value);
      isRemoved = changed === null;
      return isRemoved ? value : changed;
    };
    const bytes = this.#rewrite(event, unlessNull, request);
    return isRemoved ? TOMBSTONE : bytes;
  }

  #rewrite(event: BrokerEvent, change: (value: unknown) => unknown, request?: Message): Buffer {
    const opened = openEvent(event, this);
    const { all } = this.contracts;
    const matches = all && judgeEvent(all, opened.wire, opened.cloudEvent, request)?.matches;
    const decoding = matches?.find(({ isDecoded }) => isDecoded);
    const bytes = decoding ? encodeAgain(decoding, opened, change) : writeAgain(opened, change);
    // Bytes may only begin as if they were compressed.
    return opened.decoded.isOpaque ? bytes : compressedLike(event, bytes);
  }
}
