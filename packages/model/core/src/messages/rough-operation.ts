import { inferTemplate } from '../patterns/path-template';
import type { MessageFacts } from './message-facts';

/** Tells one sort of request or event from another by its head alone, where decoding every message would cost too much. */
export function roughOperation({ kind, method, url = '', headers }: MessageFacts): string {
  if (kind === 'event') return inferTemplate(url);
  return `${inferTemplate(`${method} ${url.replace(/\?.*/s, '')}`)} ${String(headers.soapaction)}`;
}
