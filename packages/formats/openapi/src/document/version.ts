import { textIn, type Steps } from '@rehearsal/json-schema';
import { ContractError, type Place, type PlainObject } from '@rehearsal/support';

export type Version = '2.0' | '3.0' | '3.1';

const SUPPORTED = 'Swagger 2.0, OpenAPI 3.0 and OpenAPI 3.1 are.';

/** Unquoted in YAML, `2.0` and `3.0` are the numbers 2 and 3. */
export function versionOf(root: PlainObject, placeOf: (steps: Steps) => Place): Version {
  const key = ['openapi', 'swagger', 'swaggerVersion'].find((name) => name in root);
  if (key === undefined) {
    throw new ContractError(
      'is no contract: it is not XML, as a WSDL is, and has no "openapi" or "swagger" field, nor one named "asyncapi".',
      { file: placeOf([]).file },
    );
  }
  const written = textIn(root[key])?.trim() ?? '';
  if (key === 'swagger' && /^2(\.0)*$/.test(written)) return '2.0';
  if (key === 'openapi' && /^3(\.0(\..*)?)?$/.test(written)) return '3.0';
  if (key === 'openapi' && /^3\.1(\..*)?$/.test(written)) return '3.1';
  throw new ContractError(`"${key}: ${written}" is not supported; ${SUPPORTED}`, placeOf([key]));
}
