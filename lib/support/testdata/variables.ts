/** Sets environment variables until its `using` ends. */
export function withVariables(variables: Record<string, string>): Disposable {
  const undo = new DisposableStack();
  for (const [name, value] of Object.entries(variables)) {
    undo.adopt(Deno.env.get(name), (old) => old === undefined ? Deno.env.delete(name) : Deno.env.set(name, old));
    Deno.env.set(name, value);
  }
  return undo;
}
