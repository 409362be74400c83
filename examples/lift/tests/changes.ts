import { addElement, type Random } from 'choreo-rehearsal';
import fc from 'choreo-rehearsal/fast-check';
import type { Building } from '../services/lib/simulate';

export interface Request {
  readonly body: Building;
}

const FLOORS = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];
const floor = fc.constantFrom(...FLOORS);

/** With room for one more lift and one more call. */
export const BUILDINGS: fc.Arbitrary<Request> = fc.noBias(
  fc.record({
    body: fc.record({
      lifts: fc.array(floor, { minLength: 1, maxLength: 4 }),
      calls: fc.array(fc.record({ floor, destination: floor, time: fc.nat(60) }), {
        minLength: 1,
        maxLength: 11,
      }),
    }),
  }),
);

type Change = (request: Request, source: unknown, random: Random) => Request;

export const CHANGES = {
  'one more lift': addElement('body.lifts', FLOORS),
  'an extra call': ({ body }, _source, random) => {
    const call = {
      floor: random.pick(FLOORS),
      destination: random.pick(FLOORS),
      time: random.integer(0, 60),
    };
    return { body: { ...body, calls: [...body.calls, call] } };
  },
  'other starting floors': ({ body }, _source, random) => ({
    body: { ...body, lifts: body.lifts.map(() => random.pick(FLOORS)) },
  }),
} satisfies Record<string, Change>;
