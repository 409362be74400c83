import { studentT } from './student-t';

/** With so many degrees of freedom, Student's t is the normal distribution for our purposes. */
const NEARLY_NORMAL = 1000;

/** Wilson's lower bound on the chance of something that happened in the share `rate` of `trials`. */
export function leastRate(rate: number, trials: number, tail: number): number {
  const spread = studentT(tail, NEARLY_NORMAL) ** 2 / trials;
  return (rate + spread / 2 - Math.sqrt(spread * (rate * (1 - rate) + spread / 4))) / (1 + spread);
}
