import type { Command } from '../command';
import { call } from './call';
import { check } from './check';
import { describe } from './describe';
import { diff } from './diff';
import { infer } from './infer';
import { init } from './init';
import { intercept } from './intercept';
import { mock } from './mock';
import { mutate } from './mutate';
import { report } from './report';
import { types } from './types';
import { up } from './up';

/** Every command, in the order that the help lists them. */
export const COMMANDS: readonly Command[] = [
  init,
  describe,
  call,
  mock,
  intercept,
  types,
  diff,
  up,
  check,
  mutate,
  report,
  infer,
];
