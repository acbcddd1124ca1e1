// Everything that happens in the street. It draws nothing, and knows nothing of the page.

import { Simulation } from "ragdoll-wasm";
import type { Hit, Tuning, Vec3 } from "ragdoll-wasm";
import { Vector3 } from "three";
import type { Ray } from "three";
import { Figure } from "./figure.js";
import type { Doing, Manner } from "./figure.js";
import { Ghosts } from "./ghosts.js";
import { Hand } from "./hand.js";
import { randomStream } from "./random.js";
import { builtInSpecies } from "./species.js";
import type { BuiltIn, Species } from "./species.js";
import { Spots } from "./spots.js";
import { TERRACE, addStreet, isInPool } from "./street.js";
import { Truck, placeAt } from "./truck.js";

export const STEP = 1 / 60;
export const BLAST = { radius: 8, speed: 15 };
/** Where a dropped character stands: at the head of the stairs. */
export const GUEST_HOME = placeAt(-5.35, TERRACE.top, TERRACE.front - 0.2, 0);

/** The most speed that a shot gives a whole body, and the part that it strikes, in m/s. */
const SHOT = { body: 3.2, part: 22 };
/** The same for one that fights back, so that it takes a few to bring it down. */
const LIGHT_SHOT = { body: 0.8, part: 8 };
const DOWN: Vec3 = { x: 0, y: -1, z: 0 };

export interface Target extends Hit {
  figure?: Figure;
  part: number;
}

export class Game {
  readonly species: Record<BuiltIn, Species>;
  readonly truck: Truck;
  readonly ghosts: Ghosts;
  readonly hand = new Hand();
  /** The guest, if there is one, and then the crowd. */
  figures: readonly Figure[] = [];
  guest: Figure | undefined;
  /** Spent in the library's step, for each 1/60 s, smoothed. */
  stepMilliseconds = 0;
  /** In simulated seconds. */
  time = 0;

  readonly #crowd: Figure[] = [];
  readonly #spots: Spots;
  readonly #random = randomStream(11);
  readonly #manner: Manner = { strength: 0, braces: false, fights: true, piles: false };
  #tuning: Tuning = {};
  #spent = { milliseconds: 0, seconds: 0 };

  private constructor(
    readonly simulation: Simulation,
    client: Simulation,
  ) {
    addStreet(simulation);
    this.species = builtInSpecies(simulation);
    this.#spots = new Spots(simulation, this.species);
    this.truck = new Truck(simulation);
    this.ghosts = new Ghosts(simulation, client);
  }

  static async load(): Promise<Game> {
    return new Game(await Simulation.load(), await Simulation.load());
  }

  get counts(): Record<Doing, number> {
    const counts = { standing: 0, rising: 0, active: 0, settled: 0 };
    for (const figure of this.figures) counts[figure.doing]++;
    return counts;
  }

