/**
 * An idea that is an object, as in a notebook's cell. It is known by its functions' source and by the values that
 * they take from around them, since `const weight = 0.1` in the line above is as much a part of it.
 */
import { createHash } from "node:crypto";
import { Session } from "node:inspector/promises";
import { types } from "node:util";
import * as tf from "@tensorflow/tfjs";
import type { Idea } from "../method/idea.ts";
import { isLibrary } from "../store/user_module.ts";
import { schemasOf } from "./idea_options.ts";

type Variables = Record<string, unknown>;

/** The inspector and this program pass values to each other here. */
const HANDOVER = "scrInspected";

/** The files that functions come from, by the inspector's ids. A cell has no address. */
const addresses = new Map<string, string>();

/** What only the inspector can see of an object. */
interface Inside {
  /** A function's variables, innermost first. Null for one of the kit's, of a package or of Deno. */
  scopes: Variables[] | null;
  /** Private fields, and what a function is bound to. */
  hidden: unknown[];
}

async function isUsers(session: Session, scriptId: string): Promise<boolean> {
  if (!addresses.has(scriptId)) {
    await session.post("Debugger.enable");
    await session.post("Debugger.disable");
  }
  const address = addresses.get(scriptId) ?? "";
  return !/^(file|ext|node|npm|https?):/.test(address) || !isLibrary(address);
}

async function insideOf(session: Session, object: object): Promise<Inside> {
  Reflect.set(globalThis, HANDOVER, object);
  const objectId = (await session.post("Runtime.evaluate", { expression: HANDOVER })).result.objectId!;
  const found = await session.post("Runtime.getProperties", { objectId, ownProperties: true });
  const internal = Object.fromEntries(
    (found.internalProperties ?? []).map(({ name, value }) => [name, value]),
  );
  const fields: typeof found.internalProperties = Reflect.get(found, "privateProperties");
  const hidden = [
    ...["TargetFunction", "BoundThis", "BoundArgs"].map((name) => internal[`[[${name}]]`]),
    ...(fields ?? []).map(({ value }) => value),
  ];
  const script = internal["[[FunctionLocation]]"]?.value.scriptId;
  const scopes = script && await isUsers(session, script) ? internal["[[Scopes]]"] : undefined;
  await session.post("Runtime.callFunctionOn", {
    objectId,
    arguments: [scopes, ...hidden].map((one) =>
      one?.objectId ? { objectId: one.objectId } : { value: one?.value }
    ),
    functionDeclaration: `(scopes, ...hidden) => {
      globalThis.${HANDOVER} = { scopes: scopes ? Array.from(scopes, (scope) => scope.object) : null, hidden };
    }`,
  });
  return Reflect.get(globalThis, HANDOVER);
}

const TALLY = /[\w$.]+(?:\+\+(?=\s*(?:[;,)}]|$))|\s*\+=|\.push\()/gm;

/** The names that the code may read. One that it only counts up or appends to cannot change what it does. */
function namesIn(code: string): Set<string> {
  return new Set(
    code.replace(TALLY, " ").match(/(?<![\p{ID_Continue}$]|[^.]\.)[\p{ID_Start}$_][\p{ID_Continue}$]*/gu),
  );
}

async function hashOf(idea: Idea<object>): Promise<string> {
  const hash = createHash("sha256"), session = new Session(), seen = new Map<unknown, number>();
  // The options' values are in the run's name, so their schemas need not be.
  for (const schema of Object.values(schemasOf(idea))) seen.set(schema, seen.size);
  const note = (text: unknown): void => void hash.update(`${String(text)}\0`);

  const isOwnClass = async (type: object): Promise<boolean> =>
    type !== Object && type !== Array && (await insideOf(session, type)).scopes !== null;

  async function addFunction(code: object): Promise<void> {
    const { scopes, hidden } = await insideOf(session, code);
    await add(hidden);
    if (!scopes) return note(Reflect.get(code, "name"));
    const text = String(code);
    note(text);
    for (const name of namesIn(text)) {
      const scope = scopes.find((variables) => Object.hasOwn(variables, name));
      // Deno's own globals are no part of an idea, but `var` in a cell makes one that cannot be deleted.
      const isBuiltIn = scope === scopes.at(-1) &&
        Object.getOwnPropertyDescriptor(globalThis, name)?.configurable;
      if (!scope || isBuiltIn) continue;
      await add(scope[name], text);
    }
  }

  /** `user` is the code that names the value. */
  async function add(value: unknown, user = ""): Promise<void> {
    if (Object(value) !== value) return note(`${typeof value} ${String(value)}`);
    if (types.isModuleNamespaceObject(value)) {
      const words = new Set(user.match(/[\w$]+/g));
      for (const [name, member] of Object.entries(value as object)) if (words.has(name)) await add(member);
      return;
    }
    if (seen.has(value)) return note(`as ${seen.get(value)}`);
    seen.set(value, seen.size);
    if (typeof value === "function") return await addFunction(value);
    if (value instanceof tf.Tensor) return note([value.shape, value.isDisposed || await value.data()]);
    if (ArrayBuffer.isView(value) || value instanceof RegExp || value instanceof URL) return note(value);
    const members = value instanceof Map || value instanceof Set
      ? [...value.entries()]
      : Object.entries(value as object);
    note(members.length);
    for (const part of members.flat()) await add(part);
    const { constructor } = Object.getPrototypeOf(value) ?? {};
    if (!constructor || !(await isOwnClass(constructor))) return;
    await add(constructor);
    await add((await insideOf(session, value as object)).hidden);
  }

  session.connect();
  session.on("Debugger.scriptParsed", ({ params }) => addresses.set(params.scriptId, params.url));
  try {
    await add(idea);
  } finally {
    session.disconnect();
    Reflect.deleteProperty(globalThis, HANDOVER);
  }
  return hash.digest("hex").slice(0, 16);
}

/** For each idea that has trained: its hash then, and the hash that its own hooks left it with. */
const afterTraining = new WeakMap<object, { source: string; left: string }>();

/** A hash of the idea as the user wrote it. */
export async function sourceOfObject(idea: Idea<object>): Promise<string> {
  const now = await hashOf(idea), earlier = afterTraining.get(idea);
  return earlier?.left === now ? earlier.source : now;
}

/** Call it when an idea has trained. What its hooks changed, such as a cache, does not make it another idea. */
export async function noteTraining(idea: Idea<object>, source: string): Promise<void> {
  afterTraining.set(idea, { source, left: await hashOf(idea) });
}
