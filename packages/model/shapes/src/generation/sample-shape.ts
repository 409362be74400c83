import { checkOptionNames, checkSeed } from '@rehearsal/support';
import type { Shape } from '../shape';
import { Choices } from './choices';
import { PLAUSIBLE } from './plausible-style';
import type { Site } from './style';
import { ValueGenerator } from './value-generator';

const SAMPLE_ROOM = 150;

export interface SeedOptions {
  /** Default: 1. */
  readonly seed?: number | undefined;
}

export function seededSite(options: SeedOptions, room: number): Site {
  checkOptionNames('A sample', options, ['seed']);
  const { seed = 1 } = options;
  checkSeed(seed);
  return { choices: Choices.fromSeed(seed), path: '', names: [], room, attempt: 0 };
}

/** A valid and plausible value, as decoding would give it. Throws `UsageError` when nothing fits. */
export function sampleShape(shape: Shape, options: SeedOptions = {}): unknown {
  return new ValueGenerator(PLAUSIBLE).generate(shape, seededSite(options, SAMPLE_ROOM));
}
