import type { MessageView } from '../report-data';
import type { Place } from './address';

function routeOf({ from, to, kind }: MessageView): string {
  return `${from}.${to.join('.')}.${kind}.`;
}

/**
 * Names messages for the address. A number changes when another run sends something more, or in another order,
 * so a message is also known as, say, the second request `pay` from the shop to the bank.
 */
export class Landmarks {
  readonly #names = new Map<MessageView, string>();

  constructor(messages: readonly MessageView[]) {
    const counts = new Map<string, number>();
    for (const message of messages) {
      const sort = routeOf(message) + message.label;
      counts.set(sort, (counts.get(sort) ?? 0) + 1);
      this.#names.set(message, `${sort}.${counts.get(sort)}`);
    }
  }

  placeOf(message: MessageView): Place {
    return { message: message.number, which: this.#names.get(message) };
  }

  find({ message: number, which }: Place): MessageView | undefined {
    const messages = [...this.#names.keys()];
    return (
      messages.find((one) => this.#names.get(one) === which) ??
      // Without a contract, a label may hold an id that is new in each run.
      messages.find((one) => one.number === number && (which?.startsWith(routeOf(one)) ?? true))
    );
  }
}
