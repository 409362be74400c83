import { escapeAttribute, escapeText } from './write-xml';

const NOT_XML = /[^\t\n\r\u{20}-\u{D7FF}\u{E000}-\u{FFFD}\u{10000}-\u{10FFFF}]/gu;

export function isXmlText(text: string): boolean {
  return text.search(NOT_XML) < 0;
}

export function isXmlName(text: string): boolean {
  return /^[\p{L}_][\p{L}\p{N}_.-]*$/u.test(text);
}

/** Escapes text that no schema has checked, such as a fault's reason. What XML cannot hold becomes U+FFFD. */
export function xmlText(text: string): string {
  return escapeText(text.replace(NOT_XML, '\uFFFD'));
}

/** The same for the value of a double-quoted attribute. */
export function xmlAttribute(text: string): string {
  return escapeAttribute(text.replace(NOT_XML, '\uFFFD'));
}
