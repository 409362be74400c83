import { Choreography } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { DESCRIPTOR } from './directory';

/** The command side receives no event, so a call must set it going. */
const GENERATED: Record<string, { operations: string[]; runs: number }> = {
  command: { operations: ['createRestaurant'], runs: 5 },
};

test.each(['command', 'view'])('%s takes and publishes the events that its role declares', async (name) => {
  const choreography = await Choreography.load(DESCRIPTOR);

  await expect(choreography.service(name)).toPlayRole(choreography.role(name), {
    choreography,
    generate: GENERATED[name],
  });
});
