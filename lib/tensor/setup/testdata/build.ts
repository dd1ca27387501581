// Builds "thing" in the cache. The build says that it has begun, then waits for its input to close.
import { buildOnce } from "../store.ts";

const folder = await buildOnce("thing", async (folder) => {
  await Deno.writeTextFile(`${folder}/first-half`, "");
  console.log("building");
  await new Response(Deno.stdin.readable).text();
  await Deno.writeTextFile(`${folder}/second-half`, "");
}, { onStatus: () => console.log("waiting") });
console.log(folder);
