import { unescape } from 'node:querystring';

/** The steps of a URL fragment such as `/paths/~1pets`. */
export function pointerSteps(fragment: string): string[] {
  return unescape(fragment)
    .split('/')
    .slice(1)
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
}

export function pointerTo(steps: readonly (string | number)[]): string {
  return `#${steps.map((step) => `/${String(step).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('')}`;
}
