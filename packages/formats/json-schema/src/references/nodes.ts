import { isPlainObject, type PlainObject } from '@rehearsal/support';

// Documents are read forgivingly: a node of the wrong kind counts as absent.

export function objectIn(node: unknown): PlainObject {
  return isPlainObject(node) ? node : {};
}

export function listIn(node: unknown): readonly unknown[] {
  return Array.isArray(node) ? node : [];
}

export function textIn(node: unknown): string | undefined {
  return typeof node === 'string' ? node : typeof node === 'number' ? String(node) : undefined;
}

export function countIn(node: unknown): number | undefined {
  return /^\d+$/.test(textIn(node) ?? '') ? Number(node) : undefined;
}

export function textsIn(node: unknown): string[] {
  return listIn(node).flatMap((entry) => textIn(entry) ?? []);
}
