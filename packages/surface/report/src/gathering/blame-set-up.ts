import type { EntryDetail, Finding, MessageView } from '../report-data';
import { NOT_BLAMED } from './blame';
import { bare } from './causes';

/**
 * A hook may fail, or make a result on which a test then fails. Only the runner knows all these failures, so the
 * checks between a file's tests are blamed after they were gathered.
 */
export function blameSetUp(detail: EntryDetail, failures: readonly string[]): EntryDetail {
  const texts = failures.map(bare);
  const blamed = new Set<string | undefined>();
  const judged = <Kind extends Finding>(findings: readonly Kind[] = []): Kind[] =>
    findings.map((finding) => {
      const quotation = bare(finding.text);
      if (finding.status !== 'info' || !texts.some((text) => text.includes(quotation))) return finding;
      blamed.add(finding.name);
      return { ...finding, status: 'failed' };
    });
  const marked = ({ mark, ...message }: MessageView): MessageView => ({
    ...message,
    mark:
      mark && blamed.has(mark.finding)
        ? { level: 'failed', reason: mark.reason.replace(NOT_BLAMED, '') }
        : mark,
  });
  const [models, rules] = [judged(detail.models), judged(detail.rules)];
  const [relations, explorations] = [judged(detail.relations), judged(detail.explorations)];
  const sequences = (detail.sequences ?? []).map((one) => ({ ...one, messages: one.messages.map(marked) }));
  return { ...detail, models, rules, relations, explorations, sequences };
}
