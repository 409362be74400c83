import type { CookieJar } from 'tough-cookie';
import type { Headers } from '@rehearsal/core';
import { loadOutsideSandbox } from '@rehearsal/support';

/** The cookies that services have set. The library loads with the first one. */
export class CookieStore {
  #jar: CookieJar | undefined;

  /** The `Cookie` header for a request, if any applies. */
  headerFor(origin: string, target: string): string | undefined {
    return this.#jar?.getCookieStringSync(origin + target) || undefined;
  }

  take(origin: string, target: string, { 'set-cookie': cookies }: Headers): void {
    if (cookies === undefined) return;
    this.#jar ??= new (loadOutsideSandbox<typeof import('tough-cookie')>('tough-cookie').CookieJar)();
    for (const cookie of [cookies].flat())
      this.#jar.setCookieSync(cookie, origin + target, { ignoreError: true });
  }

  clear(): void {
    this.#jar = undefined;
  }
}
