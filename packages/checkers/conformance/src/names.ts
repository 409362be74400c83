/** What is left of a name without its case, accents, spaces and punctuation. Names with one key are the same. */
export function nameKey(name: string): string {
  const key = name
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]|[^\p{L}\p{M}\p{N}]/gu, '')
    .toLowerCase();
  return key === '' ? name : key;
}

/** Modellers break labels into lines, and leave spaces at their ends. */
export function tidyName(name: string | undefined): string | undefined {
  const tidy = name?.normalize('NFC').replace(/\s+/g, ' ').trim();
  return tidy === '' ? undefined : tidy;
}
