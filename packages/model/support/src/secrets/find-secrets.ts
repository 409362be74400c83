import type { Setting } from './card-spans';
import { elementSpans, labelledSpans } from './element-spans';
import { fieldSpans, type SecrecyOf } from './field-spans';
import { secrecyInText } from './secret-fields';
import { formSpans, linkSpans, mentionSpans, subprotocolSpans } from './secret-forms';
import type { Span } from './span';
import { unescape } from './unescape';
import type { ValueIndex } from './value-index';

/** As in a URL in JSON in a JSON string. */
const MOST_LAYERS = 3;
const SHORTEST_TEXT = 5;
/** Most values are words, numbers and ids, in which no name and no form can stand. */
const MAY_HOLD_ONE = /[^a-zA-Z\d .-]|--|[2-6]\d{3}[ -]?\d{4}|eyJ|glpat-|xox|hvs\.|AIza|(?:er|ER|ic|IC) /;

export interface Search extends Setting {
  readonly secrecyOf?: SecrecyOf | undefined;
  readonly values?: ValueIndex | undefined;
}

/** The secrets in a text: by their names, their forms and their known values, and under its escapes. */
export function findSecrets(text: string, search: Search, layer = 0): Span[] {
  if (text.length < SHORTEST_TEXT) return [];
  const { secrecyOf = secrecyInText, values, isProse = false } = search;
  const offered = search.field?.endsWith(' sec-websocket-protocol') ? subprotocolSpans(text) : undefined;
  if (!isProse && !offered && !MAY_HOLD_ONE.test(text)) return values?.spansIn(text, false) ?? [];
  const spans = formSpans(text, search).concat(
    offered ?? [],
    linkSpans(text, secrecyOf),
    fieldSpans(text, secrecyOf, isProse),
    elementSpans(text, secrecyOf),
    labelledSpans(text, secrecyOf),
    isProse ? mentionSpans(text) : [],
    values?.spansIn(text, isProse) ?? [],
  );
  const inner = layer < MOST_LAYERS ? unescape(text) : undefined;
  if (inner === undefined) return spans;
  const { origin } = inner;
  return spans.concat(
    findSecrets(inner.text, search, layer + 1).map(({ start, end }) => ({
      start: origin(start),
      end: origin(end),
    })),
  );
}
