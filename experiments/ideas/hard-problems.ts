/** An idea with a state: a problem that the network got wrong counts double the next time that it comes. */
import { type Idea, sameExpression } from "../../lib/mod.ts";

const idea: Idea<{ missed: Record<string, boolean> }> = {
  name: "hard-problems",
  state: { missed: {} },
  batch: ({ problems, state }) =>
    problems.map((problem) => ({ ...problem, weight: state.missed[problem.id] ? 2 : 1 })),
  async afterStep({ problems, state, search, log }): Promise<void> {
    const found = await search(problems);
    problems.forEach(({ id, expression }, i) => {
      state.missed[id] = !sameExpression(found[i][0], expression!);
      log("missed", +state.missed[id]);
    });
  },
};

export default idea;
