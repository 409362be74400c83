import { existsSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium, type Browser, type Page } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];
const OFFLINE = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

function findChromium(): string {
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  const found =
    process.env.CHROMIUM ??
    NAMES.flatMap((name) => folders.map((folder) => path.join(folder, name))).find(existsSync);
  if (found) return found;
  throw new Error('Chromium is not on the PATH. Install it, or set CHROMIUM to its path.');
}

export interface Viewer {
  readonly open: (file: string, entry?: string) => Promise<Page>;
  /** With SCREENSHOTS set to a folder, saves the page there, light and dark. */
  readonly photograph: (page: Page, name: string) => Promise<void>;
}

/** Fails any test in which a page logs an error, opens a dialog, or asks for anything but itself. */
export function useBrowser(): Viewer {
  let browser: Browser;
  const problems: string[] = [];
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: findChromium(), args: OFFLINE });
  });
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    expect(problems.splice(0)).toEqual([]);
  });
  afterAll(() => browser.close());

  return {
    async open(file, entry) {
      const page = await browser.newPage({ viewport: { width: 1440, height: 860 }, offline: true });
      const address = pathToFileURL(file).href;
      page.setDefaultTimeout(60_000);
      page.on('console', (line) => problems.push(`${line.type()}: ${line.text()}`));
      page.on('pageerror', (error) => problems.push(String(error)));
      page.on('dialog', (dialog) => void (problems.push(`dialog: ${dialog.message()}`), dialog.dismiss()));
      page.on('request', (request) => {
        if (request.url() !== address && !/^(data|blob):/.test(request.url()))
          problems.push(`request: ${request.url()}`);
      });
      await page.goto(address);
      if (entry) await page.getByRole('navigation').getByText(entry, { exact: true }).click();
      await page.getByRole('main').getByRole('heading', { level: 2, name: entry }).waitFor();
      return page;
    },

    async photograph(page, name) {
      const folder = process.env.SCREENSHOTS;
      if (folder === undefined) return;
      mkdirSync(folder, { recursive: true });
      for (const colorScheme of ['dark', 'light'] as const) {
        await page.emulateMedia({ colorScheme });
        await page.locator(`html[data-theme=${colorScheme}]`).waitFor();
        await page.screenshot({ path: path.join(folder, `${name}-${colorScheme}.png`) });
      }
    },
  };
}
