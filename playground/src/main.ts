import { RagdollError } from "ragdoll-wasm";
import { Game, STEP } from "./game/game.js";
import { Controls } from "./ui/controls.js";
import { element, reason, say } from "./ui/dom.js";
import { acceptFiles } from "./ui/guest.js";
import { bindPointer } from "./ui/pointer.js";
import { View } from "./view/view.js";

/** For the console, and for tests. */
export interface Playground {
  game: Game;
  view: View;
  /** Simulates this many seconds at once, without drawing. */
  skip(seconds: number): void;
}

declare global {
  interface Window {
    playground: Playground;
  }
}

/** A slower frame slows the street down, so that it does not ask for ever more steps. */
const LONGEST_FRAME = 2 * STEP;

async function start(): Promise<void> {
  const game = await Game.load();
  const view = new View(element("view") as HTMLCanvasElement, game);
  const controls = new Controls(game, view);
  controls.apply();
  bindPointer(game, view);
  acceptFiles(game, view);

  let last = Infinity;
  const frame = (now: number): void => {
    const seconds = Math.min((now - last) / 1000, LONGEST_FRAME) * controls.speed;
    last = now;
    try {
      controls.apply();
      if (seconds > 0) game.advance(seconds);
      if (seconds > 0 || view.isStale) view.draw();
      controls.showFigures();
      requestAnimationFrame(frame);
    } catch (error) {
      say(`The playground stopped: ${reason(error)}. Reload the page.`, "error");
      throw error;
    }
  };
  requestAnimationFrame(frame);

  const skip = (seconds: number): void => {
    controls.apply();
    for (let step = 0; step < Math.round(seconds / STEP); step++) game.advance(STEP);
    controls.showFigures();
  };
  window.playground = { game, view, skip };
  say("");
}

start().catch((error: unknown) => {
  const blame =
    error instanceof RagdollError
      ? "A file of the playground is missing from its server."
      : "The playground needs WebGL 2, and WebAssembly with SIMD.";
  say(`${blame} It could not start: ${reason(error)}`, "error");
  console.error(error);
});
