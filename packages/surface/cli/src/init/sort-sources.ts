import { composeFileIn } from '@rehearsal/compose';
import { UsageError } from '@rehearsal/support';
import type { FlagValues } from '../command';
import { isComposeSource, readComposeSources, type ComposeSources } from './compose/read-sources';
import { findSources } from './find-sources';
import type { INIT_FLAGS } from './init-flags';

export interface Sources {
  /** Contracts and models. */
  readonly others: readonly string[];
  readonly compose: ComposeSources | undefined;
  /** This folder's Compose file, if contracts were found beside it and it was not asked for. */
  readonly passedOver: string | undefined;
}

/** Parts the Compose files from the rest. With no source given, it looks in this folder. */
export async function sortSources(
  given: readonly string[],
  flags: FlagValues<typeof INIT_FLAGS>,
): Promise<Sources> {
  const composeFiles: string[] = [];
  const others = given.length > 0 ? [] : await findSources('.');
  for (const source of given) ((await isComposeSource(source)) ? composeFiles : others).push(source);
  const flag = (['profile', 'env-file'] as const).find((name) => flags[name] !== undefined);
  const own = given.length > 0 ? undefined : composeFileIn('.');
  if (composeFiles.length > 0 || (own !== undefined && (others.length === 0 || flag !== undefined)))
    return { others, compose: await readComposeSources(composeFiles, flags), passedOver: undefined };
  if (flag !== undefined)
    throw new UsageError(`--${flag} is for a Compose file. Name one, such as compose.yaml.`);
  return { others, compose: undefined, passedOver: own };
}
