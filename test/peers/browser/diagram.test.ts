import path from 'node:path';
import { never, Trace, writeReport } from 'choreo-rehearsal';
import { useFolder } from '../../features/report/reported-run';
import {
  chosenIn,
  chosenRowOf,
  detailsOf,
  diagramOf,
  hasFocus,
  isInView,
  legibleText,
  rowsOf,
} from './report-page';
import { inEachBrowser, NARROW, WIDE } from './use-browser';

const folder = useFolder();
const [file, crowded] = [path.join(folder, 'report.html'), path.join(folder, 'crowded.html')];

beforeAll(() => {
  const call = (
    from: number,
    to: number,
    operation = 'order',
  ): { from: string; to: string; operation: string } => ({
    from: `role-${from}`,
    to: `role-${to}`,
    operation,
  });
  const round = Array.from({ length: 30 }, (_, place) => call(place, (place + 1) % 30));
  const trace = Trace.from([...round, ...round, call(20, 21, 'refund'), call(0, 29), ...round]);
  return writeReport(crowded, { traces: { trace }, rules: never({ operation: 'refund' }) });
});

inEachBrowser(({ open, photograph }) => {
  test.each([WIDE, NARROW])(
    'at $width px, a marked arrow far to the right is in view, with its number and its details',
    async (size) => {
      const page = await open(crowded, undefined, size);
      const row = chosenRowOf(page);

      expect(await chosenIn(page)).toMatch(/^#61 role-20 → role-21 refund request, failed/);
      for (const part of [
        row.locator('.arrow'),
        row.locator('.label > b'),
        row.getByText('#61'),
        page.getByTitle('role-21', { exact: true }).locator('b'),
      ])
        expect([String(part), await isInView(part)]).toEqual([String(part), true]);
      expect(await isInView(detailsOf(page).getByRole('heading', { name: '#61' }))).toBe(true);
      await photograph(page, 'crowded');

      // It is wider than the window, so its head and its name are shown.
      await diagramOf(page).press('ArrowDown');
      for (const part of [row.locator('.label > b'), page.getByTitle('role-29').locator('b')])
        expect([String(part), await isInView(part)]).toEqual([String(part), true]);
    },
  );

  test.each([WIDE, NARROW])(
    'at $width px, long names that differ at their ends can be told apart',
    async (size) => {
      const long = 'com.example.payments.settlement.reconciliation.internal.v2.';
      const trace = Trace.from(
        // They are enough to need a scroll bar.
        ['One', 'Two', ...Array<string>(30).fill('More')].map((end) => ({
          from: `${long}primary`,
          to: `${long}replica`,
          operation: `${long.repeat(3)}get${end}`,
          body: { end },
        })),
      );
      const page = await open(
        await writeReport(file, { traces: { [`${long}a`]: trace, [`${long}b`]: trace } }),
        undefined,
        size,
      );

      const endings = async (selector: string, length: number): Promise<string[]> =>
        (await legibleText(page, selector)).map((text) => text.slice(-length));
      expect(await endings('.heads b', 7)).toEqual(['primary', 'replica']);
      expect((await endings('.label > b', 6)).slice(0, 2)).toEqual(['getOne', 'getTwo']);
      expect(await endings('main h2', 4)).toEqual(['v2.a']);
      expect(
        await diagramOf(page).evaluate(
          (one: { scrollWidth: number; clientWidth: number }) => one.scrollWidth - one.clientWidth,
        ),
      ).toBe(0);
      await photograph(page, 'long-names');
      if (size === NARROW) await page.getByRole('button', { name: 'Tests' }).click();
      expect(await endings('nav .title', 4)).toEqual(['v2.a', 'v2.b']);
      if (size === NARROW) await photograph(page, 'list');
    },
  );

  test('a search finds a text however JSON, XML or a URL escaped it', async () => {
    const value = 'in C:\\temp, say "hi" to <Zoë>';
    const trace = Trace.from(
      [
        { body: { value } },
        { body: { nested: JSON.stringify({ value }) } },
        { body: '<a b="in C:\\temp, say &quot;hi&#34; to &lt;Zo&#xEB;&gt;"/>' },
        { body: '{"value":"in C:\\u005ctemp, say \\"hi\\" to \\u003cZo\\u00eb>"}' },
        { headers: { location: `/find?q=${encodeURIComponent(value)}` } },
        { body: { value: 'in C:\temp, say hi to Zoë' } },
      ].map((content) => ({ from: 'a', to: 'b', operation: 'send', ...content })),
    );
    const page = await open(await writeReport(file, { traces: { trace } }));

    for (const wanted of ['C:\\temp, say "', 'say "hi"', '<ZOË>']) {
      await page.getByLabel('Filter by text').fill(wanted);
      expect([wanted, await rowsOf(page).locator('.gutter b').allInnerTexts()]).toEqual([
        wanted,
        ['#1', '#2', '#3', '#4', '#5'],
      ]);
    }
  });

  test('Escape and Enter close and open the details, and keep the focus and the place', async () => {
    const page = await open(crowded);
    const place = async (): Promise<unknown[]> => [
      (await chosenIn(page))?.split(' ')[0],
      (await chosenRowOf(page).boundingBox())?.y,
      await hasFocus(diagramOf(page)),
    ];
    await diagramOf(page).press('ArrowUp');
    const before = await place();
    expect(before).toEqual(['#60', expect.any(Number), true]);

    await page.keyboard.press('Escape');
    expect([await detailsOf(page).count(), await place()]).toEqual([0, before]);
    await page.keyboard.press('Enter');
    expect([await detailsOf(page).count(), await place()]).toEqual([1, before]);
    await page.getByRole('tab', { name: 'Raw' }).press('Escape');
    expect([await detailsOf(page).count(), await place()]).toEqual([0, before]);
    await page.keyboard.press('Enter');
    await page.getByRole('button', { name: 'Close the' }).press('Enter');
    expect([await detailsOf(page).count(), await place()]).toEqual([0, before]);
  });

  test('a divider stands where messages are left out, and the keys step over it', async () => {
    const trace = Trace.from(Array.from({ length: 100 }, () => ({ from: 'a', to: 'b', operation: 'ping' })));
    const page = await open(await writeReport(file, { traces: { trace }, maxMessages: 4 }));

    expect(await diagramOf(page).textContent()).toMatch(/#2[^#]*96 messages are left out#99/);
    await rowsOf(page).nth(1).click();
    await page.keyboard.press('ArrowDown');
    expect(await chosenIn(page)).toMatch(/^#99 /);
    await photograph(page, 'left-out');
  });
});
