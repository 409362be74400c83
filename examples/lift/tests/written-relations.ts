import type { CHANGES } from './changes';

/**
 * The three changes of Ayerdi et al., each against the three outputs. A dispatcher that takes calls one by one can do
 * worse with more means, so none is exact. Each tolerance is the most that 50,000 random buildings needed.
 */
export const WRITTEN: Record<keyof typeof CHANGES, readonly string[]> = {
  'one more lift': [
    'followUp.output.averageWait <= source.output.averageWait + 2',
    'followUp.output.distance <= source.output.distance + 28',
    'abs(followUp.output.movements - source.output.movements) <= 6',
  ],
  'an extra call': [
    'followUp.output.averageWait >= source.output.averageWait - 22',
    'followUp.output.averageWait <= source.output.averageWait + 34',
    'followUp.output.distance >= source.output.distance - 21',
    'followUp.output.distance <= source.output.distance + 38',
    'followUp.output.movements >= source.output.movements - 3',
    'followUp.output.movements <= source.output.movements + 6',
  ],
  'other starting floors': [
    'abs(followUp.output.averageWait - source.output.averageWait) <= 21',
    'abs(followUp.output.distance - source.output.distance) <= 30',
    'abs(followUp.output.movements - source.output.movements) <= 6',
  ],
};
