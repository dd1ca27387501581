// The stored runs bear this file's hash. Never change it.
export default {
  name: "stored",
  state: { steps: 0 },
  weights: ({ hiddenSize }) => ({ probe: { shape: [hiddenSize, 1] } }),
  beforeStep: ({ state }) => void state.steps++,
  loss: ({ roots, weight, state, log }) => (log("steps", state.steps), roots.matMul(weight("probe")).square().mean().div(state.steps)),
};
