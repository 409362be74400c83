import type { Command } from '../command';
import { call } from './call';
import { describe } from './describe';
import { mock } from './mock';
import { up } from './up';

/** Every command, in the order that the help lists them. */
export const COMMANDS: readonly Command[] = [
  // One a line.
  describe,
  call,
  mock,
  up,
];
