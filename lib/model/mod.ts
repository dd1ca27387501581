/** What a user's own encoder or decoder is written against. `lib/mod.ts` exports all of it. */
export { z } from "zod";
