/** What a worker and the reporter both know a test file by. Several projects may run the same file. */
export function fileKey(file: string, project: string | undefined): string {
  return JSON.stringify([file, project ?? '']);
}
