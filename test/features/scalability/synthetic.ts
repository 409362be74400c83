import { exploreScalability, type ScalabilityOptions, type ScalabilityResult } from 'choreo-rehearsal';

/** Uniform numbers between 0 and 1, from the Park-Miller generator. */
export function uniform(seed: number): () => number {
  let state = 1 + ((seed * 2_654_435_761) % 2_147_483_646);
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}

/**
 * The times that customers spend in a queue with one server, Poisson arrivals and exponential service, after a warm-up.
 * Their mean is `service / (1 - utilisation)`, and they are exponentially distributed.
 */
export function queueTimes(utilisation: number, service: number, count: number, seed: number): number[] {
  const random = uniform(seed);
  const exponential = (mean: number): number => -mean * Math.log(random());
  let time = 0;
  const next = (): number =>
    (time = Math.max(0, time - exponential(service / utilisation)) + exponential(service));
  return Array.from({ length: count + count / 10 }, next).slice(count / 10);
}

/** Independent values within 10% of `level`. */
export function around(level: number, seed = 1, count = 200): number[] {
  const random = uniform(seed);
  return Array.from({ length: count }, () => level * (0.9 + random() / 5));
}

/** Explores steps whose values are known beforehand. */
export function explore(
  steps: readonly (readonly number[])[],
  options: Partial<ScalabilityOptions<[number, number]>> = {},
): Promise<ScalabilityResult> {
  return exploreScalability(
    { steps: steps.length, scale: [20, 1], progress: false, ...options },
    (rate, nodes) => steps[nodes - 1] ?? [],
  );
}
