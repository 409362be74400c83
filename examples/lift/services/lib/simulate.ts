const SECONDS_PER_FLOOR = 2;
const SECONDS_PER_STOP = 4;

export interface Call {
  readonly floor: number;
  readonly destination: number;
  readonly time: number;
}

export interface Building {
  readonly lifts: readonly number[];
  readonly calls: readonly Call[];
}

export interface Performance {
  readonly averageWait: number;
  readonly distance: number;
  readonly movements: number;
}

/** Where it will be, and when, once it has served the calls that it has. */
interface Lift {
  floor: number;
  freeAt: number;
}

function arrival(lift: Lift, call: Call): number {
  return Math.max(lift.freeAt, call.time) + Math.abs(lift.floor - call.floor) * SECONDS_PER_FLOOR;
}

/** The one that can be there first; of equals, the nearest. */
function dispatch(lifts: readonly Lift[], call: Call): Lift {
  return lifts.reduce((best, lift) => {
    const lead = arrival(best, call) - arrival(lift, call);
    const isNearer = Math.abs(lift.floor - call.floor) < Math.abs(best.floor - call.floor);
    return lead > 0 || (lead === 0 && isNearer) ? lift : best;
  });
}

/** Calls are assigned as they come, and a lift carries one passenger at a time. */
export function simulate(building: Building): Performance {
  const lifts = building.lifts.map((floor) => ({ floor, freeAt: 0 }));
  const calls = building.calls.toSorted((one, other) => one.time - other.time);
  let waited = 0;
  let distance = 0;
  let movements = 0;
  for (const call of calls) {
    const lift = dispatch(lifts, call);
    const pickUp = arrival(lift, call);
    const approach = Math.abs(lift.floor - call.floor);
    const ride = Math.abs(call.destination - call.floor);
    waited += pickUp - call.time;
    distance += approach + ride;
    if (approach > 0) movements++;
    if (ride > 0) movements++;
    lift.floor = call.destination;
    lift.freeAt = pickUp + ride * SECONDS_PER_FLOOR + 2 * SECONDS_PER_STOP;
  }
  return { averageWait: Math.round((waited / calls.length) * 100) / 100, distance, movements };
}
