import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { Trace, writeReport } from 'choreo-rehearsal';
import type { Page } from 'playwright-core';
import type { Entry, Status } from '../../../packages/surface/report/src/report-data';
import { saveReport } from '../../../packages/surface/report/src/save-report';
import { readReport, useFolder } from '../../features/report/reported-run';
import { chosenIn, detailsOf, diagramOf, rowsOf } from './report-page';
import { inEachBrowser } from './use-browser';

const folder = useFolder();
const file = path.join(folder, 'report.html');
const ODD = 'pays 100% & "more" › #1 + ü/日本?a=b 😀';

/** A test in which the shop calls the bank and the depot in turn. It has two tabs. */
async function entry(
  title: string,
  operations: string[],
  status: Status = 'passed',
  group = 'shop.test.ts',
): Promise<Entry> {
  const conversation = crypto.randomUUID();
  const trace = Trace.from(
    operations.map((operation) => ({
      ...{ from: 'shop', to: operation.startsWith('pay') ? 'bank' : 'depot', operation },
      ...{ conversation: operation === 'greet' ? 'other' : conversation, headers: { 'x-of': title } },
    })),
  );
  const [sequence] = readReport(await writeReport(path.join(folder, 'one.html'), { traces: { trace } }))[0]!
    .sequences!;
  const detail = { sequences: [sequence, { ...sequence, title: 'Checked by a rule' }] };
  return { title, group, status, packed: gzipSync(JSON.stringify(detail)).toString('base64') };
}

async function runAgain(page: Page, ...entries: Promise<Entry>[]): Promise<void> {
  await run(...entries);
  await page.reload();
  await page.getByRole('main').getByRole('heading', { level: 2 }).waitFor();
}

async function run(...entries: Promise<Entry>[]): Promise<string> {
  return await saveReport(file, 'Shop', await Promise.all(entries));
}

const titleIn = (page: Page): Promise<string> => page.locator('main h2').innerText();

inEachBrowser(({ open, photograph }) => {
  test('the address leads to the test, the tab, the filters and the message after another run', async () => {
    const page = await open(await run(entry('first', ['ship']), entry(ODD, ['pay', 'ship', 'pay'])), ODD);
    await page.getByRole('tab', { name: 'Checked by a rule' }).click();
    const panel = page.getByRole('tabpanel', { name: 'Checked by a rule' });
    await panel.getByLabel('Role', { exact: true }).selectOption('bank');
    await panel.getByLabel('Conversation').selectOption({ index: 1 });
    await panel.getByLabel('Filter by text').fill('100% & "more"');
    await rowsOf(page).last().click();
    await page.getByRole('tab', { name: 'Headers' }).click();

    await runAgain(
      page,
      entry(ODD, ['ship'], 'passed', 'other.test.ts'),
      entry('new', ['ship'], 'failed'),
      entry(ODD, ['greet', 'greet', 'pay', 'ship', 'pay', 'pay']),
    );

    expect(await titleIn(page)).toContain(ODD);
    expect(await page.getByRole('tab', { selected: true }).allInnerTexts()).toEqual([
      'Checked by a rule',
      'Headers',
    ]);
    expect(await page.getByLabel('Role', { exact: true }).inputValue()).toBe('bank');
    expect(await page.getByLabel('Conversation').locator(':checked').innerText()).toMatch(/^#3 pay/);
    expect(await page.getByLabel('Filter by text').inputValue()).toBe('100% & "more"');
    expect(await chosenIn(page)).toBe('#5 shop → bank pay request');
  });

  test('the test that opens first, and one of two namesakes, are kept when their verdicts change', async () => {
    const page = await open(await run(entry('same', ['pay']), entry('same', ['ship'], 'failed')));

    await runAgain(page, entry('same', ['pay'], 'failed'), entry('same', ['ship']));

    expect(await rowsOf(page).getAttribute('aria-label')).toBe('#1 shop → depot ship request');
  });

  test('it says so when the message, the role or the test is gone', async () => {
    const page = await open(await run(entry('first', ['pay']), entry('buys', ['ship', 'pay'])), 'buys');
    await page.getByLabel('Role', { exact: true }).selectOption('bank');
    await rowsOf(page).click();

    await runAgain(page, entry('first', ['pay']), entry('buys', ['ship', 'ship']));
    expect(await page.getByRole('alert').innerText()).toMatch(
      /the role "bank", which[^]*the message #2, which/,
    );
    expect([await rowsOf(page).count(), await detailsOf(page).count()]).toEqual([2, 0]);
    await photograph(page, 'message-gone');

    await runAgain(page, entry('first', ['pay']), entry('buys', ['pay'], 'passed', 'moved.test.ts'));
    expect(await page.getByRole('alert').innerText()).toMatch(/not in the report[^]*"buys" in shop.test.ts/);
    await photograph(page, 'test-gone');
    await page.getByRole('link', { name: 'buys, in moved.test.ts' }).click();
    await page.getByRole('heading', { name: 'buys' }).waitFor();
  });

  test('Back and Forward take one step for a test, a tab, a word and a walk with the arrows', async () => {
    const page = await open(
      await run(entry('first', ['pay']), entry('buys', ['pay', 'ship', 'pay'])),
      'buys',
    );
    const travel = async (way: 'back' | 'forward'): Promise<void> => {
      const before = await page.locator('article').elementHandle();
      await page.evaluate(`history.${way}()`);
      await before.waitForElementState('hidden');
    };
    await page.getByLabel('Filter by text').pressSequentially('pay');
    await diagramOf(page).press('ArrowDown');
    await page.keyboard.press('ArrowDown');
    await page.getByRole('tab', { name: 'Checked by a rule' }).click();

    await travel('back');
    expect(await chosenIn(page)).toMatch(/^#3 /);
    await travel('back');
    expect([await rowsOf(page).count(), await detailsOf(page).count()]).toEqual([2, 0]);
    await travel('back');
    expect(await rowsOf(page).count()).toBe(3);
    await travel('back');
    expect(await titleIn(page)).toContain('first');
    await travel('forward');
    await travel('forward');
    expect(await page.getByLabel('Filter by text').inputValue()).toBe('pay');
  });
});
