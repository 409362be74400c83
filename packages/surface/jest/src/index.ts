import type { RehearsalMatchers } from './matchers';
import { register } from './register';

export { ScalabilityTest, type ScalabilityTestOptions } from './decorators/scalability-test';
export { Scale } from './decorators/scale';
export { Suite } from './decorators/suite';
export { matchers, type RehearsalMatchers } from './matchers';
export { useChoreography } from './use-choreography';
export { useSpanReceiver } from './use-span-receiver';

/* eslint-disable @typescript-eslint/no-namespace, @typescript-eslint/no-empty-object-type -- jest's types are extended by merging */
declare global {
  namespace jest {
    interface Matchers<R> extends RehearsalMatchers<R> {}
  }
}

declare module 'expect' {
  interface Matchers<R extends void | Promise<void>> extends RehearsalMatchers<R> {}
}
/* eslint-enable @typescript-eslint/no-namespace, @typescript-eslint/no-empty-object-type */

register();
