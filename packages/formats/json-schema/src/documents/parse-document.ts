import type { SourceDocument } from '@rehearsal/contract';
import type { Limits } from '@rehearsal/core';
import { ContractError, lazy, LimitError, parseYaml, type ParsedYaml } from '@rehearsal/support';
import { nestsDeeperThan, parseJson } from '../json/parse-json';

/** JSON is YAML too, but the YAML parser is much slower; so it reads JSON only to find a line. */
export function parseDocument(source: SourceDocument, limits: Limits): ParsedYaml {
  const { location } = source;
  const text = source.textAs('yaml');
  const asYaml = lazy(() => parseYaml(text, location, ContractError, { exactNumbers: true }));
  const tooDeep = (): LimitError =>
    new LimitError(`${location} nests more than ${limits.maxDepth} levels deep. Raise limits.maxDepth.`);
  try {
    const value = parseJson(text, limits);
    return { value, lineOf: (path) => asYaml().lineOf(path), textOf: (path) => asYaml().textOf(path) };
  } catch (error) {
    if (error instanceof LimitError || nestsDeeperThan(asYaml().value, limits.maxDepth)) throw tooDeep();
    return asYaml();
  }
}
