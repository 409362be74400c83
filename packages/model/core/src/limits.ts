import { checkCount, checkOptionNames } from '@rehearsal/support';
import { DEFAULT_MAX_DEPTH } from '@rehearsal/xml';

/** Bounds on what is read from outside. Past one comes a `LimitError` that names it. */
export interface Limits {
  /** The size of a message or a contract document, also after decompression. Default: 32 MiB. */
  readonly maxBodyBytes: number;
  /** How deeply XML or JSON may nest. Default: 256. */
  readonly maxDepth: number;
  /** How many documents one contract may pull in. Default: 5,000. */
  readonly maxImports: number;
}

const DEFAULT_LIMITS: Limits = { maxBodyBytes: 32 * 2 ** 20, maxDepth: DEFAULT_MAX_DEPTH, maxImports: 5000 };

export function resolveLimits(limits: Partial<Limits> = {}): Limits {
  checkOptionNames('limits', limits, Object.keys(DEFAULT_LIMITS));
  const resolve = (name: keyof Limits): number =>
    checkCount(`limits.${name}`, limits[name] ?? DEFAULT_LIMITS[name], 0);
  return {
    maxBodyBytes: resolve('maxBodyBytes'),
    maxDepth: resolve('maxDepth'),
    maxImports: resolve('maxImports'),
  };
}
