import { tagName, type TagName, type TreeBuilder } from './tree-builder';

/** Carriage returns, surrogates, and the characters that XML forbids. */
const NOT_PLAIN = /[^\t\n -\ud7ff\ue000-\ufffd]/;
const DECLARATION =
  /<\?xml version=(["'])1\.0\1(?: encoding=(["'])[A-Za-z][\w.-]*\2)?(?: standalone=(["'])(?:yes|no)\3)? ?\?>/y;
const ATTRIBUTE = /[ \t\n]+([A-Za-z_][\w.:-]*)=(?:"([^"<&\t\n]*)"|'([^'<&\t\n]*)')/y;
const TAG_END = /[ \t\n]*\/?>/y;
const NAME = /^[A-Za-z_][\w.:-]*$/;
const BLANK = /^[ \t\n]*$/;
const OTHER_REFERENCE = /&(?!(?:amp|lt|gt|quot|apos);)/;
const ENTITIES: Readonly<Record<string, string>> = {
  '&amp;': '&',
  '&lt;': '<',
  '&gt;': '>',
  '&quot;': '"',
  '&apos;': "'",
};

const [SPACE, SLASH, GREATER] = [0x20, 0x2f, 0x3e];
const MOST_ATTRIBUTES = 32;

class Scanner {
  readonly #open: TagName[] = [];
  /** By a hash. A repeated name is then checked once, and is one string, which maps look up faster. */
  readonly #names = new Map<number, TagName>();
  readonly #hasReferences: boolean;
  #at = 0;
  #line = 1;
  #nextBreak: number;

  constructor(
    private readonly xml: string,
    private readonly tree: TreeBuilder,
  ) {
    this.#hasReferences = xml.includes('&');
    this.#nextBreak = xml.indexOf('\n');
  }

  scan(): boolean {
    const { xml } = this;
    DECLARATION.lastIndex = 0;
    if (DECLARATION.test(xml)) this.#at = DECLARATION.lastIndex;
    do {
      const start = xml.indexOf('<', this.#at);
      if (start < 0 || (start > this.#at && !this.#text(xml.slice(this.#at, start)))) return false;
      if (!(xml.charCodeAt(start + 1) === SLASH ? this.#endTag(start + 2) : this.#startTag(start + 1)))
        return false;
    } while (this.#open.length > 0);
    return BLANK.test(xml.slice(this.#at));
  }

  #text(text: string): boolean {
    if (this.#open.length === 0) return BLANK.test(text);
    if (!this.#hasReferences || !text.includes('&')) this.tree.text(text);
    else if (OTHER_REFERENCE.test(text)) return false;
    else this.tree.text(text.replace(/&\w+;/g, (entity) => ENTITIES[entity] as string));
    return true;
  }

  #name(start: number): TagName | undefined {
    const { xml } = this;
    let hash = 0;
    let end = start;
    for (let code; (code = xml.charCodeAt(end)) > SPACE && code !== GREATER && code !== SLASH; end++)
      hash = (hash * 31 + code) & 0xffffff;
    this.#at = end;
    const known = this.#names.get(hash);
    if (known?.written.length === end - start && this.#hasAt(start, known.written)) return known;
    const name = tagName(xml.slice(start, end));
    this.#names.set(hash, name);
    return NAME.test(name.written) ? name : undefined;
  }

  #hasAt(start: number, text: string): boolean {
    for (let index = 0; index < text.length; index++)
      if (this.xml.charCodeAt(start + index) !== text.charCodeAt(index)) return false;
    return true;
  }

  #startTag(start: number): boolean {
    const { xml } = this;
    const name = this.#name(start);
    if (name === undefined) return false;
    let attributes: [string, string][] | undefined;
    if (xml.charCodeAt(this.#at) === GREATER) this.#at++;
    else if ((attributes = this.#restOfTag()) === undefined) return false;
    for (; this.#nextBreak >= 0 && this.#nextBreak < this.#at; this.#line++)
      this.#nextBreak = xml.indexOf('\n', this.#nextBreak + 1);
    this.tree.open(name, attributes, this.#line);
    if (xml.charCodeAt(this.#at - 2) === SLASH) this.tree.close();
    else this.#open.push(name);
    return true;
  }

  #restOfTag(): [string, string][] | undefined {
    const attributes: [string, string][] = [];
    ATTRIBUTE.lastIndex = this.#at;
    for (let found; (found = ATTRIBUTE.exec(this.xml)); this.#at = ATTRIBUTE.lastIndex) {
      const name = found[1] as string;
      if (attributes.length === MOST_ATTRIBUTES || attributes.some(([other]) => other === name))
        return undefined;
      attributes.push([name, found[2] ?? found[3] ?? '']);
    }
    TAG_END.lastIndex = this.#at;
    if (!TAG_END.test(this.xml)) return undefined;
    this.#at = TAG_END.lastIndex;
    return attributes;
  }

  #endTag(start: number): boolean {
    const written = this.#open.pop()?.written;
    if (written === undefined || !this.#hasAt(start, written)) return false;
    this.#at = start + written.length + 1;
    this.tree.close();
    return this.xml.charCodeAt(this.#at - 1) === GREATER;
  }
}

/**
 * Reads the plain, well-formed XML that nearly every message is, at a fraction of what saxes costs. It judges
 * nothing: at anything else it gives false, and saxes must read the text afresh.
 */
export function scanPlainXml(xml: string, tree: TreeBuilder): boolean {
  if (xml.includes(']]>') || NOT_PLAIN.test(xml)) return false;
  return new Scanner(xml, tree).scan();
}
