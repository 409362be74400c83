import type { Message } from '@rehearsal/core';
import type { BrokerEvent, Party } from '../broker-event';
import type { Payloads } from './payloads';

/** The requests that want their answers at one address. */
interface Asked {
  readonly unanswered: Set<Message>;
  readonly byId: Map<string, Message[]>;
}

function hasReached({ deliveries }: Message, { service }: Party): boolean {
  return deliveries.some(({ toService }) => toService === service);
}

/** Pairs an answer with its request: by the address that the request gave, and by its correlation id. */
export class Questions {
  readonly #byAddress = new Map<string, Asked>();
  #wishes = new WeakMap<Message, { readonly address: string; readonly id: string | undefined }>();

  constructor(private readonly payloads: Payloads) {}

  /** Takes any event, and keeps it if it asks for an answer. */
  add(message: Message, event: BrokerEvent): void {
    const expected = this.payloads.replies.expectedBy(event);
    // An answer often repeats all the properties of its request.
    if (expected === undefined || message.answers !== undefined) return;
    const { id } = expected;
    const address = event.answerAt ?? expected.topic;
    const asked = this.#byAddress.get(address) ?? {
      unanswered: new Set(),
      byId: new Map<string, Message[]>(),
    };
    this.#byAddress.set(address, asked);
    this.#wishes.set(message, { address, id });
    asked.unanswered.add(message);
    if (id === undefined) return;
    const sameId = asked.byId.get(id);
    if (sameId) sameId.push(message);
    else asked.byId.set(id, [message]);
  }

  /** A consumer was told `given` as the request's address for answers. Gives the address that it stands for. */
  alias(request: Message, given: string): string | undefined {
    const address = this.#wishes.get(request)?.address;
    const asked = address === undefined ? undefined : this.#byAddress.get(address);
    if (asked) this.#byAddress.set(given, asked);
    return address;
  }

  /**
   * The request that an event answers, which then counts as answered.
   * @param cause What a mock was serving.
   * @param isRouted Whether the event comes to any queue.
   */
  answeredBy(
    event: BrokerEvent,
    sender: Party,
    cause: Message | undefined,
    isRouted: () => boolean,
    address = event.topic,
  ): Message | undefined {
    if (this.#byAddress.size === 0) return undefined;
    // Spring AMQP writes an address as exchange/key.
    const asked = this.#byAddress.get(address) ?? this.#byAddress.get(`${event.exchange}/${address}`);
    if (asked === undefined || this.payloads.replies.isRequest(event)) return undefined;
    const isCause = cause && this.#byAddress.get(this.#wishes.get(cause)?.address ?? '') === asked;
    const request = isCause ? cause : this.#choose(asked, this.payloads.replies.idIn(event), sender);
    if (request === undefined) return undefined;
    // A reply address is a queue's name, which another exchange than the default need not know.
    const isAstray = event.exchange && !isCause && request.headers['reply-to'] === address && !isRouted();
    if (isAstray) return undefined;
    asked.unanswered.delete(request);
    return request;
  }

  forget(): void {
    this.#byAddress.clear();
    this.#wishes = new WeakMap();
  }

  #choose({ unanswered, byId }: Asked, id: string | undefined, sender: Party): Message | undefined {
    const sameId = id === undefined ? undefined : byId.get(id);
    if (sameId) {
      // A request may have several answers, and be passed on to a service that answers in its receiver's place.
      while (sameId.length > 1 && !unanswered.has(sameId[0] as Message)) sameId.shift();
      return sameId.find((one) => unanswered.has(one) && hasReached(one, sender)) ?? sameId[0];
    }
    // With no id to go by, only one who got a request can be answering it.
    for (const request of unanswered) {
      const hasNoId = request.headers['correlation-id'] === undefined;
      const fits = id === undefined ? hasNoId : this.#wishes.get(request)?.id === undefined;
      if (fits && hasReached(request, sender)) return request;
    }
    return undefined;
  }
}
