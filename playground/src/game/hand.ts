import type { Body, Vec3 } from "ragdoll-wasm";
import { Vector3 } from "three";
import type { Figure } from "./figure.js";

/** The share of the way to its goal that the hand covers each second, and its top speed in m/s. */
const [EAGERNESS, TOP_SPEED] = [14, 16];

/** Holds a figure by one point. It trails the pointer, whose events are too jerky to give a speed. */
export class Hand {
  readonly goal = new Vector3();
  readonly #position = new Vector3();
  #body: Body | undefined;

  grab(figure: Figure, part: number, point: Vec3): void {
    this.letGo();
    figure.fall();
    figure.body.grab(part, point);
    this.#body = figure.body;
    this.#position.copy(this.goal.copy(point));
  }

  /** Call it before a body is destroyed or stands up. */
  letGo(): void {
    this.#body?.letGo();
    this.#body = undefined;
  }

  advance(seconds: number): void {
    const move = this.goal
      .clone()
      .sub(this.#position)
      .multiplyScalar(1 - Math.exp(-EAGERNESS * seconds));
    this.#body?.drag(this.#position.add(move.clampLength(0, TOP_SPEED * seconds)));
  }
}
