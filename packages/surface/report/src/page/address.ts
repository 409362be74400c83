/** Where the reader is: the names and values after the `#` of the page's address. */
export type Place = Readonly<Record<string, string | undefined>>;

let lastGesture: string | undefined;
let isKeyHeld = false;
let putOff: string | undefined;

export function toAddress(place: Place): string {
  const known = Object.entries(place).flatMap(([name, value]) => (value ? [[name, value]] : []));
  return `#${new URLSearchParams(known).toString()}`;
}

export function toPlace(address: string): Place {
  return Object.fromEntries(new URLSearchParams(address.slice(1)));
}

function catchUp(): void {
  if (putOff !== undefined) history.replaceState(null, '', putOff);
  putOff = undefined;
}

/**
 * Adds a step for the Back button.
 * @param gesture Changes in a row with the same one, such as the letters of a word, are one step.
 */
export function writeAddress(address: string, gesture?: string): void {
  if (gesture !== undefined && gesture === lastGesture) {
    putOff = address;
    // Browsers refuse to change the address as often as a held key repeats.
    if (!isKeyHeld) catchUp();
    return;
  }
  catchUp();
  if (address === location.hash) return;
  history.pushState(null, '', address);
  lastGesture = gesture;
}

/** @param onChange Called when a link, Back, Forward or the reader changes the address. */
export function followAddress(onChange: () => void): void {
  addEventListener('keydown', ({ repeat }) => (isKeyHeld = repeat), { capture: true });
  for (const release of ['keyup', 'blur'])
    addEventListener(release, () => {
      isKeyHeld = false;
      catchUp();
    });
  addEventListener('hashchange', () => {
    lastGesture = putOff = undefined;
    onChange();
  });
}

/** What one tab keeps in the address. */
export class TabMemory {
  #state: Place;

  /** @param onLoss Tells the reader of something that the address names and this run lacks. */
  constructor(
    private readonly tab: Place,
    state: Place,
    readonly onLoss: (what: string) => void,
  ) {
    this.#state = state;
  }

  get state(): Place {
    return this.#state;
  }

  save(changes: Place = {}, gesture?: string): void {
    this.#state = { ...this.#state, ...changes };
    writeAddress(toAddress({ ...this.tab, ...this.#state, ...this.tab }), gesture);
  }
}
