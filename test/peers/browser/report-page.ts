import type { Locator, Page } from 'playwright-core';

export const diagramOf = (page: Page): Locator => page.getByRole('listbox');
export const rowsOf = (page: Page): Locator => diagramOf(page).getByRole('option');
export const detailsOf = (page: Page): Locator => page.getByRole('complementary');
export const chosenRowOf = (page: Page): Locator => diagramOf(page).getByRole('option', { selected: true });
export const chosenIn = (page: Page): Promise<string | null> => chosenRowOf(page).getAttribute('aria-label');

export async function hasFocus(locator: Locator): Promise<boolean> {
  return (await locator.and(locator.page().locator(':focus')).count()) === 1;
}

interface Seen {
  contains(other: unknown): boolean;
  getBoundingClientRect(): { left: number; right: number; top: number; bottom: number };
  readonly ownerDocument: {
    elementsFromPoint(x: number, y: number): { matches(selector: string): boolean }[];
  };
}

/** Whether both its ends are in the window, neither cut off nor under the numbers or the roles' names. */
export function isInView(locator: Locator): Promise<boolean> {
  return locator.evaluate((element: Seen) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    return [left + 2, right - 2].every((x) => {
      const [first] = element.ownerDocument
        .elementsFromPoint(x, (top + bottom) / 2)
        .filter((one) => element.contains(one) || one.matches('.gutter, .heads, .details'));
      return element.contains(first);
    });
  });
}

/** The letters of an element's text that no box around them cuts off. */
export function legibleText(page: Page, selector: string): Promise<string[]> {
  return page.evaluate(`[...document.querySelectorAll(${JSON.stringify(selector)})].map((element) => {
    const [texts, range] = [document.createTreeWalker(element, NodeFilter.SHOW_TEXT), new Range()];
    let legible = '';
    for (let text; (text = texts.nextNode()); )
      for (let place = 0; place < text.length; place++) {
        range.setStart(text, place);
        range.setEnd(text, place + 1);
        const box = range.getBoundingClientRect();
        const onTop = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
        if (element.contains(onTop) && onTop.contains(text)) legible += text.data[place];
      }
    return legible;
  })`);
}