  advance(seconds: number): void {
    this.time += seconds;
    this.truck.advance(seconds);
    this.hand.advance(seconds);
    for (const figure of this.figures) {
      figure.advance(seconds, (pelvis) => this.#canStand(pelvis));
      if (!figure.isDown && this.truck.threatens(figure.position, figure.species.radius))
        figure.fall();
    }
    const start = performance.now();
    this.simulation.step(seconds);
    this.#measure(performance.now() - start, seconds);
    for (const { kind, body } of this.simulation.events) {
      if (kind === "stood" || kind === "recovered")
        this.figures.find((it) => it.body === body)?.steady();
    }
    this.ghosts.advance(seconds, this.figures, this.truck.distance);
  }

  setCrowd(size: number): void {
    this.hand.letGo();
    for (const figure of this.#crowd.splice(size)) figure.body.destroy();
    for (let number = this.#crowd.length; number < size; number++) {
      const spot = this.#spots.at(number);
      this.#crowd.push(
        new Figure(this.simulation, this.#manner, this.species[spot.kind], spot, number),
      );
    }
    this.#muster();
  }

  /** Pushes a character down the stairs, in place of the last one. */
  welcome(species: Species): void {
    this.#retune(species);
    const guest = new Figure(this.simulation, this.#manner, species, GUEST_HOME, 0);
    this.hand.letGo();
    this.ghosts.clear();
    if (this.guest) {
      const { body, species } = this.guest;
      for (const old of [body, species.rig, species.original]) old.destroy();
    }
    this.guest = guest;
    this.#muster();
    guest.fall({ x: 0, y: 0.5, z: 2.4 });
  }

  /** In kilograms. */
  weighGuest(mass: number): void {
    if (!this.guest) return;
    this.guest.species.mass = mass;
    this.tune(this.#tuning);
  }

  setManner(change: Partial<Manner>): void {
    Object.assign(this.#manner, change);
    for (const figure of this.figures) figure.applyManner();
  }

  /** A rig never changes, so every figure moves to a new one. A short step measures how each was moving. */
  tune(tuning: Tuning): void {
    const seconds = STEP / 4;
    const before = this.figures.map((it) =>
      it.body.state === "active" ? it.snapshot() : undefined,
    );
    this.advance(seconds);
    this.#tuning = tuning;
    this.hand.letGo();
    this.ghosts.clear();
    for (const species of [...Object.values(this.species), this.guest?.species]) {
      if (species) this.#retune(species);
    }
    this.figures.forEach((figure, index) =>
      figure.refit(before[index] && { ...before[index], seconds }),
    );
  }

  fallAll(): void {
    for (const figure of this.figures) {
      const angle = 2 * Math.PI * this.#random();
      figure.fall({ x: 0.8 * Math.cos(angle), y: 0, z: 0.8 * Math.sin(angle) });
    }
  }

  standAll(): void {
    this.hand.letGo();
    for (const figure of this.figures.filter((figure) => figure.isDown)) {
      if (this.#canStand(figure.position)) figure.standUp();
      else figure.goHome();
    }
  }

  reset(): void {
    this.hand.letGo();
    for (const figure of this.figures) figure.goHome();
    this.truck.reset();
    this.ghosts.clear();
  }

  /** The first figure or scenery on a ray. */
  aim(ray: Ray): Target | undefined {
    const point = new Vector3();
    const near = this.figures.filter(
      (it) => !it.isDown && ray.distanceToPoint(point.copy(it.position)) < 3,
    );
    const undo = near.map((figure) => figure.expose());
    const scenery = this.simulation.castScenery(ray);
    const hit = this.simulation.castBodies(ray, scenery?.distance);
    for (const hide of undo) hide();
    if (!hit) return scenery && { ...scenery, part: 0 };
    return { ...hit, figure: this.figures.find((figure) => figure.body === hit.body) };
  }

  shoot({ figure, part, point }: Target, direction: Vec3): void {
    if (!figure || !this.figures.includes(figure)) return;
    const [{ rig }, shot] = [figure.body, figure.fightsBack ? LIGHT_SHOT : SHOT];
    const impulse = Math.min(shot.body * rig.mass, shot.part * rig.parts[part].mass);
    // The camera looks down, and a blow along its view would only drive a body into the ground.
    figure.strike(part, new Vector3().copy(direction).setY(0.2).setLength(impulse), point);
  }

  blast(point: Vec3): void {
    // From under the ground, so that it lifts what lies there.
    const centre = new Vector3().copy(point).addScaledVector(new Vector3().copy(DOWN), 1.2);
    for (const figure of this.figures) {
      if (centre.distanceTo(figure.position) < BLAST.radius - 0.8) figure.fall();
    }
    this.simulation.blast(centre, BLAST.radius, BLAST.speed, { throughScenery: true });
  }

  /** Nobody can stand up in the air, in the pool, or on a truck. */
  #canStand(pelvis: Vec3): boolean {
    const under = this.simulation.castScenery({ origin: pelvis, direction: DOWN }, 2);
    return under !== undefined && under.solid !== this.truck.solid && !isInPool(under.point);
  }

  #retune(species: Species): void {
    const rig = species.original.tuned({ ...this.#tuning, mass: species.mass });
    species.rig.destroy();
    species.rig = rig;
  }

  #muster(): void {
    this.figures = this.guest ? [this.guest, ...this.#crowd] : [...this.#crowd];
  }

  /** A browser's clock is coarse, so this averages over a quarter of a second. */
  #measure(milliseconds: number, seconds: number): void {
    this.#spent.milliseconds += milliseconds;
    this.#spent.seconds += seconds;
    if (this.#spent.seconds < 0.25) return;
    this.stepMilliseconds = (this.#spent.milliseconds * STEP) / this.#spent.seconds;
    this.#spent = { milliseconds: 0, seconds: 0 };
  }
}
