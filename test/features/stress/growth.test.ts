import type { Growth } from './programs/growth';
import { runCapped } from './support/run-capped';

/** Ten would be in proportion and a hundred quadratic; a larger heap costs a little more to collect. */
const ABOUT_TEN = 16;

test.each(['wsdl', 'openApi', 'soapMessage', 'jsonMessage', 'choices', 'parallels'])(
  '%s: ten times the size costs about ten times the CPU time and memory',
  async (name) => {
    const { timeRatio, memoryRatio } = await runCapped<Growth>('growth', name, 1024);

    expect(timeRatio).toBeLessThan(ABOUT_TEN);
    expect(memoryRatio).toBeLessThan(ABOUT_TEN);
  },
);
