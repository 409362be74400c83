import type { StepFigures } from '../result-data';

/** The places of the parameters that change between steps. */
export function growingParameters(steps: readonly StepFigures[]): number[] {
  const first = steps[0]?.parameters ?? [];
  return [...first.keys()].filter((place) =>
    steps.some(({ parameters }) => parameters[place] !== first[place]),
  );
}

/** The place of the parameter that the load's rate follows, if there is one. */
export function loadParameter(steps: readonly StepFigures[]): number | undefined {
  const growing = growingParameters(steps);
  const ratios = (place: number): number[] =>
    steps.map(({ parameters, rate = NaN }) => rate / Number(parameters[place]));
  return (
    growing.find((place) => ratios(place).every((ratio) => ratio === 1)) ??
    growing.find((place) =>
      ratios(place).every((ratio, _, [first = NaN]) => Math.abs(ratio / first - 1) < 1e-9),
    )
  );
}

/** The place of the number of nodes: the growing whole number whose name says so, or else the only one beside the load. */
export function nodesParameter(steps: readonly StepFigures[], names: readonly string[]): number | undefined {
  const whole = growingParameters(steps).filter((place) =>
    steps.every(({ parameters }) => Number.isInteger(parameters[place])),
  );
  const others = whole.filter((place) => place !== loadParameter(steps));
  const named = whole.find((place) => /node|replica/i.test(names[place] ?? ''));
  return named ?? (others.length === 1 ? others[0] : undefined);
}
