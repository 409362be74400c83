import type { ComposeProject } from '@rehearsal/compose';
import type { Redactor } from '@rehearsal/core';

/** Redis has these in place of variables, and their names do not show them to be secret. */
const REDIS_PASSWORD = /(?:--requirepass|--masterauth|redis-cli\b.*? -a) +["']?([^\s"']+)/g;

/** Of all services, since some programs print the whole of the files when they fail. */
export function learnSecrets({ variables, services }: ComposeProject, redactor: Redactor): void {
  redactor.learn(Object.fromEntries(variables));
  for (const { entrypoint = [], command = [], healthcheck, environment, build } of services.values()) {
    const lines = [[...entrypoint, ...command], healthcheck?.test ?? []].map((words) => words.join(' '));
    const passwords = [...lines.join('\n').matchAll(REDIS_PASSWORD)].map(([, password]) => ({ password }));
    redactor.learnLaunch(lines, environment).learn([build?.args ?? {}, ...passwords]);
  }
}
