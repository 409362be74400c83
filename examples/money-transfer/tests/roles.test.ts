import { Choreography } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { DESCRIPTOR } from './bank';

test.each(['accounts', 'transfers', 'view'])(
  '%s takes and publishes the events that its role declares',
  async (name) => {
    const choreography = await Choreography.load(DESCRIPTOR);

    await expect(choreography.service(name)).toPlayRole(choreography.role(name), { choreography });
  },
);
