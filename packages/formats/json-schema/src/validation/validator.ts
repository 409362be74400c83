import type { Ajv2020, ErrorObject } from 'ajv/dist/2020';
import type { Direction } from '@rehearsal/contract';
import type { Violation } from '@rehearsal/core';
import { lazy, loadDependency, type PlainObject } from '@rehearsal/support';
import { ExactNumber } from '../json/exact-number';
import { memo } from '../memo';
import { patternOf } from '../patterns/pattern';
import { brokenNumberRules, isMultiple, numberRulesOf } from '../schema/number-rules';
import type { Schema } from '../schema/schema';
import { ajvKeywords } from './ajv-keywords';
import { checkChoice } from './check-choice';
import { DELEGATE, describeError, mismatch } from './describe-errors';

/** Takes what `wireValue` or `parseExactJson` gives. */
export type Check = (value: unknown) => readonly Violation[];

const VALID: readonly Violation[] = [];

function delegation(check: Check): (value: unknown) => boolean {
  const validate = Object.assign(
    (value: unknown): boolean => {
      const violations = check(value);
      if (violations.length > 0) validate.errors = [{ keyword: DELEGATE, params: { violations } }];
      return violations.length === 0;
    },
    { errors: [] as Partial<ErrorObject>[] },
  );
  return validate;
}

function createAjv(): Ajv2020 {
  const { Ajv2020: Ajv } = loadDependency<{ Ajv2020: typeof Ajv2020 }>('ajv/dist/2020');
  const { fullFormats } =
    loadDependency<typeof import('ajv-formats/dist/formats')>('ajv-formats/dist/formats');
  const regExp = Object.assign((source: string) => patternOf(source) ?? /(?:)/, { code: 'patternOf' });
  return new Ajv({
    allErrors: true,
    strict: false,
    strictNumbers: true,
    ownProperties: true,
    meta: false,
    validateSchema: false,
    logger: false,
    code: { optimize: false, regExp },
    // Integer ranges are checked exactly, with the other bounds.
    formats: { ...fullFormats, int32: true, int64: true },
    keywords: [{ keyword: DELEGATE, compile: delegation }],
  });
}

/** What ajv is shown in place of a value that JSON data cannot hold. */
function standIn(value: unknown): unknown {
  if (Buffer.isBuffer(value)) return value.toString('latin1');
  if (!(value instanceof ExactNumber)) return value;
  return isMultiple(value.text, '1')
    ? Math.max(-Number.MAX_VALUE, Math.min(Number(value.text), Number.MAX_VALUE))
    : 0.5;
}

/**
 * Checks values with ajv, one level of a schema at a time. A level is compiled when a value first reaches it, so the
 * cost follows the messages and not the size of the contract.
 */
export class Validator {
  readonly #ajv = lazy(createAjv);
  readonly #checks = new Map<Schema, Check>();

  /** With no direction, `readOnly` and `writeOnly` mean nothing. */
  constructor(private readonly direction?: Direction) {}

  checkOf(schema: Schema): Check {
    return memo(this.#checks, schema, () => {
      const compiled = lazy(() => this.#compile(schema));
      const { isNullable } = schema;
      return (value) => (value === null && isNullable ? VALID : compiled()(value));
    });
  }

  #compile(schema: Schema): Check {
    const choice = schema.choice();
    if (choice) return (value) => checkChoice(choice, value, (option) => this.checkOf(option)(value));

    const delegate = (inner: Schema): PlainObject => ({ [DELEGATE]: this.checkOf(inner) });
    const validate = this.#ajv().compile(ajvKeywords(schema, this.direction, delegate));
    const rules = numberRulesOf(schema);
    const hasRules = Boolean(rules.minimum ?? rules.maximum ?? rules.multiplesOf[0]);
    const exactValues = schema.values?.filter((known) => typeof known === 'string');
    return (value) => {
      const exact = value instanceof ExactNumber ? value.text : undefined;
      // A document's own big numbers are decimal strings.
      if (exact !== undefined && exactValues?.includes(exact)) return VALID;
      const found = validate(standIn(value)) ? VALID : this.#describe(validate.errors ?? [], value, schema);
      if (!hasRules || (exact === undefined && !Number.isFinite(value))) return found;
      const broken = brokenNumberRules(exact ?? String(value), rules);
      return [...found, ...broken.map((expected) => ({ path: '', message: mismatch(expected, value) }))];
    };
  }

  #describe(errors: readonly ErrorObject[], value: unknown, schema: Schema): Violation[] {
    const wrongType = errors.find(({ keyword }) => keyword === 'type');
    const shown = Buffer.isBuffer(value) && !wrongType ? standIn(value) : value;
    const found = (wrongType ? [wrongType] : errors).flatMap((error) => describeError(error, shown, schema));
    return [
      ...new Map(found.map((violation) => [`${violation.path} ${violation.message}`, violation])).values(),
    ];
  }
}
