import path from 'node:path';
import { Trace, writeReport } from 'choreo-rehearsal';
import { rehearsal } from '../../features/cli/rehearsal';
import { useFolder } from '../../features/report/reported-run';
import { rowsOf } from './report-page';
import { inEachBrowser } from './use-browser';

const folder = useFolder();
const [file, long] = [path.join(folder, 'report.html'), path.join(folder, 'long.html')];

beforeAll(() => {
  const trace = Trace.from(
    Array.from({ length: 10_000 }, (_, index) => ({
      ...{ from: `role-${index % 7}`, to: `role-${index % 5}`, operation: 'order' },
      conversation: `c-${index >> 2}`,
      body: { orderId: `order-${index + 1}.` },
    })),
  );
  return writeReport(long, { traces: { long: trace } });
});

inEachBrowser(({ open, photograph }) => {
  test('of 10,000 messages only those in view are drawn, and all can be reached', async () => {
    const page = await open(long);
    const rows = rowsOf(page);

    await page.getByRole('listbox').press('End');
    expect(await page.getByRole('complementary').innerText()).toContain('order-10000.');
    expect(await rows.last().getAttribute('aria-label')).toMatch(/^#10000 /);
    expect(await rows.count()).toBeLessThan(100);
    await photograph(page, 'long');

    await page.getByLabel('Filter by text').fill('order-5000.');
    expect(await page.getByRole('status').innerText()).toBe('1 of 10,000 messages');
  });

  test('markup in any name stays text', async () => {
    const markup = '</title></script><img src=x><!--<script>';
    const message = {
      from: markup,
      to: 'b',
      operation: markup,
      conversation: markup,
      headers: { [markup]: markup },
    };
    const page = await open(
      await writeReport(file, { title: markup, traces: { [markup]: Trace.from([message]) } }),
      markup,
    );

    await rowsOf(page).click();
    await page.getByRole('tab', { name: 'Headers' }).click();

    expect(await page.title()).toBe(markup);
    expect(await page.getByRole('definition').allInnerTexts()).toEqual([markup]);
    expect(await page.locator('img').count()).toBe(0);
  });

  test('a mutation result shows its score and its survivors', async () => {
    await rehearsal(['report', 'test/features/report/fixtures/mutation.json', '--out', file]);
    const page = await open(file, 'Mutation score');

    const text = await page.getByRole('tabpanel').innerText();
    expect(text).toMatch(
      /^66\.6%[^]*Survived[^]*pay: change account\s+pay.test.ts: pays\s+ship.test.ts: ships/,
    );
    expect(text).not.toContain('pay: omit');
    await photograph(page, 'mutation');
  });

  test('a frame is a dotted arrow between two roles, and trailers have a tab', async () => {
    const trace = Trace.from([
      { from: 'shop', to: 'feed', operation: 'GET /prices' },
      { kind: 'response', status: 200, trailers: { 'x-count': '1' } },
      { stream: 1, headers: { event: 'tick' }, body: { price: 3 } },
      { stream: 1, from: 'shop', body: 'thanks' },
      { kind: 'event', from: 'shop', to: 'audit', operation: 'priced' },
    ]);
    const page = await open(await writeReport(file, { traces: { prices: trace } }));
    const rows = rowsOf(page);

    await rows.nth(1).click();
    await page.getByRole('tab', { name: 'Trailers' }).click();
    expect(await page.getByRole('definition').allInnerTexts()).toEqual(['1']);
    await rows.nth(2).click();
    await page.getByRole('tab', { name: 'Payload' }).click();

    expect(await rows.nth(2).getAttribute('aria-label')).toBe('#3 feed → shop GET /prices (tick) frame');
    expect(await page.getByRole('complementary').innerText()).toMatch(/Stream\s+opened by #1/);
    expect(
      await page.evaluate("getComputedStyle(document.querySelector('.arrow.frame')).borderTopStyle"),
    ).toBe('dotted');
    await photograph(page, 'frames');
  });
});
