// Set-up on make-believe machines that have the stand-in driver.
import assert from "node:assert/strict";
import { join } from "node:path";
import { ignoreUnless } from "../../../support/testdata/needs.ts";
import { Machine } from "../../setup/testdata/machine.ts";
import { canStandIn, realCuda, standIn } from "./testdata/stand_in.ts";

const needsStandIn = { ignore: ignoreUnless(canStandIn, "standIn") };
const { driver, libraries } = canStandIn ? await standIn() : {};

/** A driver and one card. Of the two libraries, only NVRTC's built-ins are on the library path. */
async function withDriver(machine, more = {}) {
  const builtIns = join(machine.folder, "built-ins");
  await Deno.mkdir(builtIns, { recursive: true });
  for await (const { name } of Deno.readDir(join(await realCuda(), "lib"))) {
    if (!name.startsWith("libnvrtc-builtins")) continue;
    await Deno.symlink(join(await realCuda(), "lib", name), join(builtIns, name)).catch(() => {});
  }
  return {
    LD_LIBRARY_PATH: `${driver}:${builtIns}`,
    CUDA_VISIBLE_DEVICES: "0",
    SCR_INSTALLER: "off",
    ...more,
  };
}

/** A conda that hands out the stand-in's libraries, and has no libtensorflow. */
function addConda(machine) {
  machine.tool(
    "micromamba",
    `case "$*" in *libtensorflow*) exit 1;; esac\nwhile [ "$1" != --prefix ]; do shift; done\n` +
      `mkdir "$2" && ln -s '${libraries}' "$2/lib"`,
  );
}

const cudaCalls = (machine) => machine.calls("micromamba").filter((call) => call.includes("cuda"));

Deno.test(
  "cuda: a card is used by itself, with libraries that are installed and checked once",
  needsStandIn,
  async () => {
    await using machine = new Machine();
    addConda(machine);
    const first = await machine.start(await withDriver(machine, { STAND_IN_VERSION: "13010" }));
    assert.deepEqual([first.backend, first.device, first.active, first.product], ["cuda", "gpu", "cuda", 11]);
    assert.deepEqual([first.card.name, first.card.precision], ["Stand-in card 0", "tf32"]);
    assert.match(first.card.driver, /CUDA 13\.1$/);
    assert.match(first.statuses.join(), /Installing NVRTC and cuBLAS.*Compiling.*Checking each kernel/);

    const again = await machine.start(await withDriver(machine, { STAND_IN_VERSION: "13010", PATH: "" }));
    assert.deepEqual([again.backend, again.statuses], ["cuda", []]);
    assert.equal(machine.calls("micromamba").length, 1);
    assert.match(
      machine.calls("micromamba")[0],
      /conda-forge .* cuda-nvrtc libcublas cuda-version>=13,<13\.2$/,
    );
  },
);

Deno.test("cuda: the libraries that are asked for suit the driver and the card", needsStandIn, async () => {
  await using machine = new Machine();
  machine.tool("micromamba", "echo 'error: no network'; exit 1");
  for (const more of [{ STAND_IN_VERSION: "12040" }, { STAND_IN_SM: "70" }, { STAND_IN_VERSION: "14000" }]) {
    const { error, message } = await machine.start(
      await withDriver(machine, { SCR_BACKEND: "cuda", ...more }),
    );
    assert.equal(error, "SetupError");
    assert.match(message, /could not be installed.*no network.*SCR_CUDA_LIBRARIES/s);
  }
  assert.deepEqual(cudaCalls(machine).map((call) => call.split("cuda-version")[1]), [
    ">=12,<12.5",
    ">=12,<12.10",
    ">=13,<13.10",
  ]);
});

Deno.test(
  "cuda: a login node installs the libraries for nodes that have neither a network nor their own",
  needsStandIn,
  async () => {
    await using machine = new Machine();
    addConda(machine);
    const login = await machine.start({ CONDA_OVERRIDE_CUDA: "13", SCR_INSTALLER: "off" });
    assert.deepEqual([login.device, cudaCalls(machine).length], ["cpu", 1]);
    const node = await machine.start(
      await withDriver(machine, { STAND_IN_VERSION: "13020", PATH: "", STAND_IN_SM: "75" }),
    );
    assert.deepEqual([node.backend, node.card.precision], ["cuda", "float32"]);
    assert.match(node.cudaLibraries, /from conda-forge/);

    const toolkit = join(machine.folder, "toolkit");
    await Deno.mkdir(toolkit);
    await Deno.symlink(libraries, join(toolkit, "lib64"));
    const equipped = await machine.start(
      await withDriver(machine, { STAND_IN_VERSION: "13020", STAND_IN_SM: "75", CUDA_HOME: toolkit }),
    );
    assert.ok(equipped.cudaLibraries.endsWith(`from ${toolkit}`), equipped.cudaLibraries);
  },
);

Deno.test(
  "cuda: PyTorch's libraries are used, and the card with the most free memory",
  needsStandIn,
  async () => {
    await using machine = new Machine();
    const packages = join(machine.folder, "site-packages");
    await Deno.mkdir(join(packages, "nvidia", "cu13"), { recursive: true });
    await Deno.symlink(libraries, join(packages, "nvidia", "cu13", "lib"));
    machine.tool("python3", `echo /nowhere; echo '${packages}'`);
    const cards = {
      STAND_IN_CARDS: "2000,9000,4000,12000",
      CUDA_VISIBLE_DEVICES: "2,1,0",
      SCR_PRECISION: "float32",
    };
    const { card, cudaLibraries } = await machine.start(await withDriver(machine, cards));
    assert.deepEqual([card.name, card.precision], ["Stand-in card 1", "float32"]);
    assert.match(cudaLibraries, /from Python's nvidia packages/);
  },
);

Deno.test(
  "cuda: a kernel that is wrong on the card stops the kit, by name, every time",
  needsStandIn,
  async () => {
    await using machine = new Machine();
    const broken = await withDriver(machine, {
      SCR_CUDA_LIBRARIES: libraries,
      STAND_IN_SKIP: "geluGradient",
    });
    for (let start = 0; start < 2; start++) {
      const { error, message } = await machine.start(broken);
      assert.equal(error, "SetupError");
      assert.match(
        message,
        /Stand-in card 0 .* do not match their portable definitions: "gelu" by [\d.]+, "gelu, [^"]*" by [\d.]+\. Please/,
      );
    }
  },
);

Deno.test(
  "cuda: a card that cannot be used is an error if asked for, and else a warning",
  needsStandIn,
  async () => {
    await using machine = new Machine();
    const faults = [
      [{ STAND_IN_VERSION: "11040" }, /NVIDIA's driver is too old: it supports CUDA 11\.4.*525/],
      [
        { SCR_CUDA_LIBRARIES: machine.folder },
        /SCR_CUDA_LIBRARIES cannot be used. There is no libnvrtc.so.13/,
      ],
    ];
    for (const [more, message] of faults) {
      assert.match(
        (await machine.start(await withDriver(machine, { ...more, SCR_BACKEND: "cuda" }))).message,
        message,
      );
      const { device, warnings } = await machine.start(await withDriver(machine, more));
      assert.equal(device, "cpu");
      assert.match(warnings[0], message);
    }
    const hidden = await machine.start(await withDriver(machine, { CUDA_VISIBLE_DEVICES: "-1" }));
    assert.deepEqual([hidden.device, hidden.warnings.filter((warning) => warning.includes("GPU"))], [
      "cpu",
      [],
    ]);
  },
);
