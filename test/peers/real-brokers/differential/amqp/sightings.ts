import { digestOf, labelOf } from '../payload';
import { REPLY_TO, SERVER_NAMED, type Action } from './program';

/** Takes times and the broker's random names out of what clients see, and puts those names into what they do. */
export class Sightings {
  readonly #queues = new Map<string, string>();
  readonly #replyAddresses = new Map<string, string>();

  concrete(action: Action): Action {
    return JSON.parse(
      JSON.stringify(action),
      (_, value) => this.#queues.get(value) ?? this.#replyAddresses.get(value) ?? value,
    );
  }

  noteResult(action: Action, result: unknown): void {
    const { queue } = (result ?? {}) as { queue?: string };
    if (action.do === 'queue' && queue?.startsWith(SERVER_NAMED)) this.#queues.set(action.queue, queue);
  }

  normal(seen: unknown): unknown {
    let text = JSON.stringify(seen, (name, value) => {
      if (name === 'x-death')
        return value.map((death: object) => ({ ...death, ...('time' in death && { time: 0 }) }));
      if (typeof value?.body !== 'string') return value;
      const body = Buffer.from(value.body, 'base64');
      const replyTo = value.properties.replyTo ?? value.properties.reply_to;
      if (replyTo?.startsWith(REPLY_TO)) this.#replyAddresses.set(`${REPLY_TO}.${labelOf(body)}`, replyTo);
      return { ...value, body: digestOf(body) };
    });
    for (const [name, real] of this.#queues) text = text.replaceAll(real, name);
    return JSON.parse(text.replace(/(amq\.rabbitmq\.reply-to\.)[^"]+/g, '$1random'));
  }
}
