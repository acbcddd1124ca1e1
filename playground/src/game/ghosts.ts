// A client at the far end of a poor link. It is a second simulation, which sees only the packets.

import type { Body, Rig, Sender, Simulation, Solid } from "ragdoll-wasm";
import { MathUtils } from "three";
import type { Figure } from "./figure.js";
import { randomStream } from "./random.js";
import type { Species } from "./species.js";
import { addStreet } from "./street.js";
import { addTruck, alongRoad } from "./truck.js";

/** Updates a second. */
export const RATE = 15;
export const MOST_GHOSTS = 200;
/** What an update holds besides its limbs. */
const HEADER_BYTES = 20;

export interface Ghost {
  species: Species;
  replica: Body;
  sender: Sender;
}

interface Packet {
  due: number;
  to: Ghost;
  deliver: () => void;
}

export class Ghosts {
  isOn = false;
  packetBytes = 28;
  /** One way, in seconds. */
  delay = 0.1;
  /** The share of packets that never arrive. */
  loss = 0.05;

  /** By the server's body. */
  readonly #ghosts = new Map<Body, Ghost>();
  readonly #rigs = new Map<Rig, Rig>();
  readonly #truck: Solid;
  readonly #random = randomStream(3);
  #packets: Packet[] = [];
  /** The last second or so of the truck's journey, and of what was sent. */
  #journey: { time: number; distance: number }[] = [];
  #sent: { time: number; bytes: number }[] = [];
  #time = 0;
  #nextSend = 0;

  constructor(
    private readonly server: Simulation,
    private readonly client: Simulation,
  ) {
    addStreet(client);
    this.#truck = addTruck(client);
  }

  /** Those that the client can draw. */
  get visible(): Ghost[] {
    return [...this.#ghosts.values()].filter((ghost) => ghost.replica.state !== "unseeded");
  }

  /** Over the last second, lost packets included. */
  get bytesPerSecond(): number {
    return this.#sent.reduce((sum, sent) => sum + sent.bytes, 0);
  }

  /** Forgets every body, as a client does that joins afresh. */
  clear(): void {
    this.#keepOnly(new Set());
    for (const rig of this.#rigs.values()) rig.destroy();
    this.#rigs.clear();
    [this.#journey, this.#sent] = [[], []];
  }

  /** Call it after the server's step. */
  advance(seconds: number, figures: readonly Figure[], truckDistance: number): void {
    if (!this.isOn) return;
    const time = (this.#time += seconds);
    // Two updates behind the latest, so that one can be lost unseen.
    const drawn = time - this.delay - 2 / RATE;
    this.#journey = [
      ...this.#journey.filter((it) => it.time > time - 1),
      { time, distance: truckDistance },
    ];
    this.#sent = this.#sent.filter((sent) => sent.time > time - 1);

    const down = figures.filter((figure) => figure.isDown).slice(0, MOST_GHOSTS);
    this.#keepOnly(new Set(down.map((figure) => figure.body)));
    if (time >= this.#nextSend) {
      this.#nextSend = Math.max(this.#nextSend + 1 / RATE, time);
      this.#sent.push({
        time,
        bytes: down.reduce((sum, figure) => sum + this.#send(figure, drawn), 0),
      });
    }
    const arrived = this.#packets.filter((packet) => packet.due <= time);
    this.#packets = this.#packets.filter((packet) => packet.due > time);
    for (const packet of arrived) packet.deliver();

    this.#truck.move(alongRoad(this.#truckDistance(drawn)));
    this.client.step(seconds);
    this.client.poseReplicas(drawn);
  }

  /** Returns the size of the update. */
  #send({ body, species }: Figure, drawn: number): number {
    const ghost = this.#ghosts.get(body) ?? this.#add(body, species);
    ghost.sender.limbBytes = this.packetBytes - HEADER_BYTES;
    const update = ghost.sender.write(body, this.#time);
    if (update.length === 0) return 0;
    const arrival = drawn + this.delay;
    this.#post(ghost, () => {
      const receipt = ghost.replica.receiveUpdate(update, arrival);
      if (receipt !== undefined) this.#post(ghost, () => ghost.sender.acknowledge(receipt));
    });
    return update.length;
  }

  #post(to: Ghost, deliver: () => void): void {
    if (this.#random() >= this.loss)
      this.#packets.push({ due: this.#time + this.delay, to, deliver });
  }

  #add(body: Body, species: Species): Ghost {
    const rig = this.#rigs.get(body.rig) ?? this.client.parseRig(body.rig.toText());
    this.#rigs.set(body.rig, rig);
    const ghost = { species, replica: this.client.addBody(rig), sender: this.server.addSender() };
    this.#ghosts.set(body, ghost);
    return ghost;
  }

  #keepOnly(bodies: ReadonlySet<Body>): void {
    const gone = new Set<Ghost>();
    for (const [body, ghost] of this.#ghosts) {
      if (bodies.has(body)) continue;
      ghost.replica.destroy();
      ghost.sender.destroy();
      this.#ghosts.delete(body);
      gone.add(ghost);
    }
    if (gone.size > 0) this.#packets = this.#packets.filter((packet) => !gone.has(packet.to));
  }

  #truckDistance(time: number): number {
    const next = this.#journey.findIndex((it) => it.time >= time);
    if (next <= 0) return this.#journey[0].distance;
    const [from, to] = [this.#journey[next - 1], this.#journey[next]];
    return MathUtils.mapLinear(time, from.time, to.time, from.distance, to.distance);
  }
}
