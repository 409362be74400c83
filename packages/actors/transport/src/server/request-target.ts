/** A caller that takes us for a forward proxy names a host in its request; only the path counts. */
export function pathAndQuery(target: string): string {
  if (target.startsWith('/') || target === '*') return target;
  return `/${target.replace(/^[a-z][\w+.-]*:\/\/[^/?]*\/?/i, '')}`;
}
