import type { Body } from "./body.js";
import { Handle } from "./handle.js";

/** A server's record of what it has sent to one client about one body. */
export class Sender extends Handle {
  /**
   * The bytes to spend on a moving body's limbs, up to 255; the rest of an update takes 20 more.
   * Zero chooses by the rig, and means 8 for a humanoid.
   */
  limbBytes = 0;

  /**
   * Writes an update stamped with the server's `time` in seconds; empty if there is none to send.
   */
  write(body: Body, time: number): Uint8Array {
    this.native.call("sender_write", this.id, body.idIn(this.native), this.limbBytes, time);
    return this.native.bytes().slice();
  }

  acknowledge(receipt: number): void {
    this.native.call("sender_acknowledge", this.id, receipt);
  }

  /** @internal */
  protected free(): void {
    this.native.call("sender_destroy", this.id);
  }
}
