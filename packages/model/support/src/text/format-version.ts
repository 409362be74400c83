import { FileError, type Place } from '../errors/errors';
import { formatValue } from '../values/format-value';

/** Refuses a stored file whose format version this release does not know. */
export function checkFormatVersion(version: unknown, newestKnown: number, place: Place): void {
  if (typeof version !== 'number' || !Number.isInteger(version) || version < 1) {
    throw new FileError(
      `the format version must be a whole number from 1, not ${formatValue(version)}.`,
      place,
    );
  }
  if (version > newestKnown) {
    const problem = `this file has format version ${version}, and this release reads up to ${newestKnown}.`;
    throw new FileError(`${problem} Upgrade choreo-rehearsal.`, place);
  }
}
