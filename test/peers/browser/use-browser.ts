import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Browser, Page } from 'playwright-core';
import { BROWSERS } from './browsers';

export const WIDE = { width: 1280, height: 800 };
export const NARROW = { width: 420, height: 800 };

export interface Viewer {
  /** Opens a report in place of the last, in a wide window by default, and chooses the entry with this title. */
  readonly open: (file: string, entry?: string, size?: typeof WIDE) => Promise<Page>;
  /** With SCREENSHOTS set to a folder, saves the page there: wide, wide and dark, and narrow. */
  readonly photograph: (page: Page, name: string) => Promise<void>;
}

function useBrowser(browserName: string, launch: () => Promise<Browser>): Viewer {
  let browser: Browser | undefined;
  // One tab serves all the tests, since a new one costs Firefox a second.
  let page: Page;
  const problems: string[] = [];
  const opened = new Set<string>();
  beforeAll(async () => {
    browser = await launch();
    page = await browser.newPage({ viewport: WIDE });
    page.setDefaultTimeout(60_000);
    page.on('console', (line) => problems.push(`${line.type()}: ${line.text()}`));
    page.on('pageerror', (error) => problems.push(String(error)));
    page.on('dialog', (dialog) => void (problems.push(`dialog: ${dialog.message()}`), dialog.dismiss()));
    page.on('request', (request) => {
      const address = request.url().replace(/#.*/, '');
      if (!opened.has(address) && !/^(about|data|blob):/.test(address)) problems.push(`request: ${address}`);
    });
  });
  afterEach(() => expect(problems.splice(0)).toEqual([]));
  afterAll(() => browser?.close());

  return {
    async open(file, entry, size = WIDE) {
      const address = pathToFileURL(file).href;
      opened.add(address);
      if (page.url().startsWith(address)) await page.goto('about:blank');
      if (page.viewportSize()?.width !== size.width) await page.setViewportSize(size);
      await page.goto(address);
      if (entry && size === NARROW) await page.getByRole('button', { name: 'Tests' }).click();
      if (entry) await page.getByRole('navigation').getByText(entry, { exact: true }).click();
      await page.getByRole('main').getByRole('heading', { level: 2, name: entry }).waitFor();
      return page;
    },

    async photograph(shown, name) {
      const folder = process.env.SCREENSHOTS;
      if (folder === undefined) return;
      mkdirSync(folder, { recursive: true });
      const before = shown.viewportSize() ?? WIDE;
      for (const [size, theme] of [
        [WIDE, 'dark'],
        [WIDE, 'light'],
        [NARROW, 'light'],
      ] as const) {
        await shown.setViewportSize(size);
        await shown.evaluate(`document.documentElement.dataset.theme = '${theme}'`);
        const file = `${name}-${size.width}-${theme}-${browserName.toLowerCase()}.png`;
        await shown.screenshot({ path: path.join(folder, file) });
      }
      await shown.setViewportSize(before);
    },
  };
}

/**
 * Declares the tests once for each browser; `-t Firefox` runs those of one. A test fails if its page logs
 * anything, opens a dialog, or asks for anything but itself.
 */
export function inEachBrowser(declareTests: (viewer: Viewer) => void): void {
  describe.each(Object.entries(BROWSERS))('in %s', (name, launch) => declareTests(useBrowser(name, launch)));
}
