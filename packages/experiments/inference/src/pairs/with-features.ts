import { featureIn, type ExecutionPair, type Feature, type Measurements } from './pair';

/** The pair with just these features. One that it lacks is 0. */
export function withFeatures(pair: ExecutionPair, features: readonly Feature[]): ExecutionPair {
  const numbers = (side: Feature['side'], part: Feature['part']): Measurements =>
    Object.fromEntries(
      features
        .filter((feature) => feature.side === side && feature.part === part)
        .map((feature) => [feature.name, featureIn(pair, feature) ?? 0]),
    );
  return {
    source: { input: numbers('source', 'input'), output: numbers('source', 'output') },
    followUp: { input: numbers('followUp', 'input'), output: numbers('followUp', 'output') },
  };
}
