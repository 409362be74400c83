import { checkOptionNames, formatValue, UsageError } from '@rehearsal/support';
import { watchFor } from './widen-vitest';

export interface WatchOptions {
  /** Files that no service reads, matched against absolute paths with forward slashes. */
  readonly ignore?: readonly RegExp[] | undefined;
}

/** A plugin of Vite's. */
export interface WatchPlugin {
  readonly name: string;
}

/** Has vitest's watch mode, `--changed` and `related` rerun the tests that enact a file. List it in `plugins`. */
export function rehearsalWatch(options: WatchOptions = {}): WatchPlugin {
  checkOptionNames('rehearsalWatch', options, ['ignore']);
  const { ignore = [] } = options;
  if (!Array.isArray(ignore) || !ignore.every((pattern) => pattern instanceof RegExp))
    throw new UsageError(
      `rehearsalWatch's ignore takes a list of regular expressions, not ${formatValue(ignore)}.`,
    );
  const plugin = {
    name: 'choreo-rehearsal:watch',
    configureVitest: ({ vitest }: { vitest: Parameters<typeof watchFor>[0] }) => watchFor(vitest, ignore),
  };
  return plugin;
}
