import type { ErrorObject } from 'ajv';
import { nearName, suggest } from '../errors/near-name';
import { loadDependency } from '../runtime/load-dependency';
import { formatValue } from '../values/format-value';

/** One way in which a file's content breaks its JSON Schema. */
export interface SchemaProblem {
  readonly path: readonly string[];
  readonly text: string;
}

const TYPE_WORDS: Readonly<Record<string, string>> = {
  object: 'a mapping',
  array: 'a list',
  string: 'text',
  number: 'a number',
  integer: 'a whole number',
  boolean: 'true or false',
  null: 'empty',
};

function pathOf(error: ErrorObject): string[] {
  const steps = error.instancePath.split('/').slice(1);
  return steps.map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
}

function nameOf(path: readonly string[]): string {
  const steps = path.map((step) => (/^\d+$/.test(step) ? `[${step}]` : `.${step}`));
  return steps.join('').replace(/^\./, '') || 'the file';
}

function knownKeys(error: ErrorObject): string[] {
  return Object.keys((error.parentSchema?.properties ?? {}) as object);
}

function samePlace(error: ErrorObject, all: readonly ErrorObject[], keyword: string): ErrorObject[] {
  return all.filter((other) => other.keyword === keyword && other.instancePath === error.instancePath);
}

/** Whether another error says the same thing more exactly. */
function isEcho(error: ErrorObject, all: readonly ErrorObject[]): boolean {
  const inside = all.filter((other) => `${other.instancePath}/`.startsWith(`${error.instancePath}/`));
  if (['if', 'anyOf', 'oneOf', 'propertyNames'].includes(error.keyword)) return inside.length > 1;
  if (error.keyword === 'required') {
    return samePlace(error, all, 'additionalProperties').some(
      (other) =>
        nearName(String(other.params.additionalProperty), knownKeys(other)) === error.params.missingProperty,
    );
  }
  const isChoice = ({ keyword }: ErrorObject): boolean => keyword === 'anyOf' || keyword === 'oneOf';
  if (error.keyword !== 'type' || !inside.some(isChoice)) return false;
  return inside.some(
    (other) => other.instancePath !== error.instancePath || !(other.keyword === 'type' || isChoice(other)),
  );
}

function describe(error: ErrorObject, all: readonly ErrorObject[]): SchemaProblem {
  const path = pathOf(error);
  const name = nameOf(path);
  const given = error.data === null ? 'empty' : formatValue(error.data);
  switch (error.keyword) {
    case 'additionalProperties': {
      const key = String(error.params.additionalProperty);
      return {
        path: [...path, key],
        text: `${name} has an unknown key "${key}". ${suggest(key, knownKeys(error))}`,
      };
    }
    case 'required':
      return { path, text: `${name} needs the key "${String(error.params.missingProperty)}".` };
    case 'enum': {
      const allowed = (error.params.allowedValues as unknown[]).map(String);
      return { path, text: `${name} cannot be ${given}. ${suggest(String(error.data), allowed)}` };
    }
    case 'const':
      return { path, text: `${name} must be ${formatValue(error.params.allowedValue)}, not ${given}.` };
    case 'type': {
      const types = new Set(
        samePlace(error, all, 'type').flatMap(({ params }) => String(params.type).split(',')),
      );
      return {
        path,
        text: `${name} must be ${[...types].map((type) => TYPE_WORDS[type]).join(' or ')}, not ${given}.`,
      };
    }
    default:
      if (error.propertyName === undefined)
        return { path, text: `${name} ${error.message}, but is ${given}.` };
      return { path: [...path, error.propertyName], text: `the key ${given} of ${name} ${error.message}.` };
  }
}

/** Validates against a draft-07 schema, and words each problem once. */
export function schemaProblems(value: unknown, schema: object): SchemaProblem[] {
  const { Ajv } = loadDependency<typeof import('ajv')>('ajv');
  const options = {
    allErrors: true,
    verbose: true,
    strict: false,
    validateSchema: false,
    validateFormats: false,
  };
  const validate = new Ajv(options).compile(schema);
  const errors = validate(value) ? [] : (validate.errors ?? []);
  const telling = errors.filter((error) => !isEcho(error, errors));
  const problems = (telling.length > 0 ? telling : errors).map((error) => describe(error, errors));
  return [...new Map(problems.map((problem) => [problem.text, problem])).values()];
}
