import {
  BaseOperation,
  type Codecs,
  type Operation,
  type OperationEvents,
  type WireEvent,
} from '@rehearsal/contract';
import { lazy, UsageError } from '@rehearsal/support';
import { Channel } from './channels/channel';
import { ChannelCodec } from './channels/channel-codec';
import { textAt } from './channels/headers';
import type { Location, OperationModel } from './model/models';

export function notForHttp(source: string): UsageError {
  return new UsageError(`${source} is an AsyncAPI contract, which is for Broker and EventMock.`);
}

class OperationChannels implements OperationEvents {
  readonly action: OperationEvents['action'];
  readonly request: Channel;
  readonly response: Channel | undefined;
  readonly replyLocation: Location | undefined;

  constructor({ name, action, request, reply }: OperationModel) {
    this.action = action;
    this.request = new Channel(request, `the ${name} event`);
    this.response = reply && new Channel(reply, `the reply to ${name}`);
    this.replyLocation = reply?.location;
  }

  replyAddress(request: WireEvent): string | undefined {
    const { response, replyLocation } = this;
    if (response === undefined) return undefined;
    const { value, parameters } = this.request.read(request);
    const stated = replyLocation && textAt(replyLocation, request.headers, value);
    const [address] = response.place.topics;
    // A parameter that the request does not have is the requester's own choice, which only `reply-to` can tell.
    if (stated !== undefined || !address?.names.every((name) => Object.hasOwn(parameters, name)))
      return stated;
    return address.fill((name) => String(parameters[name]));
  }
}

export class EventOperation extends BaseOperation implements Operation {
  readonly documentation: string | undefined;
  readonly method = undefined;
  readonly path = undefined;
  readonly port = undefined;
  readonly faults = [];
  readonly #source: string;
  readonly #events: OperationChannels;
  readonly #codecs: () => Codecs;

  constructor(model: OperationModel, source: string) {
    super(model.name, model.reply ? 'call' : 'event');
    const isPartial = model.action === undefined;
    this.documentation = model.documentation;
    this.#source = source;
    this.#events = new OperationChannels(model);
    this.#codecs = lazy(() => ({
      request: new ChannelCodec(model.name, this.#events.request, isPartial),
      response: new ChannelCodec(model.name, this.#events.response, isPartial),
    }));
  }

  get route(): undefined {
    return undefined;
  }

  get codecs(): Codecs {
    return this.#codecs();
  }

  get events(): OperationChannels {
    return this.#events;
  }

  get wire(): never {
    throw notForHttp(this.#source);
  }
}
