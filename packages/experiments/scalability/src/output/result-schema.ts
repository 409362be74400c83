export const RESULT_FORMAT = 'rehearsal-scalability';

const NUMBER = { type: 'number' };
const FIGURE = { type: ['number', 'null'] };
const TEXT = { type: 'string' };

function record(required: Record<string, object>, optional: Record<string, object> = {}): object {
  return { type: 'object', required: Object.keys(required), properties: { ...required, ...optional } };
}

function list(items: object): object {
  return { type: 'array', items };
}

const BACKLOG = record(
  { messages: NUMBER, before: FIGURE, after: FIGURE, isGrowing: { type: 'boolean' } },
  { role: TEXT, queue: TEXT },
);

const STEP = record(
  {
    number: NUMBER,
    parameters: list({ type: ['number', 'string', 'boolean'] }),
    count: NUMBER,
    mean: FIGURE,
    standardDeviation: FIGURE,
    percentiles: record({ p50: FIGURE, p90: FIGURE, p95: FIGURE, p99: FIGURE }),
    value: FIGURE,
    confidenceInterval: record({ low: FIGURE, high: FIGURE }),
    errorRate: NUMBER,
    errors: list(record({ message: TEXT, count: NUMBER })),
    ownTimes: { type: 'object', additionalProperties: NUMBER },
    standing: { enum: ['baseline', 'within', 'worse', 'unclear'] },
  },
  { rate: NUMBER, throughput: NUMBER, late: NUMBER, dropped: NUMBER, remark: TEXT, backlog: BACKLOG },
);

const RESULT = record(
  {
    version: NUMBER,
    name: TEXT,
    verdict: { enum: ['scales', 'degrades', 'inconclusive'] },
    reason: TEXT,
    criteria: record({
      measure: record({ name: TEXT, unit: TEXT, better: { enum: ['lower', 'higher'] } }),
      statistic: TEXT,
      tolerance: NUMBER,
      confidence: NUMBER,
      allowedErrorRate: NUMBER,
    }),
    parameterNames: list(TEXT),
    plannedSteps: NUMBER,
    steps: list(STEP),
  },
  {
    degradesAt: NUMBER,
    slowestRole: record({ role: TEXT, before: NUMBER, after: NUMBER }),
    capacity: record({ rate: NUMBER }, { exceededAt: NUMBER }),
  },
);

const MARKED = record({ format: { const: RESULT_FORMAT } });

/** Some other JSON file gets one complaint, not one for each key that it lacks. */
export const RESULT_SCHEMA = { if: MARKED, then: RESULT, else: MARKED };
