import type * as FastCheck from 'fast-check';
import { bodyMisfits, type RequestCodec, type RequestParts, type ResponseCodec } from '@rehearsal/contract';
import { isUndeclaredField, ValidationError, type MessagePattern, type Violation } from '@rehearsal/core';
import { fieldOf, groupOf } from '@rehearsal/json-schema';
import { arbitraryOf, checkPartial, sampleShape, type Shape } from '@rehearsal/shapes';
import { checkSeed, copyValue, lazy, loadDependency, UsageError } from '@rehearsal/support';
import type { Channel } from './channel';

/** An event's plain value is its payload. With no channel, it is the reply of an operation that has none. */
export class ChannelCodec implements RequestCodec, ResponseCodec {
  readonly takesFieldsInOrder = false;

  readonly shape: () => Shape | undefined = lazy(() => {
    const options = this.channel?.messages.flatMap(({ payload }) => payload.shape() ?? []) ?? [];
    return options.length > 1 ? { kind: 'union', options } : options[0];
  });

  /** @param isPartial Whether other schemas may describe more of the same event. */
  constructor(
    private readonly name: string,
    private readonly channel: Channel | undefined,
    private readonly isPartial: boolean,
  ) {}

  /** Successive seeds go through the messages, and through the valid examples of each. */
  sample(seed: number): unknown {
    checkSeed(seed);
    const messages = this.channel?.messages ?? [];
    const message = messages.at((seed - 1) % messages.length);
    if (message === undefined) return undefined;
    const { payload } = message;
    const shape = payload.shape();
    const examples = message.examples.filter((example) => payload.validate(example).length === 0);
    const example = examples.at(Math.floor((seed - 1) / messages.length) % examples.length);
    if (example !== undefined) return payload.complete?.(example) ?? copyValue(example);
    return shape && sampleShape(shape, { seed });
  }

  arbitrary(): FastCheck.Arbitrary<unknown> {
    const shape = this.shape();
    return shape ? arbitraryOf(shape) : loadDependency<typeof FastCheck>('fast-check').constant(undefined);
  }

  validate(value: unknown): readonly Violation[] {
    if (this.channel) return this.channel.trialOf(value).violations;
    return value === undefined ? [] : [{ path: '', message: `${this.name} has no reply` }];
  }

  misfits({ body, path }: MessagePattern): Violation[] {
    const shapes = this.channel?.messages.flatMap(({ payload }) => payload.bodyShapes()) ?? [];
    const place = this.isPartial ? undefined : this.channel?.place;
    const parameters = place?.names.map((name) => fieldOf(name, place.shapeOf(name), true));
    return [
      // On Kafka, any channel may have a tombstone.
      ...(body === null && this.channel
        ? []
        : bodyMisfits(shapes.length > 0 ? shapes : [{ kind: 'union', options: [] }], body)),
      ...(parameters ? checkPartial({ kind: 'object', content: groupOf(parameters) }, path, 'path') : []),
    ];
  }

  fromArguments(args: readonly unknown[]): unknown {
    if (args.length > 1)
      throw new UsageError(`${this.name} takes one argument, its payload, not ${args.length}.`);
    return args[0];
  }

  patternFrom(args: readonly unknown[]): MessagePattern {
    const pattern = args.length === 0 ? {} : ({ body: this.fromArguments(args) } as MessagePattern);
    const violations = this.misfits(pattern).filter(
      (misfit) => !this.isPartial || !isUndeclaredField(misfit),
    );
    if (violations.length > 0) throw new ValidationError(`The stub for ${this.name}`, violations);
    return pattern;
  }

  fromParts({ body }: RequestParts): unknown {
    return body;
  }

  partsOf(body: unknown): RequestParts {
    return { body };
  }

  /** AsyncAPI has no faults. */
  declares(): boolean {
    return false;
  }
}
