/** The value of a parameter at a step. Steps count from 1. */
export type ScalabilityFunction = (initial: number, step: number) => number;

/** v, 2v, 3v, 4v, … */
export const LinearIncrease: ScalabilityFunction = (initial, step) => initial * step;

/** v, 2v, 4v, 8v, … */
export const ExponentialIncrease: ScalabilityFunction = (initial, step) => initial * 2 ** (step - 1);

/** v, 4v, 9v, 16v, … */
export const QuadraticIncrease: ScalabilityFunction = (initial, step) => initial * step ** 2;
