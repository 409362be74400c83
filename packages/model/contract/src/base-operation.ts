import type { Arbitrary } from 'fast-check';
import type { Violation } from '@rehearsal/core';
import { checkOptionNames, suggest, UsageError } from '@rehearsal/support';
import type { Codecs, MessageCodec } from './codecs';
import type { Direction } from './direction';
import type { InteractionStyle, SampleOptions } from './operation';

const DIRECTIONS = ['request', 'response'];

/** The members of `Operation` that are alike in every format. */
export abstract class BaseOperation {
  readonly oneWay: boolean;

  constructor(
    readonly name: string,
    readonly interaction: InteractionStyle,
  ) {
    this.oneWay = interaction === 'one-way' || interaction === 'event';
  }

  abstract get route(): string | undefined;

  /** To be made when first asked for, since a contract may have thousands of operations. */
  abstract get codecs(): Codecs;

  get names(): readonly string[] {
    return this.route === undefined ? [this.name] : [this.name, this.route];
  }

  sample(direction: Direction, options: SampleOptions = {}): unknown {
    checkOptionNames('sample', options, ['seed']);
    return this.#codec(direction).sample(options.seed ?? 1);
  }

  arbitrary(direction: Direction): Arbitrary<unknown> {
    return this.#codec(direction).arbitrary();
  }

  validate(direction: Direction, value: unknown): readonly Violation[] {
    return this.#codec(direction).validate(value);
  }

  #codec(direction: Direction): MessageCodec {
    if (DIRECTIONS.includes(direction)) return this.codecs[direction];
    throw new UsageError(`There is no direction "${direction}". ${suggest(String(direction), DIRECTIONS)}`);
  }
}
