import { html } from '../dom';
import { drawHeads, drawLines } from './draw-lanes';
import { drawRow } from './draw-row';
import { Lanes } from './lanes';
import { isDivider, isMessage, type ChoosableRow, type Row } from './rows';
import { leftFor, ROW_HEIGHT, topFor } from './scrolling';

const SPARE_ROWS = 10;

/** Only the rows in view exist as elements, so a long trace costs no more to show than a short one. */
export class SequenceDiagram {
  readonly #heads = html('div', { class: 'heads', 'aria-hidden': true });
  readonly #lines = html('div', 'lines');
  readonly #body = html('div', 'rows');
  readonly element = html(
    'div',
    { class: 'diagram', role: 'listbox', 'aria-label': 'Sequence diagram', tabindex: 0 },
    html('div', 'sheet', this.#heads, this.#body),
  );
  readonly #drawn = new Map<number, HTMLElement>();
  readonly #prefix = `row-${Math.random().toString(36).slice(2)}-`;
  #rows: readonly Row[] = [];
  #lanes = new Lanes([]);
  #wanted = '';
  /** It is kept while a filter hides it. */
  #selected: ChoosableRow | undefined;
  #place = -1;
  /** The chosen row stays in view when the diagram's size changes, unless the reader scrolled away from it. */
  #isFollowing = true;
  #size = '';

  constructor(
    private readonly origin: number,
    private readonly onChoice: (row: ChoosableRow, gesture?: string) => void,
  ) {
    this.element.addEventListener('scroll', () => this.#draw());
    this.element.addEventListener('keydown', (event) => this.#move(event));
    new ResizeObserver(() => this.#draw()).observe(this.element, { box: 'border-box' });
  }

  get chosen(): ChoosableRow | undefined {
    return this.#place < 0 ? undefined : this.#selected;
  }

  /** @param wanted The text that the rows were filtered by. */
  show(rows: readonly Row[], wanted: string): void {
    const lanes = (this.#lanes = new Lanes(rows.filter(isMessage)));
    this.#rows = rows;
    this.#wanted = wanted;
    this.#drawn.clear();
    this.#heads.replaceChildren(...drawHeads(lanes));
    this.#lines.replaceChildren(...drawLines(lanes));
    this.#body.replaceChildren(rows.length > 0 ? this.#lines : html('p', 'empty', 'No message matches.'));
    this.#body.style.height = `${rows.length * ROW_HEIGHT}px`;
    this.element.style.setProperty('--lanes', String(lanes.roles.length));
    const lengths = lanes.roles.map((role) => role.length + (lanes.mocks.has(role) ? 4 : 0));
    this.element.style.setProperty('--longest-role', String(Math.max(0, ...lengths)));
    this.element.scrollTo(0, 0);
    this.select(this.#selected);
  }

  select(row: ChoosableRow | undefined): void {
    this.#selected = row;
    this.#place = row ? this.#rows.indexOf(row) : -1;
  }

  /** Scrolls to the chosen row, now or as soon as the diagram has a size. */
  reveal(): void {
    this.#isFollowing = true;
    this.#size = '';
    this.#draw();
  }

  #move(event: KeyboardEvent): void {
    const page = Math.max(1, Math.floor(this.element.clientHeight / ROW_HEIGHT) - 2);
    const steps = {
      ArrowUp: -1,
      ArrowDown: 1,
      PageUp: -page,
      PageDown: page,
      Home: -Infinity,
      End: Infinity,
      Enter: 0,
    };
    const step = (steps as Record<string, number>)[event.key];
    if (step === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    const firstInView = Math.ceil(this.element.scrollTop / ROW_HEIGHT);
    const aim = this.#place < 0 && Number.isFinite(step) ? firstInView : this.#place + step;
    const place = Math.max(0, Math.min(this.#rows.length - 1, aim));
    const isChoosable = (row: Row): row is ChoosableRow => !isDivider(row);
    const next = this.#rows.slice(place).find(isChoosable);
    const previous = this.#rows.slice(0, place + 1).findLast(isChoosable);
    const row = step < 0 ? (previous ?? next) : (next ?? previous);
    if (row) this.onChoice(row, 'keys');
  }

  #scrollToChosen(): void {
    const { element, chosen } = this;
    if (chosen === undefined) return;
    element.scrollTop = topFor(
      this.#place,
      element.scrollTop,
      element.clientHeight - this.#heads.offsetHeight,
    );
    if (!isMessage(chosen)) return;
    const { offsetLeft: gutter, offsetWidth: track } = this.#lines;
    const [tail = 0, ...heads] = [chosen.from, ...chosen.to].map(
      (role) => track * this.#lanes.centreOf(role),
    );
    const lane = track / this.#lanes.roles.length;
    element.scrollLeft = leftFor({ tail, heads, lane }, element.scrollLeft, element.clientWidth - gutter);
  }

  #follow(): void {
    const { clientWidth, clientHeight } = this.element;
    const size = `${clientWidth} ${clientHeight}`;
    if (size !== this.#size && this.#isFollowing) this.#scrollToChosen();
    this.#size = size;
    const offset = this.#place * ROW_HEIGHT - this.element.scrollTop;
    this.#isFollowing = offset > -ROW_HEIGHT && offset < clientHeight;
  }

  #draw(): void {
    if (this.element.clientHeight === 0) return;
    // Firefox counts the scroll bar in a container's width, so the style sheet cannot find this itself.
    this.element.style.setProperty('--width', `${this.element.clientWidth}px`);
    this.#follow();
    const { scrollTop, scrollLeft, clientHeight } = this.element;
    this.#body.style.setProperty('--scrolled', `${scrollLeft}px`);
    const first = Math.max(0, Math.floor(scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const end = Math.ceil((scrollTop + clientHeight) / ROW_HEIGHT) + SPARE_ROWS;
    for (const [place, drawn] of this.#drawn) {
      if (place >= first && place < end) continue;
      drawn.remove();
      this.#drawn.delete(place);
    }
    for (const [offset, row] of this.#rows.slice(first, end).entries()) {
      const place = first + offset;
      const drawn = this.#drawn.get(place) ?? this.#add(row, place);
      if (!isDivider(row)) drawn.ariaSelected = String(place === this.#place);
    }
    this.element.setAttribute('aria-activedescendant', this.#drawn.get(this.#place)?.id ?? '');
  }

  #add(row: Row, place: number): HTMLElement {
    const drawn = drawRow(row, { lanes: this.#lanes, origin: this.origin, wanted: this.#wanted });
    const position = { ariaPosInSet: String(place + 1), ariaSetSize: String(this.#rows.length) };
    if (!isDivider(row))
      Object.assign(drawn, { id: this.#prefix + place, ...position, onclick: () => this.onChoice(row) });
    drawn.style.top = `${place * ROW_HEIGHT}px`;
    this.#body.insertBefore(
      drawn,
      this.#drawn.get(Math.min(...[...this.#drawn.keys()].filter((other) => other > place))) ?? null,
    );
    this.#drawn.set(place, drawn);
    return drawn;
  }
}
