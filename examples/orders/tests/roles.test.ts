import { Choreography } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { DESCRIPTOR } from './shop';

test.each(['customers', 'orders'])(
  '%s takes and publishes the events that its role declares',
  async (name) => {
    const choreography = await Choreography.load(DESCRIPTOR);

    await expect(choreography.service(name)).toPlayRole(choreography.role(name), { choreography });
  },
);
