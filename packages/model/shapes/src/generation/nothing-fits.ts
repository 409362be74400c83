import { UsageError } from '@rehearsal/support';
import { describeConstraints, describeKind } from '../describe-shape';
import type { Shape } from '../shape';

/** No value was found. Where the value is optional, or there is another branch, the generator goes on without it. */
export class NothingFits extends UsageError {
  constructor(path: string, shape: Shape, reason?: string) {
    const wanted = [describeKind(shape), ...describeConstraints(shape)].join(', ');
    super(
      `Cannot generate a valid value for ${path === '' ? 'the message' : path}` +
        `${shape.name === undefined ? '' : ` (type ${shape.name})`}: ` +
        `${reason ?? `nothing was found that meets all its constraints (${wanted})`}. ` +
        'Give the value yourself, or correct the contract if no value can fit it.',
    );
  }
}

/** The first result of `make` that exists, over `options`, which must not be empty. */
export function firstThatFits<Option, Result>(
  options: readonly Option[],
  make: (option: Option) => Result,
): Result {
  let firstFailure: unknown;
  for (const option of options) {
    try {
      return make(option);
    } catch (error) {
      if (!(error instanceof NothingFits)) throw error;
      firstFailure ??= error;
    }
  }
  throw firstFailure;
}

/** The result of `make`, or undefined if nothing fits. */
export function ifItFits<Result>(make: () => Result): Result | undefined {
  return firstThatFits([make, () => undefined], (option) => option());
}
