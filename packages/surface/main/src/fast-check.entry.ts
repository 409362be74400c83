// pnpm lets a project import only what it installed itself, so this gives it the copy that makes our arbitraries.
export * from 'fast-check';
export { default } from 'fast-check';
