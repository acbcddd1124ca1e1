// The visitor's own character: taking the file, and showing what was found in it.

import type { Rig } from "ragdoll-wasm";
import { MathUtils } from "three";
import { GUEST_HOME } from "../game/game.js";
import type { Game } from "../game/game.js";
import { species } from "../game/species.js";
import type { View } from "../view/view.js";
import { element, input, reason, say, setText, textElement } from "./dom.js";

/** The least and the most, in kilograms. */
const MASSES = [0.1, 10_000] as const;

export function acceptFiles(game: Game, view: View): void {
  // One at a time, so that the last file given is the one that stays.
  let queue = Promise.resolve();
  const take = (file: File | undefined): void => {
    if (file) queue = queue.then(() => welcome(file, game, view));
  };
  const [chooser, veil] = [input("file"), element("drop")];
  chooser.addEventListener("change", () => {
    take(chooser.files?.[0]);
    chooser.value = "";
  });
  const mass = input("mass");
  mass.addEventListener("change", () => {
    const isSound = mass.valueAsNumber >= MASSES[0] && mass.valueAsNumber <= MASSES[1];
    if (isSound) game.weighGuest(mass.valueAsNumber);
    else say(`The mass must be from ${MASSES.join(" to ")} kg.`, "error");
    mass.valueAsNumber = game.guest?.species.mass ?? NaN;
    view.isStale = true;
  });
  window.addEventListener("dragover", (event) => {
    event.preventDefault();
    veil.hidden = false;
  });
  window.addEventListener("dragleave", () => (veil.hidden = true));
  window.addEventListener("drop", (event) => {
    event.preventDefault();
    veil.hidden = true;
    take(event.dataTransfer?.files[0]);
  });
}

async function welcome(file: File, game: Game, view: View): Promise<void> {
  say(`Rigging ${file.name}…`);
  try {
    const { loadModel } = await import("./model.js");
    const { character, stance, scale, missing } = await loadModel(file, game.simulation);
    const { rig } = character;
    const mass = Number(MathUtils.clamp(rig.massForSize, ...MASSES).toPrecision(2));
    try {
      game.welcome({ ...species(file.name.replace(/\.\w+$/, ""), rig, 0.5, [stance]), mass });
    } catch (error) {
      throw new Error(`cannot be posed: ${reason(error)}.`, { cause: error });
    }
    view.figures.setGuest(character);
    const { x, y, z } = GUEST_HOME.position;
    view.look({ x: x + 4.5, y: y + 3, z: z + 14.5 }, { x: x + 0.8, y: y - 1.7, z: z + 3.6 });
    view.isStale = true;
    describe(rig);
    input("mass").valueAsNumber = mass;
    const bare =
      missing.length === 0
        ? ""
        : ` It is drawn without ${missing.join(", ")}: export it with its textures inside.`;
    const resized = scale === 1 ? "" : `, at ${scale.toPrecision(2)} times its size`;
    say(`${file.name} is rigged as a ${rig.kind} of ${rig.parts.length} parts${resized}.${bare}`);
  } catch (error) {
    say(`${file.name} ${reason(error)}`, "error");
  }
}

function describe({ kind, bones, roles, warnings }: Rig): void {
  element("guest").hidden = element("weight").hidden = false;
  setText("guest-summary", `A ${kind} with ${bones.length} bones`);
  element("warnings").replaceChildren(...warnings.map((warning) => textElement("li", warning)));
  const rows = bones.map(({ name }, index) => ({
    name: name || `#${index}`,
    role: [...roles].flatMap(([role, bone]) => (bone === index ? [role] : [])).join(", "),
  }));
  rows.sort((a, b) => Number(b.role !== "") - Number(a.role !== ""));
  const cells = rows.flatMap(({ name, role }) => [
    textElement("dt", name),
    textElement("dd", role),
  ]);
  element("bones").replaceChildren(...cells);
}
