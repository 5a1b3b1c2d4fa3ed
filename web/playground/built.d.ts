// What web/build supplies.

/** The bindings of web/engine. */
declare module "gridply-engine" {
  export function initSync(options: { module: WebAssembly.Module }): void;
  export class Playground {
    static start(): Playground;
    ask(route: string, request: Uint8Array): string;
  }
}

declare module "*.puzzle" {
  const text: string;
  export default text;
}

/** The text of worker.js, with all that it imports. */
declare const WORKER_SOURCE: string;
