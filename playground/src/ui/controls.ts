// The buttons, sliders and figures. A query such as `?crowd=500&paused=1` sets any of them by its id.

import type { LineKind } from "ragdoll-wasm";
import { STEP } from "../game/game.js";
import type { Game } from "../game/game.js";
import { RATE } from "../game/ghosts.js";
import type { View } from "../view/view.js";
import { element, input, setText } from "./dom.js";

const KEYS: Record<string, string | undefined> = {
  1: "gun",
  2: "bomb",
  r: "fall",
  u: "stand",
  backspace: "reset",
  p: "paused",
  s: "slow",
  ".": "step",
};

export class Controls {
  /** What the sliders ask for. It is done once a frame, since they move faster than that. */
  readonly #pending = new Map<string, () => void>();

  constructor(
    private readonly game: Game,
    private readonly view: View,
  ) {
    for (const [id, value] of new URLSearchParams(location.search)) {
      const control = document.getElementById(id);
      if (!(control instanceof HTMLInputElement)) continue;
      if (control.type === "range") control.value = value;
      else control.checked = value !== "0";
    }
    if (innerWidth <= 700) element("panel").removeAttribute("open");
    this.#bindStreet();
    this.#bindRig();
    this.#bindNetwork();
    window.addEventListener("keydown", ({ key, ctrlKey, metaKey, altKey, target }) => {
      if (target === element("mass")) return;
      const id = KEYS[key.toLowerCase()];
      if (id && !ctrlKey && !metaKey && !altKey) element(id).click();
    });
  }

  /** Simulated seconds for each real one. */
  get speed(): number {
    return input("paused").checked ? 0 : input("slow").checked ? 0.2 : 1;
  }

  apply(): void {
    for (const change of this.#pending.values()) change();
    this.#pending.clear();
  }

  showFigures(): void {
    const { counts, stepMilliseconds, ghosts } = this.game;
    setText("step-time", stepMilliseconds.toFixed(stepMilliseconds < 10 ? 2 : 1));
    for (const [id, count] of Object.entries(counts)) setText(id, String(count));
    const kilobits = ((ghosts.bytesPerSecond * 8) / 1000).toFixed(1);
    setText("traffic", `${ghosts.visible.length} ghosts at ${RATE} Hz: ${kilobits} kbit/s`);
  }

  #bindStreet(): void {
    const { game, view } = this;
    this.#slider("crowd", String, (size) => game.setCrowd(size));
    this.#toggle("driving", (on) => (game.truck.isDriving = on));
    this.#toggle("piles", (piles) => game.setManner({ piles }));
    this.#toggle("fights", (fights) => game.setManner({ fights }));
    this.#button("fall", () => game.fallAll());
    this.#button("stand", () => game.standAll());
    this.#button("reset", () => {
      game.reset();
      view.goHome();
    });
    this.#button("step", () => {
      input("paused").checked = true;
      game.advance(STEP);
    });
  }

  #bindRig(): void {
    const { game, view } = this;
    const percent = (share: number): string => `${Math.round(100 * share)}%`;
    const tune = (): void =>
      game.tune({
        limits: input("limits").valueAsNumber,
        friction: input("friction").valueAsNumber,
      });
    this.#slider("limits", percent, tune);
    this.#slider("friction", (friction) => friction.toFixed(2), tune);
    this.#slider("strength", percent, (strength) => game.setManner({ strength }));
    this.#toggle("braces", (braces) => game.setManner({ braces }));
    const lines: Record<string, LineKind> = {
      shapes: "shapes",
      "show-limits": "limits",
      contacts: "contacts",
    };
    for (const [id, kind] of Object.entries(lines)) {
      this.#toggle(id, (on) => view.lines.shown[on ? "add" : "delete"](kind));
    }
    this.#button("download", () => {
      const { name, rig } = game.guest?.species ?? game.species.person;
      const href = URL.createObjectURL(
        new Blob([rig.toText()], { type: "application/octet-stream" }),
      );
      Object.assign(document.createElement("a"), { href, download: `${name}.rig` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    });
  }

  #bindNetwork(): void {
    const { ghosts } = this.game;
    this.#toggle("ghosts", (on) => {
      [ghosts.isOn, element("link").hidden] = [on, !on];
      ghosts.clear();
      element("link").scrollIntoView({ block: "nearest" });
    });
    this.#slider(
      "packet",
      (bytes) => `${bytes} bytes`,
      (bytes) => (ghosts.packetBytes = bytes),
    );
    this.#slider(
      "delay",
      (delay) => `${delay} ms`,
      (delay) => (ghosts.delay = delay / 1000),
    );
    this.#slider(
      "loss",
      (loss) => `${loss}%`,
      (loss) => (ghosts.loss = loss / 100),
    );
  }

  #button(id: string, action: () => void): void {
    element(id).addEventListener("click", () => {
      this.apply();
      action();
      this.view.isStale = true;
    });
  }

  #toggle(id: string, set: (on: boolean) => void): void {
    this.#watch(id, (box) => set(box.checked));
  }

  #slider(id: string, format: (value: number) => string, set: (value: number) => void): void {
    this.#watch(id, ({ parentElement, valueAsNumber }) => {
      parentElement?.querySelector("output")?.replaceChildren(format(valueAsNumber));
      this.#pending.set(id, () => set(valueAsNumber));
    });
  }

  /** Calls `changed` now, and whenever the control changes. */
  #watch(id: string, changed: (control: HTMLInputElement) => void): void {
    const control = input(id);
    changed(control);
    control.addEventListener("input", () => {
      changed(control);
      this.view.isStale = true;
    });
  }
}
