import { OPERATORS } from '../mutants/message-mutant';

export const RESULT_FORMAT = 'rehearsal-mutation';
export const RESULT_VERSION = 1;
export const STATUSES = ['killed', 'timed-out', 'survived', 'never-fired', 'not-run'] as const;

const TEXT = { type: 'string' };

const TEST = { type: 'object', required: ['file'], properties: { file: TEXT, name: TEXT } };

const MESSAGE = {
  type: 'object',
  required: ['kind', 'operation'],
  properties: {
    kind: { enum: ['request', 'response', 'event'] },
    from: TEXT,
    to: TEXT,
    operation: TEXT,
    isAnswer: { const: true },
    isFrame: { const: true },
    except: { type: 'array', items: TEXT },
  },
};

const MUTANT = {
  type: 'object',
  required: ['id', 'operator', 'message', 'status', 'tests'],
  properties: {
    id: TEXT,
    operator: { enum: OPERATORS },
    message: MESSAGE,
    fields: { type: 'array', items: TEXT },
    values: { type: 'array', items: { type: ['string', 'number'] } },
    topic: TEXT,
    status: { enum: STATUSES },
    tests: { type: 'array', items: TEST },
    killedBy: TEST,
  },
};

export const RESULT_SCHEMA = {
  type: 'object',
  required: ['format', 'version', 'mutants'],
  properties: {
    format: { const: RESULT_FORMAT },
    version: { type: 'integer' },
    mutants: { type: 'array', items: MUTANT },
  },
};
