// What Emscripten writes, as far as it is used. `scripts/build-web` makes the module itself.

export default function instantiate(options: {
  instantiateWasm?(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void): object;
}): Promise<any>;
